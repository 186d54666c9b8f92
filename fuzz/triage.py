"""Turns a sighting into a failure worth reporting: confirmed, small, or marked as flaky."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from handlercheck.spec import Tool
from handlercheck.trial import Outcome, Sighting

from .player import Player
from .script import Script
from .shrink import Shrinker
from .walk import Cause, Known, Walk

HANG = "subject.hang"

_RETRIES = 3


@dataclass(frozen=True)
class Failure:
    tool: Tool
    script: Script
    sighting: Sighting
    stderr: str
    site: str
    flaky: bool = False

    @property
    def cause(self) -> Cause:
        return Cause.of(self.sighting.violation)

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Of two failures with one cause, the lesser is shown."""
        return self.flaky, len(self.script.steps), len(repr(self.script))


class Triage:
    def __init__(self, player: Player, known: Known, report: Callable[[Failure], None]) -> None:
        self._player = player
        self._known = known
        self._report = report
        self._best: Failure | None = None
        self._seen_once: set[Cause] = set()

    def examine(self, walk: Walk, outcome: Outcome, number: int, seconds: float) -> Failure | None:
        """Reports the best that it has even if the campaign is cancelled meanwhile. None: only batching caused it."""
        until = time.monotonic() + seconds
        script, sighting = walk.script.up_to(walk.step_of(number) + 1), outcome.sightings[number]
        seen = Failure(outcome.tool, script, sighting, outcome.stderr, outcome.site)
        self._best = seen if outcome.lost or not walk.batched else None
        try:
            if confirmed := next(filter(None, (self._fails(seen, script) for _ in range(_RETRIES))), None):
                self._shrink(seen, confirmed, until)
            elif walk.batched and not outcome.lost and self._player.show(script, seen.cause, self._known, hurried=True):
                self._best = None
            else:
                # What happened once and never again may be the machine's doing, so only a second time fails.
                self._best = replace(seen if seen.cause in self._seen_once else _as_warning(seen), flaky=True)
                self._seen_once.add(seen.cause)
            return self._best
        finally:
            if self._best:
                self._report(self._best)

    def _shrink(self, seen: Failure, confirmed: Script, until: float) -> None:
        first = self._best
        shrinker = Shrinker(self._player.grammar, partial(self._fails, seen), lambda: time.monotonic() < until)
        small = shrinker.shrink(confirmed)
        # A failure that comes and goes lets the shrinker cut what it needs.
        if first and seen.cause.check != HANG and not all(self._fails(seen, small) for _ in range(_RETRIES - 1)):
            self._best = replace(first, flaky=True)

    def _fails(self, seen: Failure, script: Script) -> Script | None:
        hangs = seen.cause.check == HANG  # the full wait was spent on the first sighting
        shown = self._player.show(script, seen.cause, self._known, impatient=hangs)
        if shown is None:
            return None
        script, sighting, outcome = shown
        if hangs:
            violation = replace(sighting.violation, saw=seen.sighting.violation.saw)
            sighting = replace(sighting, violation=violation)
        self._best = Failure(seen.tool, script, sighting, outcome.stderr, outcome.site)
        return script


def _as_warning(failure: Failure) -> Failure:
    violation = failure.sighting.violation
    violation = replace(violation, check=replace(violation.check, level="should"))
    return replace(failure, sighting=replace(failure.sighting, violation=violation))
