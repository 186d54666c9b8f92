"""One confined process tree with one scratch folder."""

import contextlib
import dataclasses
import importlib
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import psutil

from handlercheck.errors import Unusable

from . import bubblewrap
from .child import Child
from .inside import wire
from .options import Caps, Confinement, Holes, program_folders
from .scratch import Folders, remove_tree
from .servers import Server, relay

_BOOT = "import sys; sys.path.append(sys.argv[1]); from inside.supervisor import main; main()"
_TOP_PRIORITY = -20


class Sandbox:
    """A context manager. Leaving it, or the suite's death, ends every process inside and removes the scratch."""

    def __init__(self, confinement: Confinement, holes: Holes | None = None, caps: Caps | None = None) -> None:
        self.confinement = confinement
        self.holes = holes or Holes()
        self.caps = caps or Caps()
        self._mounted = confinement.name == "bubblewrap"
        self._lock = threading.Lock()
        self._cleanup = contextlib.ExitStack()
        self._last_words = ""

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def _start(self) -> None:
        servers = [Server.resolve(text) for text in self.holes.connect]
        if servers and self._mounted and not self.confinement.gated:
            raise Unusable("[subject] connect needs seccomp notifications, which this machine refuses; use a container")
        for path in self.holes.writable:
            _provide(path)
        self._mirrors = bubblewrap.mirrors(self.holes) if self._mounted else {}
        self._folders = Folders.create(self._mirrors, self.caps.scratch_bytes)
        self._cleanup.callback(self._folders.remove)
        self.scratch = self._folders.scratch
        self.home = self.scratch / "home"
        self.tmp = self.scratch / "tmp"
        self.private = self._folders.private(Path("/"))  # holds the sandbox's own /tmp and the like, if it has them
        self._resources = self._cleanup.enter_context(contextlib.ExitStack())
        self._launch(bubblewrap.command(self._folders, self.holes, servers) if self._mounted else [])
        self._configure()
        self._mount_points = self._folders.contents() - {self.home, self.tmp}
        for server in servers:
            via = self._resources.enter_context(relay(self.listen(), server)) if self._mounted else None
            self._ask("admit", endpoints=server.endpoints(resolver=not self._mounted), via=via)

    def _launch(self, wrapper: list[str]) -> None:
        importlib.import_module(".inside.supervisor", __package__)  # caches its bytecode, which it could not write
        self._control, theirs = wire.pair()
        self._resources.enter_context(self._control)
        with theirs:
            self._launcher = subprocess.Popen(
                [*wrapper, os.path.realpath(sys.executable), "-IS", "-c", _BOOT, str(Path(__file__).resolve().parent)],
                stdin=theirs.fileno(),
                stdout=self._folders.leash,
                stderr=subprocess.PIPE,
                env={"PATH": _search_path(), "LANG": "C.UTF-8"},
                cwd="/",
                start_new_session=True,  # Ctrl-C is for the suite, which then closes the sandbox
            )
        self._cleanup.callback(self._stop)

    def _configure(self) -> None:
        writable = [self.scratch, *self.holes.writable]
        with contextlib.ExitStack() as stack:
            fds, vetted = [], ["network"]
            if self.confinement.name == "landlock":
                from . import landlock

                fds = [stack.enter_context(landlock.ruleset(writable, self.holes.sockets)).fileno()]
                vetted += landlock.left_open()
            self._ask(
                "start",
                fds,
                confinement=self.confinement.name,
                keeps_root=self.confinement.keeps_root,
                vetted=vetted if self.confinement.gated else [],
                folders=[str(self.scratch), str(self.home), str(self.tmp)],
                mirrors={str(shared): str(mirror) for shared, mirror in self._mirrors.items()},
                writable=[os.path.realpath(path) for path in writable],
                sockets=[os.path.realpath(path) for path in self.holes.sockets],
                caps=dataclasses.asdict(self.caps),
            )
        self._supervisor = psutil.Process(wire.sender_pid(self._control))
        with contextlib.suppress(psutil.AccessDenied):
            # RLIMIT_NPROC does not bind root, so there the watchdog must win the CPU from a fork loop.
            self._supervisor.nice(_TOP_PRIORITY)

    def _stop(self) -> str:
        """End the supervisor, which first kills everything, and return its last words."""
        if self._launcher.returncode is None:
            self._control.shutdown(socket.SHUT_RDWR)
            self._last_words = self._launcher.communicate()[1].decode(errors="replace").strip()
        return self._last_words

    def _ask(self, verb: str, fds: Sequence[int] = (), **arguments: object) -> tuple[Any, list[int]]:
        with self._lock:
            try:
                wire.send(self._control, (verb, arguments), fds)
                return wire.receive(self._control)
            except (EOFError, ConnectionError):
                raise Unusable(f"the sandbox ({self.confinement.name}) stopped: {self._stop()}") from None

    def spawn(
        self,
        argv: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
        tty: int | None = None,
    ) -> Child:
        """Start a command in a session of its own, by default in the scratch folder.

        One that cannot be started exits with 127 and says why on stderr. `tty` becomes its controlling terminal
        (/dev/tty); its standard streams are pipes all the same.
        """
        built = {"PATH": _search_path(), "HOME": str(self.home), "TMPDIR": str(self.tmp), "LANG": "C.UTF-8"}
        status, their_status = wire.pair()
        (their_stdin, stdin), (stdout, their_stdout), (stderr, their_stderr) = os.pipe(), os.pipe(), os.pipe()
        theirs = [their_status.detach(), their_stdin, their_stdout, their_stderr]
        try:
            self._ask(
                "spawn",
                theirs if tty is None else [*theirs, tty],
                argv=[str(arg) for arg in argv],
                env={**built, **self.holes.env, **(env or {})},
                cwd=os.path.abspath(cwd or self.scratch),
            )
        finally:
            for fd in theirs:
                os.close(fd)
        child = Child(status, stdin, stdout, stderr)
        self._resources.callback(child.close)
        return child

    def listen(self) -> socket.socket:
        """A listening TCP socket for the suite, reachable inside at 127.0.0.1. It is closed with the sandbox."""
        _, (fd,) = self._ask("listen")
        return self._resources.enter_context(socket.socket(fileno=fd))

    def free_port(self) -> int:
        """A port that a server inside may bind, and that other processes inside may then reach."""
        return int(self._ask("free_port")[0])

    def processes(self) -> list[psutil.Process]:
        """Everything alive inside, daemons and orphans too, less the sandbox's own plumbing."""
        alive = []
        for process in self._supervisor.children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process)
        return alive

    @property
    def breach(self) -> str | None:
        """The cap that the watchdog enforced, as a sentence. It has then killed everything that was spawned."""
        breach: str | None = self._ask("breach")[0]
        return breach

    @property
    def walked_at(self) -> float:
        """When, by `time.monotonic`, the watchdog last finished listing the scratch folders, which inotify reports."""
        return float(self._ask("walked_at")[0])

    def kill_all(self) -> None:
        """End every spawned process and clear `breach`. A scratch that is over its cap is emptied."""
        if self._ask("kill_all")[0]:
            for entry in self._folders.contents() - self._mount_points:
                remove_tree(entry)
        self._ask("reset")


def _provide(hole: Path) -> None:
    try:
        if not hole.exists():
            hole.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Unusable(f"[subject] writable: cannot create {hole}: {error.strerror}") from None


def _search_path() -> str:
    return os.pathsep.join(map(str, program_folders()))
