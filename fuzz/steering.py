"""Keeps a campaign from spending its time on failures that it already has."""

from collections import Counter
from collections.abc import Collection, Iterable

from .dice import Dice
from .script import Step

Tags = tuple[str, ...]

# What a known failure costs, in calls that could have been made instead.
NOTED = 1
SPOILT_WORLD = 30
LOST_SUBJECT = 20_000

_COMMON = 0.15
_LEFT_AFTER_A_LOSS = 0.03


class Steering:
    """A kind of step is drawn less, the more its known failures cost per try. None is ruled out for good."""

    def __init__(self, delegated: Collection[str]) -> None:
        self._delegated = delegated
        self._tries = Counter[Tags]()
        self._costs = Counter[Tags]()
        self._tag_shares: dict[str, float] = {}

    def tried(self, steps: Iterable[Step]) -> None:
        self._tries.update(step.kind for step in steps)

    def charge(self, step: Step, cost: int) -> None:
        self._costs[step.kind] += cost
        if cost < LOST_SUBJECT:
            return
        # A restart is too dear to pay again for each command, so an uncommon target or the rarest tag takes the blame.
        tries = Counter[str]()
        for tags, count in self._tries.items():
            tries.update(dict.fromkeys(tags, count))
        is_uncommon = step.kind[1] and tries[step.kind[1]] < _COMMON * self._tries.total()
        tag = step.kind[1] if is_uncommon else min(filter(None, step.kind), key=tries.__getitem__)
        self._tag_shares[tag] = self._tag_shares.get(tag, 1) * _LEFT_AFTER_A_LOSS

    def allows(self, step: Step, dice: Dice) -> bool:
        if step.aim in self._delegated:
            return False
        cost = self._costs and self._costs.get(step.kind)
        if cost and not dice.chance(_share(self._tries[step.kind], cost)):
            return False
        return not self._tag_shares or all(dice.chance(self._tag_shares.get(tag, 1)) for tag in step.kind)


def _share(tries: int, cost: int) -> float:
    return (tries + 1) / (tries + 1 + cost)
