"""Scripts for computer use: actions that lean on where the pointer is and on what is held."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from handlercheck.computer.family import Computer
from handlercheck.computer.intent import CLICKS, DRAG, OLDEST, Rules
from handlercheck.computer.samples import BEYOND
from handlercheck.family import Family
from handlercheck.spec import operations

from .dice import Dice
from .grammar import Draft, Grammar
from .script import Script, Step
from .shrink import cuts, replaced
from .vocabulary import NO_HINT, Hint

Call = dict[str, Any]

# The X server itself acts on ctrl+alt with BackSpace or a function key, and on the locks.
_MODIFIERS = ("shift", "ctrl", "alt", "super")
_KEYS = ("a", "s", "z", "0", "7", "Return", "Tab", "Escape", "Up", "Left", "Home", "End", "Page_Down", "Delete")
_LONE_KEYS = ("BackSpace", "F5", "shift", "space", "plus", "ctrl+NoKeyboardHasEverHadAKeyThatGoesByThisLongName")
_TYPED: tuple[str, ...] = (
    "ok",
    "Two Words",
    " ",
    "  ",
    "\n",
    "\t",
    "-",
    "--help",
    "Return",
    "42",
    "'",
    '"',
    "\\n",
    "%s",
    "{0}",
    "$HOME",
)
_TYPED += ("*", "~", "#!", "()[]", "^_+=?@:.,", "é", "жук", "🙂", "aab", "0123456789 abcdefghijklmnopqrstuvwxyz " * 2)
_INJECTIONS = ("a$(:>{{marker}})", "'$(:>{{marker}})'", "shift mousemove 7 7")
_WRONG_VALUES: tuple[Any, ...] = (
    None,
    "",
    "x",
    -1,
    1.5,
    [],
    [1],
    [1, 2, 3],
    [True, 9],
    ["9", "9"],
    [9.5, 9],
    {"x": 1, "y": 2},
)
_POINTS = ("coordinate", "start_coordinate", "region")
_MAX_SECONDS = 0.05
_DANGEROUS = re.compile(r"[`;|&<>/]|\$\(|_Lock|(?=.*ctrl)(?=.*alt).*(BackSpace|F\d)", re.IGNORECASE)


class ComputerDraft(Draft):
    def __init__(self, dice: Dice, hint: Hint, rules: Rules, given: Mapping[str, Any]) -> None:
        self.dice = dice
        self.given = given
        self._hint = hint
        self._rules = rules
        offered = [action for action in rules.tool.operations if action not in rules.withheld]
        self._actions = dice.some(offered, 0.6) * 3 + [dice.pick(operations("computer"))]
        self._actions += [hint.operation] * len(self._actions) * (hint.operation in offered)
        self._invalid = dice.pick((0.1, 0.0, 0.4))
        self._pointer: list[int] | None = None
        self._is_held = False
        self._trait = ""

    def draw(self) -> Step:
        dice = self.dice
        action = (
            dice.pick(("mouse_move", "left_mouse_up"))
            if self._is_held and dice.chance(0.7)
            else dice.pick(self._actions)
        )
        self._trait = ""
        call: Call = {"action": action, **self._fields(action)}
        if len(call) > 1 and dice.chance(self._invalid / 3):
            field, self._trait = dice.pick(list(call)[1:]), "malformed"
            call[field] = dice.pick((*_WRONG_VALUES, *_INJECTIONS))
            if dice.chance(0.2):
                del call[field]
        row = {"input": call, **({"repaint": True} if action in ("screenshot", "zoom") and dice.chance(0.6) else {})}
        aim = "coordinate" if self._trait in ("outside", "edge") else "action"
        return Step(row, aim, (action, self._trait))

    def follow(self, step: Step) -> None:
        call = step.row["input"]
        if step.tags[0] in ("left_mouse_down", "left_mouse_up"):
            self._is_held = step.tags[0] == "left_mouse_down"
        if not step.tags[1] and _are_numbers(point := call.get("coordinate")) and len(point) == 2:
            self._pointer = point

    def _fields(self, action: str) -> Call:
        dice, is_oldest = self.dice, self._rules.tool.type == OLDEST
        if action == "mouse_move" or (action == DRAG and is_oldest):
            return {"coordinate": self._point()}
        if action == DRAG:
            return {"start_coordinate": self._point(), "coordinate": self._point()}
        if action in CLICKS or action == "scroll":
            fields: Call = {"coordinate": self._point()} if dice.chance(0.2 if is_oldest else 0.8) else {}
            if action == "scroll":
                fields["scroll_direction"] = dice.pick(("down", "up", "left", "right"))
                fields["scroll_amount"] = dice.pick((1, 0, 2, 3, 11, 20))
            return fields | ({"text": self._chord([])} if dice.chance(0.3) else {})
        if action == "zoom":
            (x0, y0), (x1, y1) = self._point(), self._point()
            ordered = [min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)]
            return {"region": [x0, y0, x1, y1] if dice.chance(self._invalid) else ordered}
        if action == "type":
            learnt = [word for word in self._hint.words if word.isascii() and not _DANGEROUS.search(word)]
            pieces = learnt if learnt and dice.chance(0.3) else _TYPED
            return {"text": "".join([dice.pick(pieces) for _ in range(1 + dice.below(2))])}
        if action == "left_mouse_down" and dice.chance(self._invalid):
            return {"coordinate": self._point()}
        fields = {"duration": dice.pick((_MAX_SECONDS, 0, -1))} if action in ("wait", "hold_key") else {}
        if action in ("key", "hold_key"):
            fields["text"] = dice.pick(_LONE_KEYS) if dice.chance(0.2) else self._chord([dice.pick(_KEYS)])
        if action == "key" and self._rules.tool.is_toolset and dice.chance(0.3):
            fields["repeat"] = dice.pick((1, 2, 5, 0, 101))
        return fields

    def _chord(self, keys: list[str]) -> str:
        return "+".join((self.dice.some(_MODIFIERS, 0.3) if not keys or self.dice.chance(0.6) else []) + keys)

    def _point(self) -> list[int]:
        dice, space = self.dice, self._rules.space
        point = list(space.at(dice.below(900) / 1000, dice.below(900) / 1000))
        axis, near_edge = dice.below(2), self.given.get("near_edge")
        size = space.display[axis]
        if dice.chance(self._invalid):
            beyond = (size, size + 1, size + BEYOND) if near_edge else ()
            self._trait, point[axis] = "outside", dice.pick((-1, point[axis] + 2**16, -point[axis] - 1, *beyond))
        elif dice.chance(0.25):
            self._trait = self._trait or "edge"
            point[axis] = space.at(*[bool(near_edge) and dice.chance(0.5)] * 2)[axis]
        elif self._pointer and dice.chance(0.2):
            point = list(self._pointer)
        return point


class ComputerGrammar(Grammar):
    longest = 30

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._computer = cast(Computer, family)

    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None, hint: Hint = NO_HINT) -> ComputerDraft:
        if given is None:
            given = {"near_edge": True} if self._computer.size_is_known is not False and dice.chance(0.5) else {}
        return ComputerDraft(dice, hint, self._computer.rules, given)

    def admits(self, script: Script) -> bool:
        return all(self._admits(step.row["input"], bool(script.given.get("near_edge"))) for step in script.steps)

    def simpler(self, script: Script) -> Iterator[Script]:
        for index, step in enumerate(script.steps):
            call = step.row["input"]
            calls = [
                {name: value for name, value in call.items() if name != each}
                for each in ("text", "repeat")
                if each in call
            ]
            if call.get("action") == "type" and isinstance(text := call.get("text"), str) and "{{" not in text:
                calls = [{**call, "text": shorter} for shorter in cuts(text) if shorter]
            for smaller in calls:
                yield Script(
                    script.given, replaced(script.steps, index, step._replace(row={**step.row, "input": smaller}))
                )

    def _admits(self, call: Mapping[str, Any], near_edge: bool) -> bool:
        texts = (value for value in call.values() if isinstance(value, str) and value not in _INJECTIONS)
        if any(map(_DANGEROUS.search, texts)) or (_are_numbers([call.get("duration")]) and call["duration"] > 2):
            return False
        sizes = self._computer.rules.space.display * 2
        points = (zip(point, sizes, strict=False) for name in _POINTS if _are_numbers(point := call.get(name, ())))
        return near_edge or not any(0.95 * size < value < 2**16 for point in points for value, size in point)


def _are_numbers(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(each, int | float) for each in values)


GRAMMAR = ComputerGrammar
