"""Starts commands for the suite, reaps them, and kills them all when the suite goes away."""

from __future__ import annotations

import fcntl
import os
import select
import signal
import socket
import termios
from contextlib import suppress

from . import kernel, tree, wire


class Supervisor:
    def __init__(
        self, confinement: str, scratch: str, folders: list[str], mirrors: dict[str, str], caps: dict[str, int]
    ) -> None:
        self._folders = [scratch, *folders]
        self._mirrors = mirrors
        self._statuses: dict[int, socket.socket] = {}
        self._furnish()

    def _furnish(self) -> None:
        for folder in self._folders:
            with suppress(OSError):
                os.makedirs(folder, exist_ok=True)
        for shared, mirror in self._mirrors.items():
            for name in set(os.listdir(mirror)).difference(os.listdir(shared)):
                if not name.startswith(("handlercheck-", ".X")):
                    os.symlink(f"{mirror}/{name}", f"{shared}/{name}")

    def spawn(self, fds: list[int], argv: list[str], env: dict[str, str], cwd: str) -> None:
        self._furnish()
        status = socket.socket(fileno=fds[0])
        if not (pid := os.fork()):
            try:
                os.setsid()
                for target, fd in enumerate(fds[1:4]):
                    os.dup2(fd, target)
                wire.introduce(status)
                status.recv(1)
                for tty in fds[4:]:
                    fcntl.ioctl(tty, termios.TIOCSCTTY, 0)
                for number in (signal.SIGPIPE, signal.SIGXFSZ):
                    signal.signal(number, signal.SIG_DFL)
                os.chdir(cwd)
                os.execvpe(argv[0], argv, env)
            except Exception as error:
                os.write(2, f"cannot start {argv[0]}: {error}\n".encode())
            finally:
                os._exit(127)
        self._statuses[pid] = status
        for fd in fds[1:]:
            os.close(fd)

    def reap(self) -> bool:
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if status := self._statuses.pop(ended[0], None):
                    with status, suppress(OSError):
                        status.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
        except ChildProcessError:
            return False
        return True

    def kill_all(self) -> None:
        while self.reap():
            tree.kill_members()
            select.select([], [], [], 0.001)
        self._furnish()


def main() -> None:
    control = socket.socket(fileno=0)
    kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    supervisor = Supervisor(**wire.receive(control)[0][1])
    wire.send(control, None)
    wire.introduce(control)
    try:
        while True:
            ready = select.select([0, woken], [], [])[0]
            if woken in ready:
                os.read(woken, 4096)
                supervisor.reap()
            if 0 in ready:
                (verb, arguments), fds = wire.receive(control)
                if verb == "spawn":
                    supervisor.spawn(fds, **arguments)
                elif verb == "kill_all":
                    supervisor.kill_all()
                elif verb in ("listen", "free_port"):
                    with socket.create_server(("127.0.0.1", 0)) as server:
                        port = server.getsockname()[1]
                        if verb == "listen":
                            wire.send(control, port, [server.fileno()])
                            continue
                    wire.send(control, port)
                    continue
                wire.send(control, None)
    except (EOFError, ConnectionError):
        pass
    finally:
        supervisor.kill_all()
    os._exit(0)
