"""A case: a row of a table, or a scenario that no table can hold."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from handlercheck.checks import Level
from handlercheck.spec import Tool

if TYPE_CHECKING:
    from handlercheck.family import Family
    from handlercheck.trial import Trial

_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


@dataclass(frozen=True)
class Case:
    """`row` is the id before expansion. A `should` case lowers what it finds under its own contract to `should`."""

    id: str
    row: str
    title: str
    contract: str
    tools: Sequence[str]  # families or tool types
    level: Level = "must"
    source: str = ""
    since: int = 1  # the suite revision that added it
    waits: bool = False  # it mostly sleeps, so it gets a sandbox of its own and runs beside the others
    terminal: bool = False  # the subject needs a terminal, which the case reaches as `trial.lane.terminal`
    given: Mapping[str, Any] = field(default_factory=dict)
    steps: Sequence[Mapping[str, Any]] = ()  # each has the tool's `input`; the family defines the other keys
    values: Mapping[str, Any] = field(default_factory=dict)  # for `{{name}}` in `given` and `steps`
    applies: Callable[["Family"], bool] = lambda family: True  # else it is left out: neither a pass nor a gap
    scenario: Callable[["Trial"], None] | None = None

    def is_for(self, tool: Tool) -> bool:
        return tool.family in self.tools or tool.type in self.tools

    def matches(self, patterns: Iterable[str]) -> bool:
        return id_matches(self.id, patterns)


def id_matches(name: str, patterns: Iterable[str]) -> bool:
    """A pattern is a glob, or the start of an id up to a slash."""
    return any(fnmatchcase(name, each) or f"{name}/".startswith(f"{each.rstrip('/')}/") for each in patterns)


def scenario(
    id: str,
    *,
    tools: Sequence[str],
    source: str,
    each: Mapping[str, Mapping[str, Any]] | None = None,
    **traits: Any,
) -> Callable[[Callable[..., None]], tuple[Case, ...]]:
    """Turn `function(trial)` into cases. Its docstring is their title, and `id` starts with their contract.

    `each` maps a suffix of the id to keyword arguments. `traits` are other fields of `Case`.
    """

    def expand(function: Callable[..., None]) -> tuple[Case, ...]:
        title = (function.__doc__ or "").strip().partition("\n")[0]
        variants = {f"{id}/{name}": arguments for name, arguments in each.items()} if each else {id: {}}
        facts = {"row": id, "title": title, "contract": id.partition("/")[0], "tools": tools, "source": source}
        return tuple(
            Case(id=name, scenario=functools.partial(function, **arguments), **facts | traits)  # type: ignore[arg-type]
            for name, arguments in variants.items()
        )

    return expand


def fill(template: Any, values: Mapping[str, Any]) -> Any:
    """Replace each known `{{name}}`, in keys too. A string that is one placeholder takes the value's own type."""
    if isinstance(template, str):
        return _fill_text(template, values) if "{{" in template else template
    if isinstance(template, dict):
        return {fill(key, values) if "{{" in key else key: fill(value, values) for key, value in template.items()}
    if isinstance(template, list | tuple):
        return [fill(value, values) for value in template]
    return template


def _fill_text(template: str, values: Mapping[str, Any]) -> Any:
    parts = _PLACEHOLDER.split(template)
    for place in range(1, len(parts), 2):
        name = parts[place]
        placeholder = "{{" + name + "}}"
        value = values.get(name, placeholder)
        if name in values and (type(value) is not str or "{{" in value):
            value = fill(value, {other: each for other, each in values.items() if other != name})
        if template == placeholder:
            return value
        parts[place] = str(value)
    return "".join(parts)
