"""Options that several commands share, gathered into one value."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

Command = Callable[..., Any]


def option_group(
    name: str, holder: Any, options: Sequence[Callable[[Command], Command]]
) -> Callable[[Command], Command]:
    """A decorator that adds `options`, and passes them to the command as `name`, in the dataclass `holder`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**arguments: Any) -> Any:
            named = {field.name: arguments.pop(field.name) for field in fields(holder)}
            return command(**{name: holder(**named)}, **arguments)

        decorated: Command = gathered
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate
