"""What a call asks for, by the documentation and the plan: an act, a refusal, or something that they leave open."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from handlercheck.checks import Check, Level, Violation
from handlercheck.computer.events import BUTTONS, Point
from handlercheck.computer.space import Space
from handlercheck.spec import Tool

Call = Mapping[str, Any]

CLICKS = {
    **{f"{name}_click": (button, 1) for name, button in BUTTONS.items()},
    "double_click": (BUTTONS["left"], 2),
    "triple_click": (BUTTONS["left"], 3),
}
DRAG = "left_click_drag"
KEYBOARD = ("type", "key", "hold_key")
OLDEST = "computer_20241022"
SURE_DURATION_S = 1  # a handler may have any cap, so only this much is sure to be taken in full


@dataclass(frozen=True)
class Rules:
    """`withheld` says of each action that is not on offer why not. `unsure` ones may be on or off."""

    tool: Tool
    space: Space
    withheld: Mapping[str, str]
    unsure: frozenset[str] = frozenset()
    max_duration_s: float | None = None


@dataclass(frozen=True)
class Act:
    """A valid call. `needed` is the level of a finding if it is refused; None if it may be."""

    action: str
    needed: Level | None = "must"
    at: Point | None = None  # None: wherever the pointer is
    start: Point | None = None
    region: tuple[int, int, int, int] | None = None
    keys: tuple[str, ...] = ()  # the chord to press, or the modifiers to hold
    text: str = ""
    button: int = 0
    count: int = 1
    seconds: float = 0
    cause: str = ""  # what sets it apart from the action's plainest form

    def eased(self, needed: Level | None, cause: str = "") -> "Act":
        return replace(self, needed=needed and self.needed and max(needed, self.needed), cause=cause or self.cause)


@dataclass
class Refusal(Exception):
    """The call must end in an error, with no input event."""

    check: Check
    why: str
    cause: str = ""
    level: Level = "must"
    may_ignore: bool = False  # a success that does nothing is then only worth advice
    named: Point | None = None  # the point that lies outside

    def broken(self, saw: str, acted: bool, picture: bytes | None = None) -> Violation:
        check = replace(self.check, level="should" if self.may_ignore and not acted else self.level)
        return check.broken(f"an error and no input event: {self.why}", saw, self.cause, picture)


class Open(Exception):
    """The documentation does not say what the call does. It must still leave nothing held."""

    pinned: Check | None = None  # broken if the pointer moves
