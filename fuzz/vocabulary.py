"""Constants met in a handler's own code. A fault that needs a particular value usually names it."""

import re
from collections.abc import Iterable
from typing import Any

_MAX_ENTRIES = 400
_MAX_NUMBER = 200_000
# Nothing that a shell would run or a path could start with, and no sentences.
_HARMLESS = re.compile(r"(?!/)[^\s`;|&$\ud800-\udfff]*\s?[^\s`;|&$\ud800-\udfff]*\s?")


class Vocabulary:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.numbers: list[int] = []

    def learn(self, constants: Iterable[object]) -> None:
        for each in constants:
            if type(each) is int and 2 < each <= _MAX_NUMBER:
                _add(self.numbers, each)
            elif type(each) is str and each.strip() and _HARMLESS.fullmatch(each) and "{{" not in each:
                _add(self.words, each)


def _add(entries: list[Any], entry: Any) -> None:
    if entry not in entries and len(entries) < _MAX_ENTRIES:
        entries.append(entry)
