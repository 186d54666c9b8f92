import os
import socket
import sys
import time
import uuid
from dataclasses import dataclass

import psutil

PATIENCE = 60


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str


def run(box, *argv, **options):
    child = box.spawn(argv, **options)
    child.close_stdin()
    with os.fdopen(child.stdout, closefd=False) as stdout:
        out = stdout.read()
    return Ran(child.wait(PATIENCE), out.strip(), child.stderr_tail())


def sh(box, script, *args, **options):
    return run(box, "bash", "-c", script, "bash", *args, **options)


def python(box, code, *args):
    return run(box, sys.executable, "-ISc", f"import os, socket, sys\n{code}", *args)


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def snapshot(folder):
    """Any change to a file, even to its mode or attributes alone, moves its ctime."""
    return {path: (path.lstat().st_ctime_ns, path.lstat().st_mode) for path in (folder, *folder.rglob("*"))}


class Daemon:
    """A stand-in for one of the machine's services. Each of `knocks` is Python code that sends to it."""

    KINDS = ("tcp", "udp", "unix", "unix-datagram", "abstract")

    def __init__(self, kind, folder):
        family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
        self._stream = kind in ("tcp", "unix", "abstract")
        self.socket = socket.socket(family, socket.SOCK_STREAM if self._stream else socket.SOCK_DGRAM)
        name = f"\0{uuid.uuid4()}" if kind == "abstract" else str(folder / "s")
        self.socket.bind(("127.0.0.1", 0) if family == socket.AF_INET else name)
        self.socket.setblocking(False)
        self.address = self.socket.getsockname()
        client = f"socket.socket({family.value}, {self.socket.type.value})"
        self.knocks = [f"s = {client}; s.connect({self.address!r}); s.send(b'x')"]
        if self._stream:
            self.socket.listen()
        else:
            self.knocks.append(f"{client}.sendto(b'x', {self.address!r})")
            self.knocks.append(f"{client}.sendmsg([b'x'], [], 0, {self.address!r})")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def was_reached(self):
        try:
            self.socket.accept()[0].close() if self._stream else self.socket.recv(1)
        except BlockingIOError:
            return False
        return True
