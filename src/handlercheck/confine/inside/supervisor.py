"""Starts commands for the suite, watches and reaps them, and kills them all when the suite goes away."""

from __future__ import annotations

import os
import select
import signal
import socket
import stat
import time
from contextlib import suppress

from . import kernel, launch, seccomp, wire
from .files import Files
from .gate import Gate
from .network import Network
from .tree import Tree
from .watchdog import Watchdog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KILL_PATIENCE_S = 30
_NOT_MIRRORED = ("handlercheck-", ".X")  # other sandboxes; the locks and sockets of the host's displays


class Supervisor:
    """Each public method but `serve` answers the request of that name."""

    def __init__(self, control: socket.socket, settings: dict[str, Any], rulesets: list[int]) -> None:
        mounted = settings["confinement"] == "bubblewrap"
        self._control = control
        self._rulesets = rulesets
        self._folders: list[str] = settings["folders"]
        self._mirrors: dict[str, str] = settings["mirrors"]
        self._tree = Tree(own_namespace=mounted)
        files = Files(settings["writable"], settings["sockets"], mounted)
        self._network = Network(files, self._tree, isolated=mounted)
        self._gate = Gate(settings["vetted"], files, self._network, self._tree)
        counted = [self._folders[0], *self._mirrors]
        self._watchdog = Watchdog(self._tree, counted, settings["writable"], **settings["caps"])
        self._poller = select.poll()
        self._statuses: dict[int, socket.socket] = {}
        self._breach: str | None = None
        self._furnish()

    def serve(self) -> None:
        woken, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        for fd in (woken, self._control.fileno()):
            self._poller.register(fd, select.POLLIN)
        while True:
            busy = self._reap()
            if busy and time.monotonic() >= self._watchdog.due:
                self.breach()
            timeout_ms = max(self._watchdog.due - time.monotonic(), 0.001) * 1000 if busy else None
            for fd, event in self._poller.poll(timeout_ms):
                if fd == woken:
                    os.read(woken, 4096)
                elif fd == self._control.fileno():
                    self._answer_suite()
                elif event & select.POLLIN:
                    seccomp.answer(fd, self._gate.rule)
                elif event & select.POLLHUP:
                    self._poller.unregister(fd)
                    os.close(fd)

    def _answer_suite(self) -> None:
        (verb, arguments), fds = wire.receive(self._control)
        reply = getattr(self, verb)(*fds, **arguments)
        if isinstance(reply, socket.socket):
            with reply:
                wire.send(self._control, None, [reply.fileno()])
        else:
            wire.send(self._control, reply)

    def spawn(self, status_fd: int, *fds: int, argv: list[str], env: dict[str, str], cwd: str) -> None:
        self._furnish()
        self._tree.forget()
        status = socket.socket(fileno=status_fd)
        ours, theirs = wire.pair()
        if not (pid := os.fork()):
            launch.become(argv, env, cwd, status, list(fds), lambda: self._confine(theirs))
        self._statuses[pid] = status
        for fd in (*fds, theirs.detach()):
            os.close(fd)
        with ours:
            for listener in wire.receive_with_fds(ours, 1)[1]:
                self._poller.register(listener, select.POLLIN)

    def _confine(self, supervisor: socket.socket) -> None:
        with supervisor:
            self._watchdog.limit_this_process()
            for ruleset in self._rulesets:
                kernel.enter_landlock(ruleset)
            if self._gate.calls:
                seccomp.install(self._gate.calls.values(), supervisor)

    def listen(self) -> socket.socket:
        server = socket.create_server(("127.0.0.1", 0))
        self.admit([("tcp", "127.0.0.1", server.getsockname()[1])], None)
        return server

    def free_port(self) -> int:
        with socket.create_server(("127.0.0.1", 0)) as server:
            return int(server.getsockname()[1])

    def admit(self, endpoints: list[tuple[str, str, int]], via: int | None) -> None:
        self._network.admit(endpoints, via)

    def breach(self) -> str | None:
        if found := self._watchdog.check():
            self._breach = self._breach or found
            self.kill_all()
        return self._breach

    def walked_at(self) -> float:
        return self._watchdog.walked_at

    def kill_all(self) -> bool:
        """Returns whether the scratch folder is over its cap."""
        deadline = time.monotonic() + _KILL_PATIENCE_S
        while self._reap() and time.monotonic() < deadline:
            self._tree.kill()
            time.sleep(0.001)
        return self._watchdog.scratch_exceeded()

    def reset(self) -> None:
        self._breach = None
        self._furnish()

    def _reap(self) -> bool:
        """Report each exit, and return whether any process is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if status := self._statuses.pop(ended[0], None):
                    with status, suppress(OSError):
                        status.send(b"%d" % os.waitstatus_to_exitcode(ended[1]))
        except ChildProcessError:
            return False
        return True

    def _furnish(self) -> None:
        """Put back what a subject may have wiped, and link to what the host keeps in the replaced folders."""
        for folder in self._folders:
            with suppress(OSError):
                if os.path.islink(folder) or os.path.isfile(folder):
                    os.unlink(folder)
                os.makedirs(folder, exist_ok=True)
                os.chmod(folder, os.stat(folder).st_mode | stat.S_IRWXU)
        for shared, mirror in self._mirrors.items():
            with suppress(OSError):
                for name in set(os.listdir(mirror)).difference(os.listdir(shared)):
                    if not name.startswith(_NOT_MIRRORED):
                        os.symlink(f"{mirror}/{name}", f"{shared}/{name}")


def main() -> None:
    control = socket.socket(fileno=0)
    (_, settings), rulesets = wire.receive(control)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # with no handler, a namespace's first process ignores it
    if os.getpid() != 1:
        signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGHUP, signal.SIGINT, signal.SIGTERM))
    kernel.adopt_orphans()
    if rulesets:
        try:
            if os.geteuid() == 0 and not settings["keeps_root"]:
                kernel.disguise_root()
            kernel.drop_privileges()
        except OSError as error:
            raise SystemExit(f"cannot drop privileges: {error}") from None
    supervisor = Supervisor(control, settings, rulesets)
    try:
        with suppress(EOFError, ConnectionError):
            wire.send(control, None)
            wire.introduce(control)
            supervisor.serve()
    finally:
        supervisor.kill_all()
    os._exit(0)
