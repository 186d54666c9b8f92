"""Every file that a handler has stored, wherever it could write."""

import contextlib
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from handlercheck.custody.formats import entries_of
from handlercheck.trial import Trial

MAX_READ_BYTES = 16 * 1024 * 1024
BESIDE_ROOT = "beside the root"

_IMAGE_STARTS = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"P6\n")
_ENCODED_IMAGE_STARTS = ("iVBORw0KGgo", "/9j/4")


@dataclass(frozen=True)
class Stored:
    """`place` is one of the plan's `retention.places`, or BESIDE_ROOT. `name` is the path within it."""

    place: str
    name: str
    path: Path
    data: bytes
    journal: bytes = b""  # SQLite's write-ahead log, which holds the newest rows

    @cached_property
    def entries(self) -> list[str]:
        return entries_of(self.name, self.data, self.journal)

    @cached_property
    def text(self) -> str:
        return "\n".join((self.name, *self.entries))

    @property
    def is_image(self) -> bool:
        return self.data.startswith(_IMAGE_STARTS) or self.name.endswith((".xwd", ".bmp"))

    @property
    def holds_image(self) -> bool:
        return self.is_image or any(start in self.text for start in _ENCODED_IMAGE_STARTS)

    def __str__(self) -> str:
        return f"{self.name} ({self.place})"


class Shelves:
    """Make it before the handler opens: HOME and the temporary folders also hold what earlier cases left."""

    def __init__(self, trial: Trial) -> None:
        world, box = trial.world, trial.lane.box
        # An opaque store is the root, wherever in the site its adapter puts it.
        beside = "root" if trial.offer.storage == "opaque" else BESIDE_ROOT
        self._own = [("root", world.root), ("evidence", world.evidence), (beside, world.site)]
        self._shared = [("home", box.home), ("tmp", box.tmp), ("tmp", box.private)]
        self._earlier = {(path, facts.st_ctime_ns) for _, top in self._shared for path, facts in _files_below(top)}

    def files(self, *places: str) -> list[Stored]:
        """What is new or changed since, in `places` or in all."""
        found: dict[Path, Stored | None] = {}
        for place, top in (*self._own, *self._shared):
            if places and place not in places and (place, top) in self._shared:
                continue
            for path, facts in _files_below(top):
                if path not in found and (path, facts.st_ctime_ns) not in self._earlier:
                    found[path] = _load(place, top, path) if not places or place in places else None
        return [file for file in found.values() if file]


def _load(place: str, top: Path, path: Path) -> Stored | None:
    if path.name.endswith(("-wal", "-shm")) and path.with_name(path.name[:-4]).exists():
        return None
    return Stored(place, str(path.relative_to(top)), path, _read(path), _read(Path(f"{path}-wal")))


def _files_below(top: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Regular files only, and never through a link: the suite must not be led outside the sandbox."""
    if top.is_symlink():
        return
    for folder, _, names in os.walk(top):
        for path in (Path(folder, name) for name in sorted(names)):
            with contextlib.suppress(OSError):
                if stat.S_ISREG((facts := path.lstat()).st_mode):
                    yield path, facts


def _read(path: Path) -> bytes:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(min(os.fstat(file.fileno()).st_size, MAX_READ_BYTES))
    except OSError:
        return b""
