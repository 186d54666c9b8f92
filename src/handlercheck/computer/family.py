"""The computer family: its control, and how it plays a row."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from handlercheck.case import Case
from handlercheck.checks import excerpt
from handlercheck.computer import policy, rows, station
from handlercheck.computer.desk import Desk
from handlercheck.computer.events import Size
from handlercheck.computer.intent import Rules
from handlercheck.computer.pattern import View
from handlercheck.computer.space import Space, layouts, nearest_layout
from handlercheck.confine import blocked_path
from handlercheck.family import Equipment, Family, Unbound
from handlercheck.handler import Handler
from handlercheck.plan import Plan
from handlercheck.subject import Lost, Offer
from handlercheck.trial import Trial


class Computer(Family):
    hides_host_paths = True

    def __init__(self, offer: Offer, plan: Plan) -> None:
        super().__init__(offer, plan)
        self.screen = station.screen_size(plan)
        self.rules = self._rules(layouts(plan.computer.display or self.screen, self.screen)[0], None)
        self.terminal = plan.computer.consent == "terminal"
        self.watched = True  # False for a back end whose events the adapter reports
        self._writes_in_cwd = False
        # What cases learn, each at most once for the whole run.
        self.working: set[str] = set()
        self.asking: set[str] = set()  # actions before which the handler was seen to ask
        self.tried: set[str] = set()
        self.flags_errors: bool | None = None
        self.size_is_known: bool | None = plan.computer.display is not None or None

    @classmethod
    def equip(cls, plan: Plan, cleanup: ExitStack) -> Equipment:
        return station.equip(plan, cleanup)

    @classmethod
    def validate(cls, case: Case) -> None:
        rows.validate(case)

    def expand(self, case: Case) -> Iterable[Case]:
        offered = ("expect" in step or rows.action_of(step, case) not in self.rules.withheld for step in case.steps)
        return (case,) if case.scenario or any(offered) else ()

    def opened(self, handler: Handler) -> None:
        if self._writes_in_cwd:
            handler.request("extend", function="folder.leave")

    def play(self, trial: Trial) -> None:
        rows.play(Desk(trial))

    def bind(self, trial: Trial) -> None:
        desk = Desk(trial)
        self._calibrate(desk)
        self.terminal = self.terminal or self._wants_terminal(desk)

    def _wants_terminal(self, desk: Desk) -> bool:
        """A handler that refuses to type, and has not called `world.confirm`, may have tried to ask on a terminal."""
        trial, guarded = desk.trial, (*self.plan.computer.confirm, "type")
        action = next((each for each in guarded if each not in (*self.rules.withheld, "left_mouse_up")), None)
        if action is None:
            return False
        asked, found = len(trial.world.asked), len(trial.sightings)
        try:
            return not desk.observe(desk.sample(action)).happened and len(trial.world.asked) == asked
        except Lost:
            trial.abandon()
            return True
        finally:
            del trial.sightings[found:]  # the cases judge it, with a terminal if it needs one

    def _calibrate(self, desk: Desk) -> None:
        """A screenshot says how the model sees the screen, and a pointer move shows that input reaches it."""
        trial = desk.trial
        entry = next((each for each in trial.world.declared if _is_entry(each, self.tool.type)), None)
        self.rules = self._rules(self.rules.space, entry)
        view = None if "screenshot" in self.rules.withheld else self._first_view(desk)
        self.rules = self._rules(self._space(view, entry), entry)
        if "mouse_move" in self.rules.withheld:
            if not (view and view.blue == desk.display.blue):
                raise Unbound("mouse_move is not on offer, and no screenshot showed the suite's display instead")
            return
        point, desk.reporting = self.rules.space.at(0.3, 0.4), False
        step = desk.observe({"action": "mouse_move", "coordinate": list(point)})
        if not step.trace.moved and not desk.catch_up(wait_s=1):
            raise Unbound(
                f"a mouse_move to {list(point)} gave {step.reply.status} ({excerpt(step.reply.text)!r}), and no event "
                "on the suite's display. Make the handler drive world.display, or pass its events to world.report"
            )
        self.watched = not desk.reporting
        self.working.add("mouse_move")
        if not self.watched and self.plan.computer.screen is None:
            self.screen = self.rules.space.display
        if not (self.watched and view and view.content and _fits(view.size, self.rules.space.display)):
            spaces = layouts(self.rules.space.display, self.screen)
            fitting = (space for space in spaces if step.trace.after and space.covers(point, step.trace.after))
            self.rules = self._rules(next(fitting, spaces[0]), entry)

    def _first_view(self, desk: Desk) -> View | None:
        view, lane = desk.observe({"action": "screenshot"}).view, desk.trial.lane
        # Screenshot programs write a file, and say only on stderr that they could not.
        path = None if view else blocked_path(lane.connection.child.stderr_tail(), lane.box.scratch)
        if path is None:
            return view
        if path.parent != Path.cwd() or "python" not in self.offer.can:
            raise Unbound(f"the confinement kept the screenshot from being written to {path}; write it below $TMPDIR")
        self._writes_in_cwd = True  # as pyautogui does
        self.opened(desk.handler)
        desk.trial.sightings.clear()
        return desk.observe({"action": "screenshot"}).view

    def _space(self, view: View | None, entry: Mapping[str, Any] | None) -> Space:
        told = _told(entry)
        display = self.plan.computer.display or (view and view.size) or told or self.screen
        self.size_is_known = self.size_is_known or display == told or None
        if view and view.content and _fits(view.size, display):
            return nearest_layout(display, self.screen, view.content)
        return layouts(display, self.screen)[0]

    def _rules(self, space: Space, entry: Mapping[str, Any] | None) -> Rules:
        tool, plan = self.tool, self.plan
        withheld, unsure = policy.withheld(tool, plan, entry), policy.unsure(tool, plan, entry)
        return Rules(tool, space, withheld, unsure, plan.computer.max_duration_s)


def _is_entry(entry: Any, tool: str) -> bool:
    return isinstance(entry, dict) and entry.get("type") == tool


def _told(entry: Mapping[str, Any] | None) -> Size | None:
    width, height = (entry.get("display_width_px"), entry.get("display_height_px")) if entry else (None, None)
    return (width, height) if isinstance(width, int) and isinstance(height, int) and min(width, height) > 0 else None


def _fits(image: Size, display: Size) -> bool:
    """Whether the image is the model's picture, perhaps less a bar."""
    return image[0] <= display[0] and image[1] <= display[1] and (image[0] == display[0] or image[1] == display[1])


FAMILY = Computer
