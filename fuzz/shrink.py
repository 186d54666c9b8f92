"""Makes a failing script small. Each try costs a world, so the boldest cuts come first."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from .grammar import Grammar
from .script import Script, Step

Item = TypeVar("Item")
Cuttable = TypeVar("Cuttable", str, list[Any])

_MAX_TRIES = 500
_FEW_STEPS = 8


class Shrinker:
    """`fails` gives the part of a script that still shows the failure, or None."""

    def __init__(self, grammar: Grammar, fails: Callable[[Script], Script | None], go_on: Callable[[], bool]) -> None:
        self._grammar = grammar
        self._fails = fails
        self._has_time = go_on
        self._tried: set[int] = set()

    def shrink(self, script: Script) -> Script:
        before = None
        while before is not script and self._goes_on():
            before = script
            script = self._without_steps(self._improved(script, _without_kinds))
            for candidates in (_without_pairs, _less_given, self._grammar.simpler):
                script = self._improved(script, candidates)
        return script

    def _goes_on(self) -> bool:
        return len(self._tried) < _MAX_TRIES and self._has_time()

    def _try(self, candidate: Script) -> Script | None:
        if (mark := hash(repr(candidate))) in self._tried:
            return None
        self._tried.add(mark)
        return self._fails(candidate) if self._grammar.admits(candidate) else None

    def _improved(self, script: Script, candidates: Callable[[Script], Iterator[Script]]) -> Script:
        remaining = candidates(script)
        while self._goes_on() and (candidate := next(remaining, None)):
            if smaller := self._try(candidate):
                script, remaining = smaller, candidates(smaller)
        return script

    def _without_steps(self, script: Script) -> Script:
        """Drop ever shorter runs of steps. A success does not start the search over, since scripts may be long."""
        size = len(script.steps) // 2
        while size:
            start = 0
            while start < len(script.steps) - 1 and self._goes_on():
                *earlier, last = script.steps
                if smaller := self._try(Script(script.given, [*earlier[:start], *earlier[start + size :], last])):
                    script = smaller
                else:
                    start += size
            size //= 2
        return script


def cuts(whole: Cuttable, finest: int = 1) -> Iterator[Cuttable]:
    """`whole` without everything, without a half, without a quarter, and so on."""
    size = len(whole)
    while size:
        for start in range(0, len(whole), size):
            yield whole[:start] + whole[start + size :]
        size = (size + 1) // 2 if size > finest else 0


def replaced(items: Sequence[Item], index: int, item: Item) -> list[Item]:
    return [*items[:index], item, *items[index + 1 :]]


def _without_kinds(script: Script) -> Iterator[Script]:
    """Only the last step; only those that share a value with it; all but one operation's, or one target's."""
    *earlier, last = script.steps
    mentioned = _values(last)
    options = [[], [step for step in earlier if not mentioned.isdisjoint(_values(step))]]
    for place in range(2):
        kinds = dict.fromkeys(step.tags[place] for step in earlier)
        options += ([step for step in earlier if step.tags[place] != kind] for kind in kinds)
    return (Script(script.given, [*kept, last]) for kept in options if len(kept) < len(earlier))


def _without_pairs(script: Script) -> Iterator[Script]:
    """Two steps may undo each other."""
    if len(script.steps) <= _FEW_STEPS:
        for pair in itertools.combinations(range(len(script.steps) - 1), 2):
            yield Script(script.given, [step for index, step in enumerate(script.steps) if index not in pair])


def _values(step: Step) -> set[str]:
    call = step.row["input"]
    return (
        {each for each in call.values() if isinstance(each, str)} - {step.tags[0]} if isinstance(call, dict) else set()
    )


def _less_given(script: Script) -> Iterator[Script]:
    return (Script(dict(kept), script.steps) for kept in cuts(list(script.given.items())))
