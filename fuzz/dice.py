"""The source of every choice that a grammar makes."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

Item = TypeVar("Item")

_ALPHABETS = (range(32, 127), range(1, 256), range(0x300, 0x700), range(0x2000, 0x2070), range(0x1F300, 0x1F650))


class Dice:
    """Seeded and quick. Hypothesis supplies another kind; for its sake, the simplest option always comes first."""

    def __init__(self, seed: int | str) -> None:
        self._random = Random(seed).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)

    def pick(self, options: Sequence[Item]) -> Item:
        return options[int(self._random() * len(options))]

    def chance(self, share: float) -> bool:
        return self._random() < share

    def characters(self) -> str:
        """A few characters that no list foresaw."""
        alphabet = self.pick(_ALPHABETS)
        return "".join(chr(self.pick(alphabet)) for _ in range(1 + self.below(6)))

    def some(self, options: Sequence[Item], share: float) -> list[Item]:
        """At least one. A script that leaves most features out goes deeper into the rest."""
        return [option for option in options if self.chance(share)] or [self.pick(options)]
