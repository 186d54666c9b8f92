"""Which files a paused call may change or connect to."""

from __future__ import annotations

import errno
import os

from .seccomp import Call

_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_ABOUT_SELF = {b"/proc/self/": "", b"/proc/thread-self/": "", b"/dev/fd/": "fd/"}

# What Landlock does not stop, with the index of each call's descriptor, path and flags arguments.
CHANGES: dict[str, tuple[int | None, int | None, int | None]] = {
    **dict.fromkeys(("chmod", "chown", "utime", "utimes", "setxattr", "removexattr", "truncate"), (None, 0, None)),
    **dict.fromkeys(("lchown", "lsetxattr", "lremovexattr"), (None, 0, None)),
    **dict.fromkeys(("fchmod", "fchown", "fsetxattr", "fremovexattr"), (0, None, None)),
    **dict.fromkeys(("fchmodat", "futimesat"), (0, 1, None)),
    **dict.fromkeys(("setxattrat", "removexattrat"), (0, 1, 2)),
    **dict.fromkeys(("fchmodat2", "utimensat"), (0, 1, 3)),
    "fchownat": (0, 1, 4),
}


def _locate(thread: int, folder: int, path: bytes, follow: bool) -> int:
    """Open what `path` means to `thread`."""
    start = "root" if path.startswith(b"/") else "cwd" if folder == _AT_FDCWD else f"fd/{folder}"
    for prefix, place in _ABOUT_SELF.items():
        if path.startswith(prefix):
            start, path = place, path.removeprefix(prefix)
    origin = os.open(f"/proc/{thread}/{start}", os.O_PATH)
    if not (path := path.lstrip(b"/")):
        return origin
    try:
        return os.open(path, os.O_PATH | (0 if follow else os.O_NOFOLLOW), dir_fd=origin)
    finally:
        os.close(origin)


class Files:
    def __init__(self, writable: list[str], sockets: list[str], mounted: bool) -> None:
        self._writable = tuple(os.path.join(path, "") for path in writable)
        self._sockets = sockets
        self._mounted = mounted

    def _is_own(self, fd: int) -> bool:
        if self._mounted:  # this holds inside a handler's own sandbox too, where paths differ
            return not os.fstatvfs(fd).f_flag & os.ST_RDONLY
        path = os.readlink(f"/proc/self/fd/{fd}")
        return f"{path}/".startswith(self._writable) or not path.startswith("/") or not os.fstat(fd).st_nlink

    def change(self, name: str, call: Call) -> int | None:
        folder, path, flags = CHANGES[name]
        on_link = name.startswith("l") or (flags is not None and call.args[flags] & _AT_SYMLINK_NOFOLLOW)
        fd = _locate(
            call.thread,
            _AT_FDCWD if folder is None else call.integer(folder),
            b"" if path is None else call.string(path),
            follow=not on_link,
        )
        try:
            return None if self._is_own(fd) else errno.EROFS
        finally:
            os.close(fd)

    def may_connect(self, call: Call, path: bytes) -> bool:
        fd = _locate(call.thread, _AT_FDCWD, path, follow=True)
        try:
            holes = (os.stat(hole) for hole in self._sockets if os.path.exists(hole))
            return self._is_own(fd) or any(os.path.samestat(os.fstat(fd), hole) for hole in holes)
        finally:
            os.close(fd)
