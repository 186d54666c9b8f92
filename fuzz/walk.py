"""One script in one world: hears each reply, and says when there is no point in going on."""

import dataclasses
import itertools
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from handlercheck.checks import Violation
from handlercheck.reply import Reply
from handlercheck.trial import Trial

from .guide import Guide
from .script import Script, Step

# A fault under these spoils a reply, not the world.
_ABOUT_REPLIES = ("result", "output", "evidence")
_LOOKAHEAD = 16  # more than a batch


class Cause(NamedTuple):
    """Failures with the same cause are one finding. The level keeps a warning from hiding a graver sighting."""

    check: str
    cause: str
    level: str

    @classmethod
    def of(cls, violation: Violation) -> "Cause":
        return cls(violation.check.id, violation.cause, violation.check.level)

    def explains(self, other: "Cause") -> bool:
        """A cause that joins several with "+" is explained by any part of it."""
        is_same_check = (self.check, self.level) == (other.check, other.level)
        return is_same_check and set(self.cause.split("+")) <= set(other.cause.split("+"))


class Known:
    """The causes that a campaign has."""

    def __init__(self) -> None:
        self._causes: set[Cause] = set()

    def add(self, cause: Cause) -> None:
        self._causes.add(cause)

    def __contains__(self, cause: Cause) -> bool:
        return cause in self._causes or any(each.explains(cause) for each in self._causes)


class Walk:
    """`script` grows as the walk nears its end, for as long as `steps` lasts."""

    trial: Trial

    def __init__(
        self, given: Mapping[str, Any], steps: Iterable[Step], known: Known, deadline: float, guide: Guide | None = None
    ) -> None:
        self._unread = iter(steps)
        self._steps = list(itertools.islice(self._unread, 2 * _LOOKAHEAD))
        self._rows = _Watched()
        self.script = Script(given, self._steps)
        self.traced = False
        self.reached_new_code = False
        self.batched = False  # several calls were observed as one, so what was flagged is only a suspicion
        self.in_doubt = False  # a batch changed something, and it is not clear which of its calls did
        self.sent = 0  # steps that went out in batches
        self.done = 0  # steps that were judged
        self.blamed: list[int] = []  # the step of each sighting
        self.refused: set[int] = set()
        self.novel: list[int] = []
        self._known = known
        self._deadline = deadline
        self._guide = guide

    def enter(self, trial: Trial) -> None:
        self.trial, self.done, self.sent, self.blamed = trial, 0, 0, []
        self._rows = _Watched(step.row for step in self._steps)
        self._rows.walk = self
        trial.case = dataclasses.replace(trial.case, steps=self._rows)

    def heard(self, reply: Reply | None) -> bool:
        """The next step has been judged. Whether to send another."""
        index = self.done
        self.done += 1
        if index + _LOOKAHEAD == len(self._steps):
            self._steps += (more := list(itertools.islice(self._unread, _LOOKAHEAD)))
            self._rows += (step.row for step in more)
        if self._guide:
            if reply and reply.is_error:
                self.refused.add(index)
            is_new = reply is not None and self._guide.is_new_outcome(self.script.steps[index], reply)
            if self.traced and self._guide.reached_new_code(self._steps[index], self.trial):
                is_new = self.reached_new_code = True
            if is_new:
                self.novel.append(index)
        if len(self.trial.sightings) > len(self.blamed):
            fresh = [sighting.violation for sighting in self.trial.sightings[len(self.blamed) :]]
            self.blamed += [index] * len(fresh)
            if not all(Cause.of(each) in self._known and is_harmless(each) for each in fresh):
                return False
        return time.monotonic() < self._deadline

    def step_of(self, sighting: int) -> int:
        """What was flagged after the last reply belongs to the step that was under way."""
        if sighting < len(self.blamed):
            return self.blamed[sighting]
        return min(max(self.done, self.sent - 1), len(self.script.steps) - 1)


def is_harmless(violation: Violation) -> bool:
    return violation.check.level == "should" or violation.check.contract in _ABOUT_REPLIES


class _Watched(list[Mapping[str, Any]]):
    """A case's steps. `Family.play` asks for the next one when it has judged the last, and may start over."""

    walk: Walk

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        walk = self.walk
        walk.done, walk.blamed = 0, [0] * len(walk.trial.sightings)
        for row in super().__iter__():
            yield row
            if not walk.heard(walk.trial.last_reply):
                return
