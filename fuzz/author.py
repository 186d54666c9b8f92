"""Writes the next script: a new one, or a mutation of one that did something new."""

from .dice import Dice
from .grammar import Draft, Grammar
from .script import Script, Step
from .steering import Steering

_MAX_REDRAWS = 12


class Author:
    def __init__(self, grammar: Grammar, dice: Dice) -> None:
        self.grammar = grammar
        self.dice = dice
        self.steering = Steering()

    def fresh(self, length: int) -> Script:
        draft = self.grammar.begin(self.dice)
        return Script(draft.given, self._grow(draft, [], length))

    def mutate(self, parent: Script, length: int) -> Script:
        """Reach the parent's state, then go on with variations of its last step and new ones."""
        dice = self.dice
        draft = self.grammar.begin(dice, parent.given)
        *earlier, last = parent.steps
        steps = [step for step in earlier if not dice.chance(0.05)]
        for step in steps:
            draft.follow(step)
        for _ in range(1 + length // 3):
            varied = draft.vary(last)
            if self.steering.allows(varied, dice):
                draft.follow(varied)
                steps.append(varied)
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
