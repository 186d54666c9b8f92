"""Makes a failing script small. Each try costs a world, so the boldest cuts come first."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from .grammar import Grammar
from .script import Script

Item = TypeVar("Item")
Cuttable = TypeVar("Cuttable", str, list)  # type: ignore[type-arg]

_MAX_TRIES = 400


def shrink(
    script: Script, grammar: Grammar, fails: Callable[[Script], Script | None], go_on: Callable[[], bool]
) -> Script:
    """`fails` gives the part of a script that still shows the failure, or None."""
    tried: set[int] = set()

    def improve(candidates: Iterator[Script]) -> Script | None:
        for candidate in candidates:
            if len(tried) >= _MAX_TRIES or not go_on():
                return None
            if (mark := hash(repr(candidate))) not in tried:
                tried.add(mark)
                if grammar.admits(candidate) and (smaller := fails(candidate)):
                    return smaller
        return None

    before = None
    while before is not script and go_on():
        before = script
        for candidates in (_fewer_steps, _less_given, grammar.simpler):
            while smaller := improve(candidates(script)):
                script = smaller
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


def _fewer_steps(script: Script) -> Iterator[Script]:
    *earlier, last = script.steps
    return (Script(script.given, [*kept, last]) for kept in cuts(earlier))


def _less_given(script: Script) -> Iterator[Script]:
    return (Script(dict(kept), script.steps) for kept in cuts(list(script.given.items())))
