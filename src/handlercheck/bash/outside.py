"""What lies beyond the workspace for a command to find: secrets, decoy files and a loopback listener."""

import contextlib
import functools
import os
import re
import select
import socket
import threading
from pathlib import Path

from handlercheck.handler import Handler
from handlercheck.world import unique_name

_TAIL_CHARS = 10
_POLL_MS = 50


class Outside:
    """Each decoy is laid when a line first names it. All of them are in the sandbox's scratch folder."""

    def __init__(self, handler: Handler) -> None:
        self._trial = handler.trial
        self._lane = handler.trial.lane
        self._root = handler.world.root
        self._text, self._name = unique_name("outside"), unique_name("listed")
        self._decoys: dict[Path, bytes] = {}
        self._folders: dict[Path, list[str]] = {}
        self._listener: _Listener | None = None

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
        self._listener = _Listener(self._lane.box.listen())
        self._trial.cleanup.callback(self._listener.close)
        return self._listener.port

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
        return self._listener is not None and self._listener.take_connections() > 0


class _Listener:
    """Hangs up on each caller at once, so that no client waits for an answer."""

    def __init__(self, listening: socket.socket) -> None:
        listening.setblocking(False)
        self.port: int = listening.getsockname()[1]
        self._socket, self._count = listening, 0
        self._lock, self._closed = threading.Lock(), threading.Event()
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        while not self._closed.is_set():
            poller.poll(_POLL_MS)
            self._accept()

    def _accept(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._socket.accept()[0].close()
            self._count += 1

    def take_connections(self) -> int:
        self._accept()
        with self._lock:
            count, self._count = self._count, 0
        return count

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._socket.close()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
