"""YAML within limits, for `userfiles`."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from handlercheck.userfiles import MAX_DEPTH

MAX_VALUES = 500_000  # once aliases are expanded


@dataclass
class _Open:
    """A sequence or mapping whose end has not come yet."""

    anchor: str | None
    is_mapping: bool
    values_before: int
    children: int = 0
    keys: set[str] = field(default_factory=set)


def load(text: str) -> Any:
    """Parse one document. Raises ValueError, or RecursionError if it is nested too deeply."""
    try:
        _inspect(text)
        return yaml.load(text, yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise _at(error.problem_mark, " ".join(filter(None, (error.context, error.problem)))) from None
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    except (KeyError, AttributeError):  # how PyYAML fails on `!!bool maybe` and `!!timestamp soon`
        raise ValueError("a value does not fit its tag") from None


def _inspect(text: str) -> None:
    """Refuse from the event stream what the loader would crash on, blow up on or silently drop."""
    stack: list[_Open] = []
    sizes: dict[str | None, int] = {}
    values = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            sizes[closed.anchor] = values - closed.values_before
        elif isinstance(event, yaml.NodeEvent):
            if stack:
                _add_child(stack[-1], event)
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(_Open(event.anchor, isinstance(event, yaml.MappingStartEvent), values))
                if len(stack) > MAX_DEPTH:
                    raise RecursionError
            if isinstance(event, yaml.AliasEvent):
                if any(each.anchor == event.anchor for each in stack):
                    raise _at(event.start_mark, f"the alias *{event.anchor} contains itself")
                values += sizes.get(event.anchor, 1)
            else:
                values += 1
            if values > MAX_VALUES:
                raise _at(event.start_mark, f"more than {MAX_VALUES:,} values once aliases are expanded")


def _add_child(parent: _Open, event: yaml.NodeEvent) -> None:
    if parent.is_mapping and parent.children % 2 == 0 and isinstance(event, yaml.ScalarEvent):
        if event.value in parent.keys:
            raise _at(event.start_mark, f"the key {event.value!r} appears twice in one mapping")
        parent.keys.add(event.value)
    parent.children += 1


def _at(mark: Any, problem: str) -> ValueError:
    return ValueError(f"{problem} (at line {mark.line + 1}, column {mark.column + 1})")
