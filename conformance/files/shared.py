"""What the file scenarios have in common."""

import contextlib
from collections.abc import Callable, Iterator
from typing import cast

from handlercheck.family import Family
from handlercheck.files.family import Files
from handlercheck.files.traits import Traits
from handlercheck.trial import Trial

FILES = ["memory", "editor"]


def traits(family: Family) -> Traits:
    return cast(Files, family).traits


def on_disk(family: Family) -> bool:
    return not traits(family).opaque


def opaque(family: Family) -> bool:
    return traits(family).opaque


def offering(*commands: str, where: Callable[[Family], bool] = lambda family: True) -> Callable[[Family], bool]:
    return lambda family: set(commands) <= set(traits(family).allowed) and where(family)


def require_host(trial: Trial) -> None:
    if traits(trial.family).attached:
        trial.gap("this case cannot be set up through an attached shell", "should")


@contextlib.contextmanager
def any_reply(trial: Trial) -> Iterator[None]:
    """In a race, only effects count: nobody promised how the loser is answered."""
    known = len(trial.sightings)
    yield
    del trial.sightings[known:]
