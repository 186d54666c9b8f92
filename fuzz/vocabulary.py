"""Constants met in a handler's own code. A fault that needs a particular value usually names it."""

import re
from collections.abc import Iterable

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
                if each not in self.numbers and len(self.numbers) < _MAX_ENTRIES:
                    self.numbers.append(each)
            elif type(each) is str and each.strip() and _HARMLESS.fullmatch(each) and "{{" not in each:
                if each not in self.words and len(self.words) < _MAX_ENTRIES:
                    self.words.append(each)
