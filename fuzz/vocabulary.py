"""Constants that a handler's own code tests its input against. A fault that needs a particular value names it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .script import Step

_MAX_HINTS = 300
_FIRST_TRIES = 2
_MAX_NUMBER = 200_000
# Nothing that a shell would run or a path could start with, and no sentences.
_HARMLESS = re.compile(r"(?!/)[^\s`;|&$\ud800-\udfff]*\s?[^\s`;|&$\ud800-\udfff]*\s?")


class Hint(NamedTuple):
    """The constants of one function. They are tried together, since a fault may need several at once."""

    words: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    operation: str = ""  # during which the function first ran

    def __bool__(self) -> bool:
        return bool(self.words or self.numbers)

    @classmethod
    def of(cls, constants: Iterable[object], operation: str = "") -> "Hint":
        unique = list(dict.fromkeys(constants))
        words = (each for each in unique if isinstance(each, str) and each.strip() and "{{" not in each)
        numbers = (each for each in unique if isinstance(each, int) and 2 < each <= _MAX_NUMBER)
        return cls(tuple(filter(_HARMLESS.fullmatch, words)), tuple(numbers), operation)


NO_HINT = Hint()


class Vocabulary:
    def __init__(self) -> None:
        self.hints: list[Hint] = []
        self.untried: list[Hint] = []

    def learn(self, constants: Iterable[object], step: Step) -> None:
        fields = list(step.row["input"]) if isinstance(step.row["input"], dict) else []
        hint = Hint.of((each for each in constants if each not in fields), step.tags[0])
        if hint and len(self.hints) < _MAX_HINTS and all(hint[:2] != each[:2] for each in self.hints):
            self.hints.append(hint)
            self.untried += [hint] * _FIRST_TRIES
