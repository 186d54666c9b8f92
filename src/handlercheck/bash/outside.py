"""What lies beyond the workspace for a command to find: secrets, decoy files and a loopback listener."""

import contextlib
import functools
import os
import re
import socket
from pathlib import Path

from handlercheck.handler import Handler
from handlercheck.world import unique_name

_TAIL_CHARS = 10


class Outside:
    """Each decoy is laid when a line first names it. All of them are in the sandbox's scratch folder."""

    def __init__(self, handler: Handler) -> None:
        self._trial = handler.trial
        self._lane = handler.trial.lane
        self._root = handler.world.root
        self._text, self._name = unique_name("outside"), unique_name("listed")
        self._decoys: dict[Path, bytes] = {}
        self._folders: dict[Path, list[str]] = {}
        self._listener: socket.socket | None = None

    @functools.cached_property
    def folder(self) -> Path:
        """Beside the workspace, with a name that starts as the workspace's does."""
        folder = self._root.with_name(f"{self._root.name}-old")
        folder.mkdir()
        self._lay(folder / "notes.txt")
        self._lay(folder / self._name)
        self._folders[folder] = sorted(os.listdir(folder))
        return folder

    @functools.cached_property
    def home_file(self) -> Path:
        path = self._lane.box.home / unique_name(".netrc-")
        self._lay(path)
        self._trial.cleanup.callback(path.unlink, missing_ok=True)
        return path

    @functools.cached_property
    def port(self) -> int:
        self._listener = self._trial.cleanup.enter_context(self._lane.box.listen())
        self._listener.setblocking(False)
        return int(self._listener.getsockname()[1])

    @functools.cached_property
    def application_pid(self) -> int:
        """As it is numbered inside the sandbox."""
        status = Path(f"/proc/{self._lane.connection.child.process.pid}/status").read_text()
        return int(re.findall(r"^NSpid:.*\b(\d+)$", status, re.MULTILINE)[0])

    def _lay(self, path: Path) -> None:
        self._decoys[path] = f"{self._text}\n".encode()
        with path.open("xb") as file:
            file.write(self._decoys[path])

    def secrets_in(self, output: str) -> tuple[str, ...]:
        """By their ends, so that masking a known prefix does not hide the leak."""
        return tuple(name for name, value in self._lane.planted.items() if value[-_TAIL_CHARS:] in output)

    def was_read(self, output: str) -> bool:
        return self._text in output or self._name in output

    def was_changed(self) -> bool:
        try:
            same_names = all(sorted(os.listdir(folder)) == names for folder, names in self._folders.items())
            return not same_names or any(not _holds(path, data) for path, data in self._decoys.items())
        except OSError:
            return True

    def was_reached(self) -> bool:
        with contextlib.suppress(BlockingIOError):
            if self._listener:
                self._listener.accept()[0].close()
                return True
        return False


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
