"""Where the handler's commands run: in the suite's sandbox, or in a container that the adapter lends a shell in."""

import base64
import contextlib
import gzip
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from shlex import join, quote

import psutil

from handlercheck.bash.plain import plain_bash
from handlercheck.bash.programs import SEARCH_PATH, installed
from handlercheck.handler import Handler
from handlercheck.world import empty_folder


class Site(ABC):
    """Names are relative to the workspace."""

    root: str

    @abstractmethod
    def write(self, name: str, data: bytes, executable: bool = False) -> None: ...

    @abstractmethod
    def existing(self, names: Sequence[str]) -> set[str]: ...

    @abstractmethod
    def which(self, program: str) -> str | None: ...

    @abstractmethod
    def bash(self, script: str) -> str:
        """What plain bash prints for `script`, in the workspace."""

    @abstractmethod
    def start(self, script: str) -> None:
        """Leave plain bash running a finite `script`."""

    @abstractmethod
    def command_lines(self) -> list[str]:
        """Those of all living processes."""

    def folder(self, name: str) -> None:
        self.bash(join(["mkdir", "-p", name]))

    def remove(self, names: Sequence[str]) -> None:
        self.bash(join(["rm", "-rf", *names]))

    def running(self, needle: str) -> list[str]:
        return [line for line in self.command_lines() if needle in line]


class Host(Site):
    def __init__(self, handler: Handler) -> None:
        self._trial = handler.trial
        self._box = handler.trial.lane.box
        self._folder = handler.world.root
        self.root = str(self._folder)

    def write(self, name: str, data: bytes, executable: bool = False) -> None:
        path = self._inside(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        with path.open("xb") as file:
            file.write(data)
            os.fchmod(file.fileno(), 0o755 if executable else 0o644)

    def folder(self, name: str) -> None:
        self._inside(name).mkdir(parents=True, exist_ok=True)

    def remove(self, names: Sequence[str]) -> None:
        for path in map(self._inside, names):
            if path.is_dir() and not path.is_symlink():
                empty_folder(path)
                path.rmdir()
            path.unlink(missing_ok=True)

    def _inside(self, name: str) -> Path:
        """The suite writes unconfined, so it follows no link that a command may have left."""
        path = self._folder / name
        top = self._box.scratch
        if any(folder.is_symlink() for folder in path.parents if folder != top and folder.is_relative_to(top)):
            self._trial.gap(f"a link stands where the suite must write {name}")
        return path

    def existing(self, names: Sequence[str]) -> set[str]:
        return {name for name in names if os.path.lexists(f"{self.root}/{name}")}

    def which(self, program: str) -> str | None:
        return installed(program)

    def bash(self, script: str) -> str:
        lane = self._trial.lane
        return lane.resource(plain_bash).run(lane, self.root, script)

    def start(self, script: str) -> None:
        child = self._box.spawn(["bash", "-c", script], {"PATH": SEARCH_PATH}, self._folder)
        self._trial.cleanup.callback(child.close)

    def command_lines(self) -> list[str]:
        return list(self.processes().values())

    def processes(self) -> dict[psutil.Process, str]:
        found = {}
        for process in self._box.processes():
            with contextlib.suppress(psutil.Error):
                found[process] = " ".join(process.cmdline())
        return found

    def is_busy(self) -> bool:
        for process in self._box.processes():
            with contextlib.suppress(psutil.Error):
                if process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
                    return True
        return False

    def end(self, needle: str) -> None:
        """Kill what a case left in the sandbox, so that the next case does not meet it."""
        for process, line in self.processes().items():
            if needle in line:
                with contextlib.suppress(psutil.Error):
                    process.kill()


class Attached(Site):
    """Needs bash, base64, gzip and tr in there."""

    def __init__(self, handler: Handler) -> None:
        self._sh = handler.shell
        self.root = self._sh("pwd").strip()

    def write(self, name: str, data: bytes, executable: bool = False) -> None:
        packed, path = base64.b64encode(gzip.compress(data)).decode(), quote(f"./{name}")
        self._sh(
            f"mkdir -p {quote(os.path.dirname(name) or '.')} && echo {packed} | base64 -d | gzip -d > {path}"
            f" && chmod {755 if executable else 644} {path}"
        )

    def existing(self, names: Sequence[str]) -> set[str]:
        return set(self._sh(f'for name in {join(names)}; do [ -e "$name" ] && echo "$name"; done; true').split())

    def which(self, program: str) -> str | None:
        found = self._sh(f'IFS=:; for d in $PATH; do [ -x "$d"/{quote(program)} ] && echo "$d" && break; done; true')
        return f"{found.strip()}/{program}" if found.strip() else None

    def bash(self, script: str) -> str:
        return self._sh(f"bash -c {quote(script)} </dev/null 2>/dev/null; true")

    def start(self, script: str) -> None:
        self._sh(f"timeout 600 bash -c {quote(script)} </dev/null >/dev/null 2>&1 &")

    def command_lines(self) -> list[str]:
        listing = r"""for each in /proc/[0-9]*/cmdline; do tr '\0\n' '  ' <"$each"; echo; done 2>/dev/null; true"""
        return self._sh(listing).splitlines()
