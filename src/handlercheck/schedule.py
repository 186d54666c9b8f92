"""Spreads cases over lanes, and yields each outcome as it comes."""

import os
import queue
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence

import psutil

from handlercheck.case import Case
from handlercheck.family import Family
from handlercheck.gate import Gate
from handlercheck.subject.patience import Cancelled
from handlercheck.trial import Outcome

Job = tuple[Family, Case]

MAX_IDLE_LANES = 16  # for cases, or handlers, that mostly sleep
MAX_BUSY_LANES = 4

_MAX_HANGS_A_ROW = 2
_WARM_UP_SECONDS = 0.5
_JOIN_SECONDS = 5.0
_SLOW_CASE_SECONDS = 0.2
_IDLE_BELOW_PERCENT = 70


def _has_room(lanes: int, last: Outcome) -> bool:
    """A lane for each core; more only if cases are slow while the cores stand idle."""
    if lanes < min(len(os.sched_getaffinity(0)), MAX_BUSY_LANES):
        return True
    is_slow = last.seconds > _SLOW_CASE_SECONDS and not last.case.waits
    return is_slow and lanes < MAX_IDLE_LANES and psutil.cpu_percent() < _IDLE_BELOW_PERCENT


class Schedule:
    """Cases that wait all start at once. The rest share `lanes`; by default, as many as repay their start-up."""

    def __init__(self, gate: Gate, jobs: Sequence[Job], lanes: int | None = None) -> None:
        self._gate = gate
        self._total = len(jobs)
        self._prompt = deque(job for job in jobs if not job[1].waits)
        self._waiting = deque(job for job in jobs if job[1].waits)
        self._lanes = lanes
        self._results: queue.SimpleQueue[Outcome | BaseException] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._hangs: Counter[tuple[str, str]] = Counter()

    def __iter__(self) -> Iterator[Outcome]:
        lanes = self._lanes or 1
        began, queued = time.perf_counter(), len(self._prompt)
        try:
            self._start(self._prompt, lanes)
            self._start(self._waiting, MAX_IDLE_LANES)
            for _ in range(self._total):
                if isinstance(result := self._results.get(), BaseException):
                    raise result
                elapsed = time.perf_counter() - began
                if not self._lanes and _has_room(lanes, result) and self._repays_a_lane(elapsed, queued):
                    lanes += 1
                    self._start(self._prompt, 1)
                yield result
        except BaseException:
            self._gate.cancelled.set()
            raise
        finally:
            for thread in self._threads:
                thread.join(_JOIN_SECONDS)

    def _repays_a_lane(self, elapsed: float, queued: int) -> bool:
        remaining = elapsed / max(queued - len(self._prompt), 1) * len(self._prompt)
        return elapsed > _WARM_UP_SECONDS and remaining > max(3 * self._gate.start_seconds, 2 * _WARM_UP_SECONDS)

    def _start(self, jobs: deque[Job], count: int) -> None:
        for _ in range(min(count, len(jobs))):
            self._threads.append(threading.Thread(target=self._work, args=(jobs,), daemon=True))
            self._threads[-1].start()

    def _work(self, jobs: deque[Job]) -> None:
        try:
            while not self._gate.cancelled.is_set():
                try:
                    job = jobs.popleft()
                except IndexError:
                    return
                self._results.put(self._play(*job))
        except Cancelled:
            return
        except BaseException as error:
            self._results.put(error)

    def _play(self, family: Family, case: Case) -> Outcome:
        if reason := family.plan.delegation(family.tool.family, case.contract):
            return Outcome(family.tool, case, gap=f"delegated: {reason}")
        row = (family.tool.type, case.row)
        if self._hangs[row] >= _MAX_HANGS_A_ROW and not case.waits:
            return Outcome(family.tool, case, gap=f"not sent: the handler hung on other cases of {case.row}")
        outcome = self._gate.play(family, case)
        self._hangs[row] += any(each.violation.check.id == "subject.hang" for each in outcome.sightings)
        return outcome
