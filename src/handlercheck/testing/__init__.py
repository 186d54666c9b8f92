"""The contracts, and a snapshot of behaviour, for a team's own pytest suite. docs/ci.md shows how."""

import shlex
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

__all__ = ["contracts", "what_the_model_sees"]

Argument = str | PathLike[str]


@dataclass(frozen=True)
class Contracts:
    """Without `arguments`, the subject is the one on pytest's command line."""

    arguments: tuple[str, ...] | None = None


def contracts(*arguments: Argument) -> Contracts:
    """A test for each case, once a test module gives it a name. It takes the arguments of `handlercheck run`.

    Paths start at pytest's root folder.
    """
    return Contracts(_words(arguments))


def what_the_model_sees(*arguments: Argument) -> dict[str, Any]:
    """The subject's replies to a fixed set of calls, normalised, to compare with a syrupy snapshot."""
    from handlercheck.testing.drift import replies
    from handlercheck.testing.options import parse

    asked = parse(_words(arguments))
    return replies(asked.subject.setup(), asked.choice.selection())


def _words(arguments: tuple[Argument, ...]) -> tuple[str, ...]:
    """A lone string is a whole command line."""
    if len(arguments) == 1 and isinstance(arguments[0], str):
        return tuple(shlex.split(arguments[0]))
    return tuple(fspath(argument) for argument in arguments)
