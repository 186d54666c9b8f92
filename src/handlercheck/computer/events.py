"""Input events, as the display records them or an adapter reports them."""

from dataclasses import dataclass
from typing import Literal

Point = tuple[int, int]
Size = tuple[int, int]
Box = tuple[float, float, float, float]  # left, top, right, bottom

BUTTONS = {"left": 1, "middle": 2, "right": 3}
WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}  # X reports each notch as a click of one of these


@dataclass(frozen=True)
class Event:
    """One thing that a desktop received. `at` is in pixels of the real screen."""

    kind: Literal["move", "press", "release", "keydown", "keyup", "navigate"]
    at: Point | None = None
    button: int = 0
    key: str = ""  # as `keys.canonical` names it, whatever modifiers are down
    text: str = ""  # what a key types, or the URL of a navigation
    ms: int | None = None  # on the clock of whatever saw the event


def button_name(button: int) -> str:
    names = {number: f"{name} button" for name, number in BUTTONS.items()}
    names |= {number: f"wheel {name}" for name, number in WHEEL.items()}
    return names.get(button, f"button {button}")
