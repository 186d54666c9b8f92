"""Events that an adapter reports with `world.report`, for a back end that the suite cannot watch."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from handlercheck.computer import keys
from handlercheck.computer.events import BUTTONS, WHEEL, Event
from handlercheck.errors import Unusable
from handlercheck.problems import Strict, one_of, validate

_NEEDS = {
    "move": ("x", "y"),
    "press": (),
    "release": (),
    "click": (),
    "scroll": ("direction",),
    "keydown": ("key",),
    "keyup": ("key",),
    "text": ("text",),
    "navigate": ("url",),
}
_MAX_COUNT = 10_000


class Report(Strict):
    kind: Annotated[str, one_of("kind of event", _NEEDS)]
    # These take whatever a faulty handler hands its driver: a wrong value is a finding, not the adapter's mistake.
    x: Any = None
    y: Any = None
    count: Any = 1
    button: Literal["left", "middle", "right"] = "left"
    direction: Annotated[str, one_of("direction", WHEEL)] | None = None
    key: Any = None
    text: Any = None
    url: str | None = None


def events_of(reports: Iterable[Any]) -> Iterator[Event]:
    for given in reports:
        report = validate(Report, given, "world.report")
        if missing := [name for name in _NEEDS[report.kind] if name not in given]:
            raise Unusable(f"world.report({report.kind!r}, ...) lacks {' and '.join(missing)}")
        if "x" in given or "y" in given:
            yield Event("move", (_whole(report.x), _whole(report.y)))
        yield from _events(report)


def _events(report: Report) -> Iterator[Event]:
    button = WHEEL[report.direction] if report.direction else BUTTONS[report.button]
    if report.kind in ("click", "scroll"):
        clicks = min(abs(_whole(report.count)), _MAX_COUNT)
        yield from (Event("press", button=button), Event("release", button=button)) * clicks
    elif report.kind in ("press", "release"):
        yield Event("press" if report.kind == "press" else "release", button=button)
    elif report.kind in ("keydown", "keyup"):
        key = keys.canonical(str(report.key))
        yield Event("keydown" if report.kind == "keydown" else "keyup", key=key, text=keys.text_of(key))
    elif report.kind == "text":
        for character in str(report.text):
            yield from (Event("keydown", key=character, text=character), Event("keyup", key=character))
    elif report.kind == "navigate":
        yield Event("navigate", text=report.url or "")


def _whole(value: Any) -> int:
    """What is no number counts as a place off the screen."""
    return round(value) if isinstance(value, int | float) and abs(value) < 2**64 else -1
