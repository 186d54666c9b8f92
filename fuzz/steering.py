"""Keeps a campaign from spending its time on failures that it already has."""

from collections import Counter
from collections.abc import Iterable

from .dice import Dice
from .script import Step

Tags = tuple[str, ...]

# What a known failure costs, in calls that could have been made instead.
NOTED = 1
SPOILT_WORLD = 30
LOST_SUBJECT = 20_000


class Steering:
    """A kind of step is drawn less, the more its known failures cost per try. None is ruled out for good."""

    def __init__(self) -> None:
        self._tries = Counter[Tags]()
        self._costs = Counter[Tags]()
        self._tag_costs = Counter[str]()
        self._tag_shares: dict[str, float] = {}

    def tried(self, steps: Iterable[Step]) -> None:
        self._tries.update(step.tags for step in steps)

    def charge(self, step: Step, cost: int) -> None:
        self._costs[step.tags] += cost
        if cost < LOST_SUBJECT:
            return
        # A restart is too dear to pay again for each command and spelling, so the rarest tag takes the blame.
        tries = Counter[str]()
        for tags, count in self._tries.items():
            tries.update(dict.fromkeys(tags, count))
        self._tag_costs[min(filter(None, step.tags), key=tries.__getitem__)] += cost
        self._tag_shares = {tag: _share(tries[tag], spent) for tag, spent in self._tag_costs.items()}

    def allows(self, step: Step, dice: Dice) -> bool:
        cost = self._costs.get(step.tags)
        if cost and not dice.chance(_share(self._tries[step.tags], cost)):
            return False
        return not self._tag_shares or all(dice.chance(self._tag_shares.get(tag, 1)) for tag in step.tags)


def _share(tries: int, cost: int) -> float:
    return (tries + 1) / (tries + 1 + cost)
