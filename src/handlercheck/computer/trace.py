"""A model of the pointer and the keys, which turns a call's events into what a person would say was done."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from handlercheck.checks import excerpt
from handlercheck.computer.events import Event, Point, button_name
from handlercheck.computer.keys import MODIFIERS

_SHOWN = 8


@dataclass
class Stroke:
    """One press of a button or a key, with its release if that came during the same call."""

    button: int
    key: str
    text: str
    modifiers: frozenset[str]
    at: Point | None
    began_ms: int | None
    released_at: Point | None = None
    released: bool = False
    held_ms: int | None = None

    def __str__(self) -> str:
        name = "+".join([*sorted(self.modifiers), button_name(self.button) if self.button else self.key])
        dragged = f" from {self.at} to {self.released_at}" if self.released and self.released_at != self.at else ""
        return name + (dragged if self.button else "") + ("" if self.released else " down")


class Trace:
    """What one call did. `Trace(pointer)` is for the first call, and `next` gives the one for the call after."""

    def __init__(self, pointer: Point | None) -> None:
        self.before = self.after = pointer
        self.moved = False
        self.strokes: list[Stroke] = []
        self.visited: list[str] = []
        self.down: dict[int | str, Stroke] = {}  # by button or key
        self.earlier: frozenset[int | str] = frozenset()  # what earlier calls had left down
        self.caps_lock = False

    def next(self) -> "Trace":
        trace = Trace(self.after)
        trace.down, trace.earlier, trace.caps_lock = dict(self.down), frozenset(self.down), self.caps_lock
        return trace

    def follow(self, events: Iterable[Event]) -> None:
        for event in events:
            self.after = event.at or self.after
            self.moved |= event.kind == "move" or self.after != self.before
            part = event.button or event.key
            if event.kind in ("press", "keydown") and part not in self.down:
                held = MODIFIERS.intersection(self.down)
                self.down[part] = Stroke(event.button, event.key, event.text, held, self.after, event.ms)
                self.strokes.append(self.down[part])
                self.caps_lock ^= part == "caps_lock"
            elif event.kind in ("release", "keyup") and (stroke := self.down.pop(part, None)):
                stroke.released, stroke.released_at = True, self.after
                if event.ms is not None and stroke.began_ms is not None:
                    stroke.held_ms = (event.ms - stroke.began_ms) % 2**32
            elif event.kind == "navigate":
                self.visited.append(event.text)

    @property
    def let_go(self) -> frozenset[int | str]:
        return self.earlier - self.down.keys()

    @property
    def clicks(self) -> list[Stroke]:
        return [stroke for stroke in self.strokes if stroke.button]

    @property
    def presses(self) -> list[Stroke]:
        """The keys, other than modifiers."""
        return [stroke for stroke in self.strokes if not stroke.button and stroke.key not in MODIFIERS]

    @property
    def acted(self) -> bool:
        """Whether there was more than a touch of a modifier, which does nothing by itself."""
        return bool(self.moved or self.clicks or self.presses)

    @property
    def empty(self) -> bool:
        return not (self.moved or self.strokes)

    @property
    def typed(self) -> str:
        """The text that an editor would get. A key that types nothing, or a shortcut, shows as ⟨name⟩."""
        plain = {"shift", "altgr"}
        presses = (stroke for stroke in self.presses if stroke.key != "caps_lock")
        return "".join(each.text if each.text and each.modifiers <= plain else f"⟨{each}⟩" for each in presses)

    @property
    def pasted(self) -> bool:
        chords = ((stroke.key, stroke.modifiers) for stroke in self.presses)
        return any((key == "v" and "ctrl" in held) or (key == "insert" and "shift" in held) for key, held in chords)

    def __str__(self) -> str:
        main = [stroke for stroke in self.strokes if stroke.button or stroke.key not in MODIFIERS] or self.strokes
        runs = [(name, len(list(same))) for name, same in itertools.groupby(map(str, main))]
        parts = [name if count == 1 else f"{count} x {name}" for name, count in runs[:_SHOWN]]
        parts += ["…"] * (len(runs) > _SHOWN) + [f"pointer to {self.after}"] * self.moved
        return excerpt(", ".join(parts)) or "no input event"
