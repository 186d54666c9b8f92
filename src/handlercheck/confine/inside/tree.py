"""The processes below the supervisor. It is their subreaper, so none can leave the tree."""

import os
import signal


def read_proc(path: str) -> bytes:
    """The start of a file in /proc; empty if its process is gone."""
    try:
        fd = os.open(f"/proc/{path}", os.O_RDONLY)
        try:
            return os.read(fd, 4096)
        finally:
            os.close(fd)
    except OSError:
        return b""


def _parent(pid: int) -> int:
    fields = read_proc(f"{pid}/stat").rpartition(b")")[2].split()
    return int(fields[1]) if fields else 0


def members() -> list[int]:
    children: dict[int, list[int]] = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        children.setdefault(_parent(pid), []).append(pid)
    found = children.pop(os.getpid(), [])
    for pid in found:
        found += children.pop(pid, [])
    return found


def kill_members() -> None:
    for pid in members():
        try:
            os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            continue
