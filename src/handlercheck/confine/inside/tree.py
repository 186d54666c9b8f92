"""The processes below the supervisor. It is their subreaper, so none can leave the tree."""

from __future__ import annotations

import os
import signal
from collections.abc import Iterator
from contextlib import suppress

_PAGE = os.sysconf("SC_PAGE_SIZE")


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


def proc_field(path: str, name: bytes) -> int:
    """The number on a `name: number` line; 0 if there is none."""
    words = read_proc(path).partition(b"\n%s:" % name)[2].split(None, 1)
    return int(words[0]) if words else 0


class Member:
    def __init__(self, pid: int, fields: list[bytes]) -> None:
        """`fields` are those of /proc/PID/stat that follow the name."""
        self.pid = pid
        self.zombie = fields[0] == b"Z"
        self.parent = int(fields[1])
        self.group = int(fields[2])
        self.threads = int(fields[17])
        self.resident_bytes = int(fields[21]) * _PAGE


class Tree:
    def __init__(self, own_namespace: bool) -> None:
        self._own_namespace = own_namespace
        self._outsiders: set[int] = set()  # remembered, so that a look costs little on a busy host

    def members(self) -> Iterator[Member]:
        """Each comes as soon as it is known to belong: during a fork loop there is no time to read them all first."""
        inside = {os.getpid()}
        pids = {int(name) for name in os.listdir("/proc") if name.isdigit()} - inside
        self._outsiders &= pids
        awaiting_parent: dict[int, list[Member]] = {}
        for pid in sorted(pids - self._outsiders):
            if not (fields := read_proc(f"{pid}/stat").rpartition(b")")[2].split()):
                continue
            member = Member(pid, fields)
            if member.parent in inside:
                for known in (family := [member]):
                    inside.add(known.pid)
                    family += awaiting_parent.pop(known.pid, [])
                    yield known
            elif member.parent in self._outsiders or (member.parent == 0 and fields[0] not in b"XZ"):
                self._outsiders.add(pid)
            else:
                awaiting_parent.setdefault(member.parent, []).append(member)

    def forget(self) -> None:
        """Look at every process afresh: an outsider's pid may have been reused since the last look."""
        self._outsiders.clear()

    def open_files(self) -> list[os.stat_result]:
        found = []
        for member in self.members():
            with suppress(OSError), os.scandir(f"/proc/{member.pid}/fd") as entries:
                for entry in entries:
                    with suppress(OSError):
                        found.append(entry.stat())
        return found

    def kill(self) -> None:
        """One sweep. A whole group dies at once, so a fork loop cannot outrun it."""
        if self._own_namespace and os.getpid() == 1:
            with suppress(ProcessLookupError):
                os.kill(-1, signal.SIGKILL)
            return
        self.forget()
        done = {0, 1, os.getpgrp()}  # groups not to signal; a child is in ours until it has made its own
        for member in self.members():
            with suppress(OSError):
                os.kill(member.pid if member.group in done else -member.group, signal.SIGKILL)
            done.add(member.group)
