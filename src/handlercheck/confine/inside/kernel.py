"""System calls that the standard library does not wrap."""

import ctypes
import os
import struct
from contextlib import suppress

from . import NOBODY

_libc = ctypes.CDLL(None, use_errno=True)
_PR_CAPBSET_DROP = 24
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_CLONE_NEWUSER = 0x10000000
_CAPABILITY_VERSION_3 = 0x20080522
# New system calls have the same number on every architecture.
_PIDFD_GETFD = 438
_LANDLOCK_RESTRICT_SELF = 446


def call(function: str, *args: int | bytes) -> int:
    """Call into libc, and raise OSError as `os` does."""
    result: int = getattr(_libc, function)(*(ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def address_of(data: bytes) -> int:
    return ctypes.c_void_p.from_buffer(ctypes.c_char_p(data)).value or 0


def write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as file:
        file.write(text.encode())


def adopt_orphans() -> None:
    call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def disguise_root() -> None:
    """Appear as an ordinary user who owns root's files, so that code under /root stays readable."""
    gid = os.getegid()
    call("unshare", _CLONE_NEWUSER)
    write("/proc/self/setgroups", "deny")
    write("/proc/self/uid_map", f"{NOBODY} 0 1")
    write("/proc/self/gid_map", f"{NOBODY} {gid} 1")


def drop_privileges() -> None:
    """Give up every capability, and any way to gain one through exec."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    with suppress(OSError):  # ends after the last capability, or at once for an ordinary user
        for capability in range(64):
            call("prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0)
    call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))


def enter_landlock(ruleset: int) -> None:
    call("syscall", _LANDLOCK_RESTRICT_SELF, ruleset, 0)


def borrow_fd(pid: int, fd: int) -> int:
    """A duplicate of another process's descriptor."""
    pidfd = os.pidfd_open(pid)
    try:
        return call("syscall", _PIDFD_GETFD, pidfd, fd, 0)
    finally:
        os.close(pidfd)
