"""A sandbox's folders, and their removal however the suite ends."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

SHARED_TEMP = (Path("/tmp"), Path("/var/tmp"), Path("/dev/shm"))
_RAM = Path("/dev/shm")
# Unlike shutil, these two cope with any depth.
_UNLOCK = '[ -L "$path" ] || chmod -R u+rwX -- "$path"'
_REMOVE = f'{_UNLOCK}; rm -rf -- "$path"'


def _shell(script: str, path: Path) -> None:
    subprocess.run(["/bin/sh", "-c", script], env={"path": str(path), "PATH": os.defpath}, stderr=subprocess.DEVNULL)


def unlock_tree(path: Path) -> None:
    """Give the owner back its access to everything below `path`. Links are not followed."""
    _shell(_UNLOCK, path)


def remove_tree(path: Path) -> None:
    """Remove whatever a subject left at `path`, whatever its modes and depth. Links are not followed."""
    try:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    except (OSError, RecursionError):
        if os.path.lexists(path):
            _shell(_REMOVE, path)


@dataclass(frozen=True)
class _Janitor:
    """A process that removes every folder named `prefix`* once nobody holds `leash` open."""

    prefix: str
    leash: int


@functools.cache
def _janitor(owner: int, temp: Path) -> _Janitor:
    prefix = f"handlercheck-{owner:x}{os.urandom(2).hex()}-"
    script = f'trap "" HUP INT TERM; read -r _; for path in "$1"* "$2"*; do {_REMOVE}; done'
    wait, leash = os.pipe()
    process = subprocess.Popen(
        ["/bin/sh", "-c", script, "handlercheck-janitor", temp / prefix, _RAM / prefix],
        stdin=wait,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env={"PATH": os.defpath},
        start_new_session=True,
    )
    os.close(wait)

    @atexit.register
    def dismiss() -> None:
        if os.getpid() == owner and not any(temp.glob(f"{prefix}*")):
            process.kill()
            process.wait()

    return _Janitor(prefix, leash)


def _ram_holds(size: int) -> bool:
    if not os.access(_RAM, os.W_OK):
        return False
    disk = os.statvfs(_RAM)
    return not disk.f_flag & os.ST_NOEXEC and disk.f_bavail * disk.f_frsize >= 2 * size


@dataclass(frozen=True)
class Folders:
    base: Path
    """The suite's own: the subject cannot write here, so it cannot replace the scratch folder."""
    leash: int
    """The supervisor holds this too, so the janitor starts only when the last subject is dead."""

    @classmethod
    def create(cls, replaced: Collection[Path], size: int) -> "Folders":
        """If the sandbox replaces the temporary folder, they can lie in RAM behind a link that only the suite sees."""
        temp = Path(tempfile.gettempdir()).resolve()
        if temp.is_relative_to("/dev"):
            temp = SHARED_TEMP[0]
        janitor = _janitor(os.getpid(), temp)
        in_ram = temp in replaced and _ram_holds(size)
        real = Path(tempfile.mkdtemp(prefix=janitor.prefix, dir=_RAM if in_ram else temp))
        folders = cls(temp / real.name, janitor.leash)
        if in_ram:
            folders.base.symlink_to(real)
        folders.scratch.mkdir()
        return folders

    @property
    def scratch(self) -> Path:
        return self.base / "scratch"

    def private(self, shared: Path) -> Path:
        """What backs the sandbox's own copy of a shared temporary folder."""
        return self.base / "private" / shared.relative_to("/")

    def contents(self) -> set[Path]:
        """The top entries of every folder that the subject can write to."""
        folders = [folder for folder in (self.scratch, *map(self.private, SHARED_TEMP)) if folder.is_dir()]
        for folder in folders:
            folder.chmod(0o700)
        return {entry for folder in folders for entry in folder.iterdir()}

    def remove(self) -> None:
        remove_tree(self.base.resolve())
        self.base.unlink(missing_ok=True)
