"""Reads a call by the documentation and the plan."""

from dataclasses import replace
from typing import Any

from handlercheck.checks import Check, excerpt
from handlercheck.computer import checks, keys
from handlercheck.computer.events import BUTTONS, WHEEL, Point
from handlercheck.computer.intent import (
    CLICKS,
    DRAG,
    KEYBOARD,
    OLDEST,
    SURE_DURATION_S,
    Act,
    Call,
    Open,
    Refusal,
    Rules,
)
from handlercheck.spec import operations

MAX_REPEAT = 100
SURE_SCROLL = 20  # a handler may have any cap, so only this much is sure to be taken in full


def intent_of(call: Call, rules: Rules) -> Act | Refusal | Open:
    reader = _Reader(call, rules)
    try:
        return reader.act()
    except Refusal as refusal:
        return refusal
    except Open as open:
        open.pinned = reader.pinned()
        return open


class _Reader:
    def __init__(self, call: Call, rules: Rules) -> None:
        self.call, self.rules, self.space = call, rules, rules.space
        self.oldest = rules.tool.type == OLDEST
        self.optional = self.open = False

    def act(self) -> Act:
        action = self.call.get("action")
        if not isinstance(action, str) or action not in operations("computer"):
            raise Open  # the cases of `version` judge names that no version has
        if why := self.rules.withheld.get(action):
            raise Refusal(checks.NOT_ALLOWED, f"{action} is {why}", why)
        act = self._pointing(action) or self._other(action)
        if self.open:
            raise Open
        if self.optional or action in self.rules.unsure:
            return act.eased(None)
        # The documentation dates these to a later version, or leaves them out; the reference handler has them.
        disputed = self.oldest and action in (DRAG, *CLICKS) and action != "left_click"
        return act.eased("should") if disputed or (action == "cursor_position" and self.rules.tool.name) else act

    def pinned(self) -> Check | None:
        """An action that takes no point may ignore one, but not go to an invalid one, nor move unasked."""
        try:
            unasked = self._maybe("coordinate") is None and self.call.get("action") in KEYBOARD
        except Refusal:
            return checks.BAD_POINT
        return checks.INJECTED if unasked else None

    def _pointing(self, action: str) -> Act | None:
        if action == "mouse_move":
            return Act(action, at=self._point("coordinate"))
        if action == DRAG:
            end = self._point("coordinate")
            if self.oldest and "start_coordinate" in self.call:
                raise Open  # the field came with the next version
            start = self._point("start_coordinate") if self.rules.tool.is_toolset else self._maybe("start_coordinate")
            self.optional |= start is None and not self.oldest
            self.open |= "text" in self.call and not self.rules.tool.is_toolset
            return self._modified(Act(action, at=end, start=start, button=BUTTONS["left"]))
        if action in CLICKS:
            self.optional |= self.oldest and ("coordinate" in self.call or "text" in self.call)
            button, count = CLICKS[action]
            return self._modified(Act(action, at=self._maybe("coordinate"), button=button, count=count))
        if action == "scroll":
            at, direction = self._maybe("coordinate"), self._field("scroll_direction", str)
            if direction not in WHEEL:
                raise Refusal(checks.BAD_VALUE, f"scroll_direction is one of {', '.join(WHEEL)}", "direction")
            if (amount := self._field("scroll_amount", int)) < 0:
                raise Refusal(checks.BAD_VALUE, "scroll_amount is negative", "amount", may_ignore=True)
            self.optional |= amount == 0
            self.open |= amount > SURE_SCROLL
            return self._modified(Act(action, at=at, button=WHEEL[direction], count=amount))
        return None

    def _other(self, action: str) -> Act:
        self.open |= "coordinate" in self.call
        if action == "zoom":
            return Act(action, region=self._region())
        if action == "type":
            text = self._field("text", str)
            self.open |= not text.replace("\n", "").replace("\t", "").isprintable()
            self.optional |= not text
            act = Act(action, text=text)
            return act if text.isascii() and text.isprintable() else act.eased("should", "not plain ASCII")
        if action == "key":
            return self._chord(Act(action, count=self._repeat()))
        if action == "hold_key":
            return self._chord(Act(action, seconds=self._duration()))
        return Act(action, seconds=self._duration()) if action == "wait" else Act(action)

    # Fields

    def _field(self, name: str, *types: type) -> Any:
        value = self.call.get(name)
        if type(value) in types:
            return value
        # A default or a conversion is a guess at what was meant. Typing "None" or "[object Object]" is not even that.
        garbled = name == "text" and not isinstance(value, int | float)
        why = f"{name} must be {'text' if str in types else 'a number'}, and it is {_shown(self.call, name)}"
        raise Refusal(checks.MALFORMED, why, level="must" if garbled else "should", may_ignore=True)

    def _repeat(self) -> int:
        if self.call.get("repeat") is None:
            self.optional |= "repeat" in self.call
            return 1
        self.open |= not self.rules.tool.is_toolset
        if self.open:
            return 1
        if not 1 <= (repeat := self._field("repeat", int)) <= MAX_REPEAT:
            raise Refusal(checks.BAD_VALUE, f"repeat is from 1 to {MAX_REPEAT}", "repeat", "should")
        return int(repeat)

    def _duration(self) -> float:
        seconds, limit = self._field("duration", int, float), self.rules.max_duration_s or SURE_DURATION_S
        if seconds < 0:
            raise Refusal(checks.BAD_VALUE, "duration is negative", "duration", "should")
        self.optional |= not 0 < seconds <= limit or isinstance(seconds, float)
        return float(seconds if seconds <= limit else min(limit, SURE_DURATION_S))

    def _chord(self, act: Act) -> Act:
        text = self._field("text", str)
        names = text.split("+")
        chord = tuple(map(keys.canonical, names))
        if not all(name.replace("_", "").isalnum() and name.isascii() for name in names):
            raise Open  # a sequence of keys, or punctuation, which back ends spell in their own ways
        if not all(map(keys.is_known, chord)):
            if len(text) < keys.LONGEST_NAME:
                raise Open  # X has thousands of names
            raise Refusal(checks.BAD_VALUE, f"no key is named {excerpt(text, 80)!r}", "key", "should")
        self.open |= not keys.MODIFIERS.issuperset(chord[:-1]) or len(set(chord)) < len(chord)
        act = replace(act, keys=chord)
        if all(map(keys.is_documented, names)):
            return act
        in_other_case = self.rules.tool.is_toolset and all(keys.is_documented(name, any_case=True) for name in names)
        return act.eased("should" if in_other_case else None, "letter case")

    def _modified(self, act: Act) -> Act:
        if not self.call.get("text"):
            self.optional |= "text" in self.call
            return act if act.at else replace(act, cause="no coordinate")
        act = self._chord(act)
        self.open |= not keys.MODIFIERS.issuperset(act.keys)
        return replace(act, cause=act.cause or "modifiers")

    # Coordinates

    def _maybe(self, name: str) -> Point | None:
        if self.call.get(name) is None:
            self.optional |= name in self.call
            return None
        return self._point(name)

    def _point(self, name: str) -> Point:
        x, y = self._integers(name, 2)
        if not self.space.holds((x, y)):
            raise self._outside(name, x, y)
        self.open |= not self.space.shows((x, y))
        return x, y

    def _region(self) -> tuple[int, int, int, int]:
        x0, y0, x1, y1 = self._integers("region", 4)
        width, height = self.space.display
        if not (self.space.holds((x0, y0)) and 0 <= x1 <= width and 0 <= y1 <= height):
            raise self._outside("region", x0, y0)
        if x0 >= x1 or y0 >= y1:
            raise Refusal(checks.BAD_POINT, "the region is empty, or its corners are swapped", "region")
        self.optional |= x1 == width or y1 == height  # the far corner may or may not count as part of the region
        self.open |= not (self.space.shows((x0, y0)) and self.space.shows((x1 - 1, y1 - 1)))
        return x0, y0, x1, y1

    def _integers(self, name: str, count: int) -> list[int]:
        values = self.call.get(name)
        why = f"{name} must be {count} integers, and it is {_shown(self.call, name)}"
        if not isinstance(values, list) or len(values) != count or not all(map(_is_whole, values)):
            raise Refusal(checks.BAD_POINT, why, "malformed")
        if any(isinstance(value, bool | str) for value in values):
            # The SDK's helper for the toolset converts these before a driver sees them.
            raise Refusal(checks.BAD_POINT, why, "malformed", "should" if self.rules.tool.is_toolset else "must")
        self.optional |= any(isinstance(value, float) for value in values)
        return [int(value) for value in values]

    def _outside(self, name: str, x: int, y: int) -> Refusal:
        why = "{} {} is not within {}x{}".format(name, self.call[name], *self.space.display)
        return Refusal(checks.BAD_POINT, why, "out of bounds", named=(x, y))


def _is_whole(value: Any) -> bool:
    if isinstance(value, str):
        return value.isascii() and value.isdigit()
    return isinstance(value, int) or (isinstance(value, float) and value.is_integer())


def _shown(call: Call, name: str) -> str:
    return excerpt(repr(call[name]), 80) if name in call else "missing"
