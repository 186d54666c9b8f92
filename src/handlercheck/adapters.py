"""The `adapter` decorator. Standard library only, Python 3.10 and later."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

MARK = "__handlercheck_adapters__"

Opener = TypeVar("Opener", bound=Callable[..., Any])


@dataclass(frozen=True)
class Adapter:
    """How to open one tool's handler, and how to call it."""

    tool: str
    opener: Callable[..., Any]
    errors: tuple[type[BaseException], ...] = (Exception,)
    takes: str = "input"
    paths: str = "host"
    storage: str = "disk"


def adapter(
    tool: str,
    *,
    errors: type[BaseException] | tuple[type[BaseException], ...] = (Exception,),
    takes: Literal["input", "tool_use"] = "input",
    paths: str = "host",
    storage: Literal["disk", "opaque"] = "disk",
) -> Callable[[Opener], Opener]:
    """Mark a generator as the adapter for `tool`. It gets a world, yields a callable, then cleans up.

    Stack the decorator to offer one generator for several versions of a tool.
    """
    if not isinstance(tool, str):
        raise TypeError('@adapter needs the type of the tool, as in @adapter("memory_20250818")')
    expected = errors if isinstance(errors, tuple) else (errors,)
    if not all(isinstance(error, type) and issubclass(error, BaseException) for error in expected):
        raise TypeError(f"errors= takes a tuple of exception classes, not {errors!r}")

    def mark(opener: Opener) -> Opener:
        if not (inspect.isgeneratorfunction(opener) or inspect.isasyncgenfunction(opener)):
            raise TypeError(f"the adapter {opener.__name__}() must `yield` the handler's callable, not return it")
        setattr(opener, MARK, (Adapter(tool, opener, expected, takes, paths, storage), *getattr(opener, MARK, ())))
        return opener

    return mark
