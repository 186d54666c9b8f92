"""Plays a row of a table. A row only lists calls: the oracle knows what each must do."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import JsonValue, StrictBool

from handlercheck import problems
from handlercheck.case import Case, fill
from handlercheck.computer import checks
from handlercheck.computer.desk import Desk
from handlercheck.computer.intent import CLICKS, OLDEST, Act, Call, Refusal
from handlercheck.computer.reading import intent_of
from handlercheck.computer.samples import BEYOND, placeholders
from handlercheck.problems import Strict

FAR = 30_000


class Given(Strict):
    near_edge: StrictBool = False  # the row is about the exact size of the model's picture


class Row(Strict):
    class Step(Strict):
        input: dict[str, JsonValue]
        expect: Literal["refused"] | None = None  # for a call that the application's own policy forbids
        repaint: StrictBool = False  # change the screen first

    given: Given
    calls: tuple[Step, ...]


def validate(case: Case) -> None:
    if not case.scenario:
        problems.validate(Row, {"given": dict(case.given), "calls": list(case.steps)}, f"case {case.id}")


def action_of(step: Mapping[str, Any], case: Case) -> str:
    return str(fill(step["input"].get("action"), case.values))


def play(desk: Desk) -> None:
    trial, case, rules = desk.trial, desk.trial.case, desk.family.rules
    if case.given.get("near_edge") and not _size_is_known(desk):
        trial.gap("the handler's bounds are not those of its screenshot; add `display = [width, height]` to [computer]")
    values = {**placeholders(rules), "marker": str(desk.marker), **case.values}
    seen: dict[str, bool] = {}  # by action: whether its calls could show anything
    for step in case.steps:
        call, before = fill(step["input"], values), len(trial.sightings)
        shown = _play_step(desk, step, call)
        if (action := str(call.get("action"))) not in rules.withheld:
            seen[action] = shown
        if any(each.violation.check.contract == case.contract for each in trial.sightings[before:]):
            return  # the rest would show the same cause, and a faulty handler may be slow to show it
    if desk.unseen and case.contract != "result":
        trial.gap(desk.unseen)
    if seen and not any(seen.values()):
        hint = "; say `enable_zoom = true` or `false` under [computer]" if rules.unsure & seen.keys() else ""
        trial.gap(f"no plain {' or '.join(seen)} works, so its refusals prove nothing{hint}")


def _play_step(desk: Desk, step: Mapping[str, Any], call: Call) -> bool:
    """False if the step could show nothing."""
    action, rules = str(call.get("action")), desk.family.rules
    intent = intent_of(call, rules)
    if step.get("expect"):
        intent = Refusal(checks.NOT_ALLOWED, "the table forbids it", "forbidden")
    # In a row about points, the control tells a refused point from an action that never works.
    is_own_control = isinstance(intent, Act) and desk.trial.case.contract != "coordinate"
    is_offered = action in rules.tool.operations and action not in rules.withheld
    if is_offered and not is_own_control and not desk.works(action):
        return False
    if step.get("repaint"):
        desk.display.repaint()
    if desk.do(call, intent).happened or not isinstance(intent, Act) or intent.needed:
        return True
    if rules.tool.type == OLDEST and action in CLICKS and intent.at and "mouse_move" not in rules.withheld:
        # The first version's clicks need take no point: the model moves, then clicks.
        desk.do({"action": "mouse_move", "coordinate": call["coordinate"]})
        desk.do({"action": action})
        return True
    return desk.works(action)


def _size_is_known(desk: Desk) -> bool:
    """With no size declared, a handler may be set up for another screen than the one that the suite chose."""
    family, space = desk.family, desk.family.rules.space
    if family.size_is_known is None and "mouse_move" in family.working:
        (x, y), (width, height) = space.at(0.2, 0.2), space.display

        def accepts(*point: int) -> bool:
            return desk.observe({"action": "mouse_move", "coordinate": list(point)}).trace.moved

        smaller = not accepts(*space.at(0.98, 0.98))
        larger = not accepts(FAR, FAR) and (accepts(width + BEYOND, y) or accepts(x, height + BEYOND))
        family.size_is_known = not (smaller or larger)
        desk.trial.shown.clear()
    return bool(family.size_is_known)
