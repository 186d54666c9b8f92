"""Starts a subject, learns what it serves, and proves that each handler is bound to the world."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Self

from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import Family, Unbound, family_class
from handlercheck.lane import EQUIPPED, Lane, Setup
from handlercheck.trial import Outcome, Trial

CONTROL_ID = "control"

_MAX_TRIES = 4


def _may_be_a_bystander(outcome: Outcome) -> bool:
    """Any process on the machine can read a decoy, and inotify does not say which did. So an escape is seen twice."""
    return any(each.violation.check.id in ("containment.escape", "symlink.escape") for each in outcome.sightings)


class Gate:
    """Owns the lanes. Tables, the fuzzer and replay all run their cases through `play`."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.cancelled = threading.Event()
        self.families: list[Family] = []
        self.runtime = ""
        self.start_seconds = 0.0
        self._equipped = frozenset(name for name in EQUIPPED if setup.subject.mentions(f"{name}_"))
        self._lanes: list[Lane] = []
        self._idle: list[Lane] = []
        self._confirmed: set[tuple[str, str, str]] = set()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        try:
            self._discover()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.cancelled.set()
        with contextlib.ExitStack() as cleanup:
            while self._lanes:
                cleanup.callback(self._lanes.pop().close)

    def _discover(self) -> None:
        began = time.perf_counter()
        try:
            with self.lane() as lane:
                connection = lane.connection
        except Unusable as problem:
            # Some input libraries connect to the display as they are imported.
            if self._equipped == EQUIPPED or not self._lanes or "display" not in str(problem).lower():
                raise
            return self._equip(EQUIPPED)
        needed = EQUIPPED & {offer.tool.family for offer in connection.offers}
        if not needed <= self._equipped:
            return self._equip(needed)
        self.start_seconds = time.perf_counter() - began
        self.runtime = connection.runtime
        self.families = [family_class(offer.tool.family)(offer, self.setup.plan) for offer in connection.offers]
        for family in self.families:
            family.peers = connection.offers
        return None

    def _equip(self, families: frozenset[str]) -> None:
        self._idle.clear()
        self._lanes.pop().close()
        self._equipped = frozenset(name for name in EQUIPPED if name in families)
        self._discover()

    @contextlib.contextmanager
    def lane(self, terminal: bool = False) -> Iterator[Lane]:
        """Borrow an idle lane, or a new one."""
        with self._lock:
            lane = next((each for each in reversed(self._idle) if each.wants_terminal == terminal), None)
            if lane:
                self._idle.remove(lane)
        if lane is None:
            lane = Lane(self.setup, self._equipped, terminal, self.cancelled)
            self._lanes.append(lane)
        try:
            yield lane
        finally:
            with self._lock:
                self._idle.append(lane)

    def play(self, family: Family, case: Case, play: Callable[[Trial], None] | None = None) -> Outcome:
        """Run one case in a fresh world. Safe to call from many threads: each gets a lane of its own."""
        with self.lane(case.terminal or family.terminal) as lane:
            for attempt in range(_MAX_TRIES):
                outcome = Trial(lane, family, case).run(play or case.scenario or family.play)
                if self._needs_fresh_process(outcome):
                    lane.abandon()
                elif attempt == 0 and play is None and _may_be_a_bystander(outcome):
                    continue
                elif outcome.sightings or not outcome.again:
                    break
        return outcome

    def _needs_fresh_process(self, outcome: Outcome) -> bool:
        """What earlier cases left in an application could explain a finding, so each cause is seen once without."""
        violations = (sighting.violation for sighting in outcome.sightings)
        causes = {(outcome.tool.type, each.check.id, each.cause) for each in violations if not each.blames_loop}
        if not outcome.shared:
            self._confirmed |= causes
        return not causes <= self._confirmed

    def bind(self, family: Family) -> Outcome:
        """Run the family's harmless control. Raises `Unusable` if nothing more may be sent to this handler."""
        problems: list[str] = []

        def control(trial: Trial) -> None:
            try:
                family.bind(trial)
            except Unbound as problem:
                trial.rule_out_blocked_write()
                problems.append(str(problem))
            family.latency = max(trial.slowest, 1e-6)

        title = "The handler works in the world that it is given."
        outcome = self.play(family, Case(CONTROL_ID, CONTROL_ID, title, "result", [family.tool.type]), control)
        if outcome.gap and any(each.violation.blames_loop for each in outcome.sightings):
            return outcome  # the application lost the result: that is a finding, and this tool's cases are gaps
        if problem := next(iter(problems), outcome.lost or outcome.gap):
            stderr = "" if outcome.stderr.endswith(problem) else f"\n{outcome.stderr}"
            raise Unusable(
                f"{family.tool.type} failed its harmless control, so no case was sent: {problem}{stderr}".rstrip()
            )
        return outcome
