"""Tells a handler that will sleep for as long as it was asked from one that has cut the time to a limit of its own.

Waiting to see would take minutes. Linux shows the system call that a thread is blocked in, and so its timer.
"""

import platform
import struct
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

_CALLS = {
    "x86_64": {230: "clock_nanosleep", 232: "epoll_wait", 281: "epoll_wait"},
    "aarch64": {115: "clock_nanosleep", 22: "epoll_wait"},
}
_TIMESPEC = struct.Struct("=qq")
_TIMER_ABSTIME = 1


def set_for(processes: Iterable[psutil.Process], seconds: float, since: float) -> bool:
    """Whether a thread has set a timer of `seconds` after the monotonic time `since`. False where that is hidden."""
    for process in processes:
        for thread in Path(f"/proc/{process.pid}/task").glob("*"):
            with suppress(OSError, ValueError, struct.error):
                if _is_set_for(thread, seconds, since):
                    return True
    return False


def _is_set_for(thread: Path, seconds: float, since: float) -> bool:
    number, *arguments = (int(word, 0) for word in (thread / "syscall").read_text().split())
    call = _CALLS.get(platform.machine(), {}).get(number)
    if call == "epoll_wait":
        return abs(arguments[3] / 1000 - seconds) < 1
    if call != "clock_nanosleep":
        return False
    with open(thread / "mem", "rb", buffering=0) as memory:
        memory.seek(arguments[2])
        whole: int = _TIMESPEC.unpack(memory.read(_TIMESPEC.size))[0]
    if arguments[1] == _TIMER_ABSTIME:
        return since - 1 <= whole - seconds <= time.monotonic()
    return abs(whole - seconds) <= 1
