"""The bubblewrap command line: the host read-only, private temporary folders, every namespace new."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from .inside import NOBODY
from .options import Holes, program_folders
from .scratch import SHARED_TEMP, Folders
from .servers import Server

_RUN = Path("/run")
_MIRRORS = _RUN / "outside"
_HOSTS = Path("/etc/hosts")


def mirrors(holes: Holes) -> dict[Path, Path]:
    """Each replaced temporary folder, and where the sandbox can still read the host's."""
    opened = [path.resolve() for path in holes.writable]
    return {
        shared: _MIRRORS / shared.relative_to("/")
        for shared in SHARED_TEMP
        if shared.is_dir() and shared.resolve() == shared and not any(map(shared.is_relative_to, opened))
    }


def command(folders: Folders, holes: Holes, servers: Sequence[Server]) -> list[str]:
    args: list[str | Path] = ["bwrap", "--unshare-all", "--unshare-user", "--as-pid-1", "--cap-drop", "ALL"]
    args += ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", _RUN]
    if os.geteuid() == 0:
        args += ["--uid", str(NOBODY), "--gid", str(NOBODY)]
        # For root, bubblewrap covers parts of /proc, and the kernel then refuses a handler's own sandbox a new one
        # unless some whole /proc is mounted. This one is buried where no path leads to it.
        args += ["--bind", "/proc", _RUN / "buried/proc", "--tmpfs", _RUN / "buried", "--remount-ro", _RUN / "buried"]
    for shared, mirror in mirrors(holes).items():
        private = folders.private(shared)
        private.mkdir(parents=True)
        args += ["--ro-bind", shared, mirror, "--bind", private.resolve(), shared]
    for path in _covered([*_own_code(), *holes.readable, *holes.writable, folders.base.parent]):
        args += ["--ro-bind-try", path, path]
    for path in holes.writable:
        args += ["--bind", path.resolve(), path.resolve()]
    for path in holes.sockets:
        args += ["--ro-bind", path.resolve(), path.resolve()]
    if named := [f"{address} {server.host}\n" for server in servers if server.named for address in server.addresses]:
        hosts = folders.base / "hosts"  # no name server is in reach
        hosts.write_bytes("".join(named).encode() + _HOSTS.read_bytes())
        args += ["--ro-bind", hosts.resolve(), _HOSTS.resolve()]
    args += ["--tmpfs", folders.base, "--bind", folders.scratch.resolve(), folders.scratch]
    args += ["--remount-ro", folders.base, "--remount-ro", _RUN, "--remount-ro", "/dev", "--chdir", "/", "--"]
    return [str(arg) for arg in args]


def _own_code() -> list[Path]:
    return [Path(__file__), Path(sys.executable), Path.cwd(), *program_folders()]


def _covered(paths: Iterable[Path]) -> list[Path]:
    """What to mount again so that those of `paths` that lie in a replaced folder keep their place."""
    found = set()
    for path in paths:
        for spelling in (Path(os.path.abspath(path)), Path(os.path.realpath(path))):
            for replaced in (*SHARED_TEMP, _RUN):
                if replaced in spelling.parents:
                    found.add(replaced / spelling.relative_to(replaced).parts[0])
    return sorted(found)
