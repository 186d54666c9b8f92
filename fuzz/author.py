"""Writes the next script: a new one, or a mutation of one that did something new."""

from .dice import Dice
from .grammar import Draft, Grammar
from .script import Script, Step
from .steering import Steering

_MAX_REDRAWS = 12
_MAX_DONORS = 6


class Author:
    def __init__(self, grammar: Grammar, dice: Dice) -> None:
        self.grammar = grammar
        self.dice = dice
        self.steering = Steering()

    def fresh(self, length: int) -> Script:
        draft = self.grammar.begin(self.dice)
        return Script(draft.given, self._grow(draft, [], length))

    def mutate(self, parent: Script, other: Script, length: int) -> Script:
        """Reach the parent's state, then go on with variations of its last step, steps of `other`, and new ones."""
        dice = self.dice
        draft = self.grammar.begin(dice, parent.given)
        *earlier, last = parent.steps
        steps = [step for step in earlier if not dice.chance(0.05)]
        for step in steps:
            draft.follow(step)
        length += len(steps)
        while len(steps) < length:
            borrowed = dice.pick(other.steps) if dice.chance(0.1) else self._vary(last, draft)
            if self.steering.allows(borrowed, dice):
                draft.follow(borrowed)
                steps.append(borrowed)
            self._grow(draft, steps, len(steps) + 1 + dice.below(3))
        return Script(parent.given, steps)

    def _grow(self, draft: Draft, steps: list[Step], length: int) -> list[Step]:
        allows = self.steering.allows
        for _ in range(length - len(steps)):
            for _ in range(_MAX_REDRAWS):
                step = draft.draw()
                if allows(step, self.dice):
                    draft.follow(step)
                    steps.append(step)
                    break
        return steps

    def _vary(self, step: Step, draft: Draft) -> Step:
        """The step, with a field or two from a new step of the same operation."""
        for _ in range(_MAX_DONORS):
            donor = draft.draw()
            if donor.tags[0] == step.tags[0] and isinstance(donor.row["input"], dict):
                fields = list(donor.row["input"].items())
                if fields and isinstance(step.row["input"], dict) and self.steering.allows(donor, self.dice):
                    return step.with_fields(**dict(self.dice.some(fields, 0.3)))
        return step
