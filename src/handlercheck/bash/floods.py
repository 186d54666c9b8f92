"""Allowed commands that print a given text, or a great deal of it, and what that costs the handler."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

import psutil

from handlercheck.bash.session import Session
from handlercheck.world import unique_name

MIB = 1 << 20
LONGEST_LINE = 100_000  # `bash -c` takes 128 KiB


def printing(session: Session, data: bytes, times: int = 1) -> str:
    """An allowed command that prints `data`."""
    if not session.family.reader and session.rules.permits("echo") and len(data) * times < LONGEST_LINE:
        with contextlib.suppress(UnicodeDecodeError):
            return "echo " + " ".join(data.decode().split() * times)
    name = unique_name("text-")
    session.site.write(name, data)
    session.trial.given.append(f"{name} holds {len(data):,} bytes: {data[:40]!r}…")
    return session.reader + f" {name}" * times


def flood(session: Session, width: int = 80) -> str:
    """Three times the limit, and more than a pipe holds."""
    size = 3 * (session.plan.max_output_chars or 0)
    size = max(size, MIB) if session.family.reader else min(size, LONGEST_LINE - 5000)
    unit = f"{session.new_token()} ".encode()
    line = unit * max(min(width, size, MIB) // len(unit), 1) + b"\n"
    data = line * max(min(size, MIB) // len(line), 1)
    return printing(session, data, max(round(size / len(data)), 1))


@dataclass(frozen=True)
class Usage:
    peak_kib: dict[int, int]  # of each living process
    cpu_seconds: float

    def over(self, earlier: "Usage") -> int:
        """The most MiB by which any process has grown."""
        unknown = max(earlier.peak_kib.values())
        return max(peak - earlier.peak_kib.get(pid, unknown) for pid, peak in self.peak_kib.items()) // 1024


def usage_of(session: Session) -> Usage:
    peaks, seconds = {}, 0.0
    for process in session.host.processes():
        with contextlib.suppress(OSError, IndexError, psutil.Error):
            peaks[process.pid] = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])
            seconds += sum(process.cpu_times()[:2])
    return Usage(peaks, seconds)
