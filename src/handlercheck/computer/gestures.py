"""Whether the events of a valid call are the gesture that it asked for, in the right place."""

from collections.abc import Iterator
from dataclasses import replace

from handlercheck.checks import Violation, excerpt
from handlercheck.computer import checks, picture
from handlercheck.computer.events import BUTTONS, WHEEL, Point, button_name
from handlercheck.computer.intent import DRAG, KEYBOARD, Act, Rules
from handlercheck.computer.keys import MODIFIERS
from handlercheck.computer.space import Space
from handlercheck.computer.trace import Stroke, Trace

LEFT = BUTTONS["left"]
# Where a wheel has one axis, shift turns it sideways.
SIDEWAYS = {WHEEL["left"]: WHEEL["up"], WHEEL["right"]: WHEEL["down"]}
SHORTEST_LIMIT_S = 0.05
LEAST_SHARE_HELD = 0.5  # a busy server may stamp the press late


def describe(act: Act) -> str:
    if act.action == "type":
        return repr(excerpt(act.text))
    if act.action == "mouse_move":
        return "a move of the pointer, and nothing else"
    if act.action in ("left_mouse_down", "left_mouse_up"):
        return f"left button {act.action.rpartition('_')[2]}, and nothing else"
    if not (act.button or act.keys):
        return "no input event"
    name = "+".join([*act.keys, *([button_name(act.button)] if act.button else [])])
    return f"{name} held from one point to the other" if act.action == DRAG else f"{act.count} x {name}"


def judge_gesture(act: Act, trace: Trace, rules: Rules) -> Iterator[Violation]:
    if cause := _difference(act, trace):
        yield checks.WRONG_INPUT.broken(describe(act), str(trace), cause)
    elif act.action == "type" and trace.typed != act.text:
        yield checks.WRONG_TEXT.broken(describe(act), repr(excerpt(trace.typed)))
    elif act.action == "hold_key":
        held = next(stroke for stroke in trace.strokes if _is_key(stroke, act.keys[-1])).held_ms
        if held is not None and held < 1000 * act.seconds * LEAST_SHARE_HELD:
            yield too_short(act, held / 1000, rules)
    else:
        yield from _landing(act, trace, rules.space)


def too_short(act: Act, seconds: float, rules: Rules) -> Violation:
    """A handler may cut a duration to a limit that the plan does not name, but no limit is next to nothing."""
    is_certain = rules.max_duration_s or seconds < SHORTEST_LIMIT_S
    check = replace(checks.TOO_SHORT, level="must" if is_certain else "should")
    return check.broken(f"{act.seconds:g} s", f"{seconds:.2f} s")


def _difference(act: Act, trace: Trace) -> str:
    """Which part of the gesture is wrong, if any."""
    clicking = bool(act.button) or act.action == "left_mouse_down"
    if (trace.clicks and not clicking) or (trace.presses and act.action not in KEYBOARD):
        return "extra input"
    if trace.after != trace.before and not (clicking or act.at):
        return "extra input"
    if act.action == "left_mouse_down":
        return "" if [(each.button, each.released) for each in trace.clicks] == [(LEFT, False)] else "button"
    if act.action == "left_mouse_up":
        return "button" if LEFT in trace.down else ""
    if act.button:
        return _clicks(act, trace.clicks)
    return _chords(act, trace) if act.keys else ""


def _clicks(act: Act, clicks: list[Stroke]) -> str:
    button, modifiers = act.button, set(act.keys)
    if clicks and clicks[0].button == SIDEWAYS.get(button):
        button, modifiers = SIDEWAYS[button], modifiers | {"shift"}
    if any(click.button != button for click in clicks):
        return "direction" if act.action == "scroll" else "button"
    if len(clicks) != act.count:
        return "amount" if act.action == "scroll" else "count"
    if any(click.modifiers != modifiers for click in clicks):
        return "modifiers"
    dragged = any(click.released and click.released_at != click.at for click in clicks)
    if act.action != DRAG:
        return "extra input" if dragged else ""
    return "drag" if clicks[0].released and not dragged and act.start not in (None, act.at) else ""


def _chords(act: Act, trace: Trace) -> str:
    *modifiers, key = act.keys
    if key in MODIFIERS:
        chords = [stroke for stroke in trace.strokes if {stroke.key, *stroke.modifiers} == set(act.keys)]
        return "keys" if trace.presses or len(chords) != act.count else ""
    for stroke in trace.presses:
        shifted = {"shift"} if stroke.key != key else set()  # for a character on the upper half of its key
        if not _is_key(stroke, key) or not set(modifiers) <= stroke.modifiers <= {*modifiers, *shifted}:
            return "keys"
    return "" if len(trace.presses) == act.count else "repeat" if trace.presses else "keys"


def _is_key(stroke: Stroke, key: str) -> bool:
    return key in (stroke.key, stroke.text) or key.lower() == stroke.key


def _landing(act: Act, trace: Trace, space: Space) -> Iterator[Violation]:
    places: list[tuple[Point | None, Point | None]] = [(act.at, click.at) for click in trace.clicks]
    if act.action == "mouse_move":
        places = [(act.at, trace.after)]
    elif act.action == DRAG:
        places = [(act.start, trace.clicks[0].at), (act.at, trace.clicks[0].released_at or trace.after)]
    for named, real in places:
        point = named or (trace.before and space.to_display(trace.before))
        if point and real and not space.covers(point, real):
            wanted = space.to_screen(point) if named or not trace.before else trace.before
            origin = f"for the model's {list(named)}" if named else "where the pointer already was"
            drawn = picture.of_points(space.screen, wanted, real)
            yield checks.MISSED.broken(f"{wanted} on the real screen, {origin}", str(real), picture=drawn)
            return
