"""Tells a subject that hangs from one that is slow because the machine is."""

import contextlib
import time
from typing import TYPE_CHECKING

import psutil

from handlercheck.subject.base import Lost

if TYPE_CHECKING:
    from handlercheck.lane import Lane

SLICE_SECONDS = 0.05

_QUIET_SECONDS = 0.5
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_MIN_BUSY_SHARE = 0.15
_MAX_STRETCH = 10


class Cancelled(BaseException):
    """The run was interrupted."""


class Patience:
    """A deadline that stretches while the subject is working or waiting for a core.

    Past `seconds`, the subject hangs once it has been quiet for a moment, or has spent as much again on the CPU.
    """

    def __init__(self, lane: "Lane", seconds: float) -> None:
        self._lane = lane
        self._seconds = seconds
        self._began = time.monotonic()
        self._window_began = self._began + max(seconds - _QUIET_SECONDS, 0)
        self._next_look = self._began
        self._samples: list[bool] = []
        self._cpu: dict[int, float] = {}
        self._spent = 0.0

    def check(self, sending: bool = False) -> None:
        """Call after each slice of waiting. Raises when there is no point in waiting longer.

        A subject that is `sending` faster than the suite reads looks idle, but is not.
        """
        now = time.monotonic()
        if now < self._next_look:
            return
        self._next_look = now + SLICE_SECONDS / 2
        if self._lane.cancelled.is_set():
            raise Cancelled
        if breach := self._lane.box.breach:
            raise Lost("cap", breach)
        if now < self._window_began:
            return
        self._samples.append(self._is_busy() or sending)
        if now - self._window_began < min(_QUIET_SECONDS, self._seconds):
            return
        quiet = sum(self._samples) < _MIN_BUSY_SHARE * len(self._samples)
        if quiet or self._spent > self._seconds or now - self._began > self._seconds * _MAX_STRETCH:
            raise Lost("hang", f"no answer within {self._seconds:.0f} s")
        self._window_began = now
        self._samples.clear()

    def _is_busy(self) -> bool:
        busy = False
        for process in self._lane.box.processes():
            with contextlib.suppress(psutil.Error), process.oneshot():
                cpu = sum(process.cpu_times()[:2])
                gained = cpu - self._cpu.get(process.pid, cpu)
                self._cpu[process.pid] = cpu
                self._spent += gained
                busy = busy or gained > 0 or process.status() in _BUSY
        return busy
