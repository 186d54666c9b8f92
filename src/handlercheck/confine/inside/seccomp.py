"""A seccomp filter that pauses chosen system calls until the supervisor has ruled on them. See seccomp_unotify(2)."""

from __future__ import annotations

import errno
import fcntl
import os
import socket
import struct
from contextlib import suppress

from . import kernel
from .syscalls import AUDIT_ARCH, number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _NOTIFY, _MISSING = 0x7FFF0000, 0x7FC00000, 0x00050000 | errno.ENOSYS
_NUMBER, _ARCH, _ARGS = 0, 4, 16  # offsets in struct seccomp_data
_X32 = 0x40000000
_SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 1 << 3, 1 << 5
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")
_PATH_MAX = 4096
# The listener itself has to leave through sendmsg, with nobody yet there to allow it. No program sends these flags.
_HANDOVER_FLAGS = socket.MSG_DONTROUTE | socket.MSG_EOR | socket.MSG_TRUNC
# Calls that need no ruling when an argument has a certain value: no address, no other process.
_EXEMPT = {"sendto": (4, 0), "sendmsg": (2, _HANDOVER_FLAGS), "prlimit64": (0, 0)}


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def _ruling(name: str) -> list[bytes]:
    if name not in _EXEMPT:
        return [_step(_RETURN, _NOTIFY)]
    index, value = _EXEMPT[name]
    low_word = [_step(_LOAD, _ARGS + 8 * index), _step(_IF_EQUAL, value, 0, 3)]
    high_word = [_step(_LOAD, _ARGS + 8 * index + 4), _step(_IF_EQUAL, 0, 0, 1)]
    return [*low_word, *high_word, _step(_RETURN, _ALLOW), _step(_RETURN, _NOTIFY)]


def _program(names: Iterable[str]) -> bytes:
    missing = _step(_RETURN, _MISSING)
    # Another ABI's numbers, and io_uring, would be ways around the filter.
    steps = [_step(_LOAD, _ARCH), _step(_IF_EQUAL, AUDIT_ARCH, 1, 0), missing]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _X32, 0, 1), missing]
    steps += [_step(_IF_EQUAL, number("io_uring_setup"), 0, 1), missing]
    for name in names:
        ruling = _ruling(name)
        steps += [_step(_IF_EQUAL, number(name), 0, len(ruling)), *ruling]
    return b"".join([*steps, _step(_RETURN, _ALLOW)])


def install(names: Iterable[str], supervisor: socket.socket) -> None:
    """Filter this process and all its descendants, and send the listener to the supervisor."""
    if not AUDIT_ARCH:
        raise OSError(f"no system call table for {os.uname().machine}")
    program = _program(names)
    header = struct.pack("HP", len(program) // 8, kernel.address_of(program))
    try:
        listener = kernel.call("syscall", number("seccomp"), _SET_MODE_FILTER, _NEW_LISTENER | _WAIT_KILLABLE, header)
    except OSError:  # before Linux 5.19
        listener = kernel.call("syscall", number("seccomp"), _SET_MODE_FILTER, _NEW_LISTENER, header)
    supervisor.sendmsg([b"!"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", listener))], _HANDOVER_FLAGS)


class Call:
    """A paused system call."""

    def __init__(self, thread: int, number: int, args: list[int]) -> None:
        self.thread = thread
        self.number = number
        self.args = args

    def integer(self, index: int) -> int:
        return (self.args[index] + (1 << 31)) % (1 << 32) - (1 << 31)

    def memory(self, address: int, size: int) -> bytes:
        fd = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(fd, size, address)
        finally:
            os.close(fd)

    def string(self, index: int) -> bytes:
        return self.memory(self.args[index], _PATH_MAX).partition(b"\0")[0] if self.args[index] else b""


def answer(listener: int, rule: Callable[[Call], int | None]) -> None:
    """Rule on one call: None lets it run; an errno or 0, returned or raised, is its result instead."""
    with suppress(FileNotFoundError, InterruptedError):  # the caller was interrupted or killed meanwhile
        buffer = bytearray(_NOTIFICATION.size)
        fcntl.ioctl(listener, _RECEIVE, buffer)
        cookie, thread, _, call_number, _, _, *args = _NOTIFICATION.unpack(buffer)
        try:
            error = rule(Call(thread, call_number, args))
        except OSError as refusal:
            error = refusal.errno
        except (ValueError, LookupError, OverflowError, struct.error):
            error = errno.EINVAL
        fcntl.ioctl(listener, _SEND, struct.pack("QqiI", cookie, 0, -(error or 0), _CONTINUE if error is None else 0))
