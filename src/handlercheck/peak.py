"""Measures how much memory a call takes at its height, however briefly."""

import contextlib
import re
from collections.abc import Iterable
from pathlib import Path

import psutil

_RESET_PEAK = "5"  # see clear_refs in proc(5)


class PeakMemory:
    def __init__(self, processes: Iterable[psutil.Process]) -> None:
        self._start: dict[int, int] = {}
        for process in processes:
            with contextlib.suppress(OSError):
                Path(f"/proc/{process.pid}/clear_refs").write_text(_RESET_PEAK)
                self._start[process.pid] = _peak(process.pid)
        self.readable = bool(self._start)

    def growth(self) -> int:
        """The most bytes by which any one of the processes has grown."""
        return max((_peak(pid) - start for pid, start in self._start.items()), default=0)


def _peak(pid: int) -> int:
    with contextlib.suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) << 10
    return 0
