"""Writes the next script: a new one, or a mutation of one that did something new."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from .dice import Dice
from .grammar import Draft, Grammar
from .script import Script, Step
from .steering import Steering
from .vocabulary import NO_HINT, Hint

# A world, and steps that are drawn only as they are needed, since a script may end at any of them.
Writing = tuple[Mapping[str, Any], Iterator[Step]]

_BROAD_DRAWS = 2000
_CANDIDATES = 3
_MAX_REDRAWS = 12
_REPEATED_SHARE = 0.03


class Author:
    def __init__(self, grammar: Grammar, dice: Dice) -> None:
        self.grammar = grammar
        self.dice = dice
        self.steering = Steering(grammar.delegated)
        self._broad_draws = 0
        self._drawn_before = Counter[tuple[str, ...]]()

    def fresh(self, length: int, hint: Hint = NO_HINT) -> Writing:
        draft = self.grammar.begin(self.dice, hint=hint)
        return draft.given, self._drawn(draft, length)

    def mutate(self, parent: Script, length: int) -> Writing:
        """Reach the parent's state, then go on with variations of its last step among new ones."""
        draft = self.grammar.begin(self.dice, parent.given)
        return draft.given, self._varied(draft, parent, length)

    def _drawn(self, draft: Draft, length: int) -> Iterator[Step]:
        for _ in range(length):
            for _ in range(_MAX_REDRAWS):
                if self.steering.allows(step := self._draw(draft), self.dice):
                    draft.follow(step)
                    yield step
                    if self.dice.chance(_REPEATED_SHARE):
                        draft.follow(step)
                        yield step
                    break

    def _draw(self, draft: Draft) -> Step:
        """At first, the least tried of a few, so that each operation soon meets each kind of target."""
        if self._broad_draws >= _BROAD_DRAWS or self.dice.chance(0.5):
            return draft.draw()
        self._broad_draws += 1
        step = min((draft.draw() for _ in range(_CANDIDATES)), key=self._familiarity)
        self._drawn_before.update((step.tags[:2], step.kind))
        return step

    def _familiarity(self, step: Step) -> int:
        return self._drawn_before[step.tags[:2]] + _CANDIDATES**2 * self._drawn_before[step.kind]

    def _varied(self, draft: Draft, parent: Script, length: int) -> Iterator[Step]:
        *earlier, last = parent.steps
        for step in earlier:
            if not self.dice.chance(0.05):
                draft.follow(step)
                yield step
        for _ in range(1 + length // 3):
            if self.steering.allows(step := draft.vary(last), self.dice):
                draft.follow(step)
                yield step
            yield from self._drawn(draft, 1 + self.dice.below(3))
