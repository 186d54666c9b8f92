"""A command that runs in a sandbox."""

import contextlib
import os
import select
import signal
import socket
import threading

import psutil

from .inside import wire

_TAIL_BYTES = 8192
_PIPE_BYTES = 1 << 20  # the most that a pipe can hold, so one read empties it


def readable(fd: int, timeout: float | None) -> bool:
    poller = select.poll()
    poller.register(fd, select.POLLIN)
    return bool(poller.poll(None if timeout is None else max(timeout, 0) * 1000))


class _Tail:
    """Keeps a pipe drained, and remembers how it ends."""

    def __init__(self, fd: int) -> None:
        os.set_blocking(fd, False)
        self._fd = fd
        self._kept = b""
        self._open = True
        self._lock = threading.Lock()
        threading.Thread(target=self._drain, name="handlercheck-stderr", daemon=True).start()

    def _drain(self) -> None:
        while self._open:
            readable(self._fd, None)
            self.read()
        os.close(self._fd)

    def read(self) -> bytes:
        with self._lock, contextlib.suppress(BlockingIOError):
            if self._open:
                chunk = os.read(self._fd, _PIPE_BYTES)
                self._open = bool(chunk)
                self._kept = (self._kept + chunk)[-_TAIL_BYTES:]
        return self._kept


class Child:
    """Owns its descriptors: end its input with `close_stdin`, and leave the rest to `close` or to the sandbox."""

    def __init__(self, status: socket.socket, stdin: int, stdout: int, stderr: int) -> None:
        self.stdin = stdin
        self.stdout = stdout
        self._owned = {stdin, stdout}
        self._status = status
        self._stderr = _Tail(stderr)
        self._returncode: int | None = None
        self.process = psutil.Process(wire.sender_pid(status))
        status.send(b"!")  # it waited, so that its pid could not be gone before we looked

    def stderr_tail(self) -> str:
        return self._stderr.read().decode(errors="replace")

    def poll(self) -> int | None:
        return self.wait(0)

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit status, negative for a signal; None if it still runs after `timeout` seconds."""
        if self._returncode is None and readable(self._status.fileno(), timeout):
            self._returncode = int(self._status.recv(16) or -signal.SIGKILL)
        return self._returncode

    def kill(self) -> None:
        """Kill it, its process group and its descendants. Daemons are left for `Sandbox.kill_all`."""
        if self.poll() is not None:
            return
        with contextlib.suppress(psutil.NoSuchProcess, ProcessLookupError):
            descendants = self.process.children(recursive=True)
            os.killpg(self.process.pid, signal.SIGKILL)
            for process in descendants:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
        self.wait()

    def close_stdin(self) -> None:
        self._release(self.stdin)

    def close(self) -> None:
        """Kill it and free its descriptors. Its status and stderr stay readable."""
        self.kill()
        self._release(self.stdin)
        self._release(self.stdout)
        self._status.close()

    def _release(self, fd: int) -> None:
        if fd in self._owned:
            self._owned.remove(fd)
            os.close(fd)
