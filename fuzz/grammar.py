"""What the campaign needs from each family of tools."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from handlercheck.family import PACKAGES, Family
from handlercheck.spec import CONTRACTS

from .dice import Dice
from .script import Script, Step
from .vocabulary import NO_HINT, Hint

if TYPE_CHECKING:
    from .walk import Walk

_MAX_DONORS = 12


class Draft(ABC):
    """A script being written, with a guess at the state that its steps leave. Only the oracle judges."""

    dice: Dice
    given: Mapping[str, Any]

    @abstractmethod
    def draw(self) -> Step:
        """A step that suits the state."""

    @abstractmethod
    def follow(self, step: Step) -> None:
        """Move the state on. The step may come from another script."""

    def vary(self, step: Step) -> Step:
        """The step, with a field or two from a new step of the same operation."""
        for _ in range(_MAX_DONORS):
            if (donor := self.draw()).tags[0] == step.tags[0] and donor.row["input"]:
                fields = self.dice.some(list(donor.row["input"].items()), 0.3)
                return step.with_fields(**dict(fields))._replace(tags=(*step.tags[:2], *donor.tags[1:]))
        return step


class Grammar(ABC):
    longest = 8  # steps in a script, once the handler has proved quick

    def __init__(self, family: Family) -> None:
        self.family = family
        self.delegated = {each for each in CONTRACTS if family.plan.delegation(family.tool.family, each)}

    @abstractmethod
    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None, hint: Hint = NO_HINT) -> Draft:
        """Start a script in `given`, or in a new world."""

    @abstractmethod
    def admits(self, script: Script) -> bool:
        """Whether a shrunk or stored script is inert, and one that the oracle can judge. Drawn ones always are."""

    def openers(self) -> Iterable[Script]:
        """Scripts for what the control showed."""
        return ()

    def simpler(self, script: Script) -> Iterator[Script]:
        """Smaller scripts, boldest first. The shrinker itself removes steps and entries of `given`."""
        return iter(())

    def hurry(self, walk: "Walk") -> None:
        """Play a script as fast as the family can. What this flags is confirmed by `Family.play`."""
        self.family.play(walk.trial)


def grammar_for(family: Family) -> Grammar:
    """Each family has a module here, named like its package, with a class `GRAMMAR`."""
    grammar: Grammar = importlib.import_module(f".{PACKAGES[family.tool.family]}", __package__).GRAMMAR(family)
    return grammar
