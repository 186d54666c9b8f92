"""Fuzzes one tool, a script at a time."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable

from handlercheck.errors import Unusable
from handlercheck.gate import Gate
from handlercheck.trial import Outcome

from . import steering
from .author import Author, Writing
from .corpus import MAX_ENTRIES, Corpus
from .dice import Dice
from .grammar import Grammar
from .guide import Guide
from .player import Player
from .script import Script, Step
from .triage import Failure, Triage
from .walk import Cause, Known, Walk, is_harmless

_SHORT_STEPS = 16
_CALLS_TO_EARN_A_STEP = 6
_SLOW_WORLD_SECONDS = 1.0
_MAX_KEPT_STEPS = 30
_MUTATED_SHARE = 0.25
_HINTED_SHARE = 0.25
_HINTED_STEPS = 48
_CALLS_BEFORE_HINTS = 1500
# Tracing makes a Python handler several times slower, so it is rationed, the more so the less it has found of late.
_MIN_CALLS_UNTRACED = 30
_MAX_CALLS_UNTRACED = 2000
_SHRINK_SECONDS = (1.0, 30.0)
_MAX_FALSE_LEADS = 3


class Explorer:
    def __init__(
        self, gate: Gate, grammar: Grammar, dice: Dice, corpus: Corpus, report: Callable[[Failure], None]
    ) -> None:
        self.tool = grammar.family.tool
        self.player = Player(gate, grammar)
        self.guide: Guide | None = Guide()
        self.pool: list[Script] = []
        self.waiting = deque(grammar.openers())  # scripts that go ahead of any new one
        self.observed = Counter[str]()  # judged steps, by the contract that they aim at
        self.gap = ""
        self.losses = 0  # restarts of the subject, apart from those for shrinking
        self.seconds = 0.0
        self._grammar = grammar
        self._dice = dice
        self._corpus = corpus
        self._stored: deque[Script] = deque()
        self._author = Author(grammar, dice)
        self._known = Known()
        self._false_leads = Counter[Cause]()
        self.triage = Triage(self.player, self._known, report)
        self._can_trace = "python" in grammar.family.offer.can
        self._quickest = math.inf
        self._trace_at = 0
        self._untraced = _MIN_CALLS_UNTRACED

    def recall(self) -> None:
        """Failures of earlier campaigns go first, so that each cause keeps its case and its file."""
        for case in self._corpus.failures(self.tool):
            steps = [Step(row, case.contract, ("saved", case.id)) for row in case.steps]
            self.waiting += self._vetted([Script(case.given, steps)])
        self._stored += self._vetted(self._corpus.entries(self.tool))

    def seed(self, examples: int) -> None:
        from .machine import seed_scripts

        self.waiting += seed_scripts(self._grammar, examples, self._dice.below(2**32), self._corpus.cache)

    def advance(self, deadline: float) -> None:
        began = time.monotonic()
        if self.waiting:
            script = self.waiting.popleft()
            self._run((script.given, iter(script.steps)), deadline, traced=False, hurried=False)
        elif self._stored and self.player.cases % 2:
            script = self._stored.popleft()
            self._run(
                (script.given, iter(script.steps)), deadline, traced=self._can_trace, hurried=False, is_stored=True
            )
        else:
            traced = self._can_trace and self.guide is not None and self.player.calls >= self._trace_at
            self._run(self._write(short=traced), deadline, traced)
        self.seconds += time.monotonic() - began

    def _vetted(self, scripts: Iterable[Script]) -> Iterable[Script]:
        for script in scripts:
            try:
                self._grammar.family.validate(script.case(self.tool))
            except Unusable:
                continue
            if self._grammar.admits(script) and self._grammar.delegated.isdisjoint(step.aim for step in script.steps):
                yield script

    def _write(self, short: bool) -> Writing:
        """Scripts start short, which suits a slow handler and shallow faults, and grow with the calls made."""
        dice = self._dice
        earned = _SHORT_STEPS + (0 if short else self.player.calls // _CALLS_TO_EARN_A_STEP)
        is_slow_to_open = _SLOW_WORLD_SECONDS < self._quickest < math.inf
        longest = self._grammar.longest if is_slow_to_open else min(earned, self._grammar.longest)
        length = longest - dice.below(longest // 2)
        if self.guide and not short and self.player.calls >= _CALLS_BEFORE_HINTS:
            hints, untried = self.guide.vocabulary.hints, self.guide.vocabulary.untried
            if hints and dice.chance(0.6 if untried else _HINTED_SHARE):
                return self._author.fresh(min(length, _HINTED_STEPS), untried.pop(0) if untried else dice.pick(hints))
        if self.pool and dice.chance(0.5 if short else _MUTATED_SHARE):
            # Later entries took longer to find, so they lie deeper.
            parent = self.pool[max(dice.below(len(self.pool)), dice.below(len(self.pool)))]
            return self._author.mutate(parent, min(length, 4 * _SHORT_STEPS))
        return self._author.fresh(length)

    def _run(
        self, writing: Writing, deadline: float, traced: bool, hurried: bool = True, is_stored: bool = False
    ) -> None:
        walk = Walk(*writing, self._known, deadline, self.guide)
        script, walk.traced = walk.script, traced
        outcome = self.player.play(walk, hurried) if script.steps else None
        if outcome is None:
            return
        self._author.steering.tried(script.steps[: walk.done + 1])
        self.observed.update(step.aim for step in script.steps[: walk.done])
        self.gap = outcome.gap or self.gap
        self._quickest = min(self._quickest, outcome.seconds)
        self.losses += bool(outcome.lost)
        if walk.in_doubt:
            self.waiting.append(script.up_to(walk.sent))
        if traced and not is_stored:
            pause = self._untraced // 2 if walk.reached_new_code else self._untraced * 3
            self._untraced = min(max(pause, _MIN_CALLS_UNTRACED), _MAX_CALLS_UNTRACED)
            self._trace_at = self.player.calls + self._untraced
        for index in walk.novel[-1:] if is_stored else walk.novel:
            self._keep(walk, index, is_stored)
        for number in range(len(outcome.sightings)):
            self._consider(walk, outcome, number, deadline)

    def _keep(self, walk: Walk, index: int, is_stored: bool) -> None:
        steps = walk.script.steps
        earlier = [step for place, step in enumerate(steps[:index]) if place not in walk.refused]
        if (
            len(earlier) < _MAX_KEPT_STEPS
            and len(self.pool) < MAX_ENTRIES
            and index not in walk.blamed
            and steps[index].tags[0] not in ("saved", "opener")
        ):
            self.pool.append(script := Script(walk.script.given, [*earlier, steps[index]]))
            # Until the stored entries have all run, what looks new may be among them.
            if not is_stored and not self._stored:
                self._corpus.add(self.tool, script)

    def _consider(self, walk: Walk, outcome: Outcome, number: int, deadline: float) -> None:
        violation = outcome.sightings[number].violation
        cause, step = Cause.of(violation), walk.script.steps[walk.step_of(number)]
        if cause not in self._known and (not walk.batched or self._is_worth_a_look(cause)):
            least, most = _SHRINK_SECONDS
            seconds = min(max((deadline - time.monotonic()) / 5, least), most)
            failure = self.triage.examine(walk, outcome, number, 0 if step.tags[0] == "saved" else seconds)
            if failure is None:
                # Something happened in the batch, though not this. One call at a time will tell what.
                self.waiting.append(walk.script.up_to(walk.sent))
                return
            step = failure.script.steps[-1]
            self._known.add(failure.cause)
        elif outcome.lost and walk.sent - walk.done > 1:
            return  # any call of the batch may be to blame
        lost = outcome.lost and violation.check.id.startswith("subject.")
        cost = steering.LOST_SUBJECT if lost else steering.NOTED if is_harmless(violation) else steering.SPOILT_WORLD
        self._author.steering.charge(step, cost)

    def _is_worth_a_look(self, cause: Cause) -> bool:
        """Batching may raise the same false lead again and again. It is followed ever more rarely."""
        count = self._false_leads[cause] = self._false_leads[cause] + 1
        return count <= _MAX_FALSE_LEADS or count & (count - 1) == 0
