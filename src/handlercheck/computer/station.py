"""What each sandbox is given: the handler's display, and a decoy that it can reach but must leave alone."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from handlercheck.computer.display import Display, open_display
from handlercheck.computer.events import Size
from handlercheck.computer.pattern import DECOY_BLUE
from handlercheck.family import Equipment
from handlercheck.plan import Plan

if TYPE_CHECKING:
    from handlercheck.trial import Trial

DEFAULT_SCREEN = (1280, 800)
DECOY_SCREEN = (640, 400)


@dataclass(frozen=True)
class Station:
    display: Display
    decoy: Display

    @staticmethod
    def of(trial: "Trial") -> "Station":
        station: Station = trial.lane.equipment["computer"].resource
        return station


def screen_size(plan: Plan) -> Size:
    return plan.computer.screen or plan.computer.display or DEFAULT_SCREEN


def equip(plan: Plan, cleanup: ExitStack) -> Equipment:
    display = cleanup.enter_context(open_display(screen_size(plan)))
    decoy = cleanup.enter_context(open_display(DECOY_SCREEN, DECOY_BLUE))
    # pyautogui will not start without an authority file, nor take a screenshot without the session's type.
    env = {"DISPLAY": display.server.name, "XAUTHORITY": "/dev/null", "XDG_SESSION_TYPE": "x11"}
    return Equipment(env, [display.server.socket, decoy.server.socket], Station(display, decoy))
