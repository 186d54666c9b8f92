"""What the campaign needs from each family of tools."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from handlercheck.family import PACKAGES, Family

from .dice import Dice
from .script import Script, Step
from .vocabulary import Vocabulary

if TYPE_CHECKING:
    from .walk import Walk


class Draft(ABC):
    """A script being written, with a guess at the state that its steps leave. Only the oracle judges."""

    given: Mapping[str, Any]

    @abstractmethod
    def draw(self) -> Step:
        """A step that suits the state."""

    @abstractmethod
    def follow(self, step: Step) -> None:
        """Move the state on. The step may come from another script."""


class Grammar(ABC):
    longest = 8  # steps in a script, once the handler has proved quick

    def __init__(self, family: Family) -> None:
        self.family = family
        self.vocabulary = Vocabulary()

    @abstractmethod
    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None) -> Draft:
        """Start a script in `given`, or in a new world."""

    @abstractmethod
    def is_inert(self, script: Script) -> bool:
        """Generated scripts are inert by construction. Shrunk and stored ones are sent only if they pass this."""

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
