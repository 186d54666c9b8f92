"""Judges one call at a time, from its reply and its events. It knows nothing of tables, X or sandboxes."""

import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from handlercheck.checks import Violation, excerpt
from handlercheck.computer import checks, gestures, images, pattern, picture
from handlercheck.computer.intent import KEYBOARD, Act, Call, Open, Refusal, Rules
from handlercheck.computer.keys import MODIFIERS
from handlercheck.computer.trace import Trace
from handlercheck.reply import Reply

CAPTURES = ("screenshot", "zoom")
SILENT = (*CAPTURES, "cursor_position", "wait")
LEAST_SHARE_WAITED = 0.9


@dataclass(frozen=True)
class Step:
    """One call and what came of it. `blue` marks what the screen showed; None if it is not the suite's screen."""

    call: Call
    intent: Act | Refusal | Open
    reply: Reply
    trace: Trace
    blue: int | None

    @cached_property
    def view(self) -> pattern.View | None:
        """What a screenshot or zoom shows, if it came with an image that can be decoded."""
        is_capture = self.call.get("action") in CAPTURES and self.reply.images
        data = self.reply.images[-1].get("data") if is_capture else None
        return pattern.read(data) if isinstance(data, str) else None

    @property
    def happened(self) -> bool:
        """Whether the call had an effect: an event or, for an action that has none, an answer."""
        act, trace = self.intent, self.trace
        if trace.acted or trace.let_go or not isinstance(act, Act):
            return trace.acted or bool(trace.let_go)
        if act.action in KEYBOARD:
            return bool(trace.strokes and act.keys) and MODIFIERS.issuperset(act.keys)
        return not self.reply.is_error and (bool(self.reply.images) if act.action in CAPTURES else act.action in SILENT)


def judge(step: Step, rules: Rules, working: Collection[str] = ()) -> Iterator[Violation]:
    """`working` are the actions that the handler is known to perform at an ordinary point."""
    yield from _held(step)
    if isinstance(step.intent, Refusal):
        yield from _refused(step.intent, step, rules)
    elif isinstance(step.intent, Open):
        if step.intent.pinned and step.trace.after != step.trace.before:
            cause = "out of bounds" if step.intent.pinned is checks.BAD_POINT else ""
            yield step.intent.pinned.broken("the pointer left where it was", str(step.trace), cause)
    elif _is_plain(step.intent, step.trace):
        if step.happened:
            yield from _performed(step.intent, step, rules)
        elif not _is_idle(step.intent, step.trace, rules):
            yield from _omitted(step.intent, step, working)


def _is_plain(act: Act, trace: Trace) -> bool:
    """Whether nothing that is held or locked from before changes what the act does."""
    if trace.earlier - {gestures.LEFT} or (trace.caps_lock and act.action == "type"):
        return False
    return not (trace.earlier and (act.button == gestures.LEFT or act.action == "left_mouse_down"))


def _held(step: Step) -> Iterator[Violation]:
    meant = step.call.get("action") == "left_mouse_down" and not isinstance(step.intent, Refusal)
    stuck = [each for each in step.trace.strokes if not each.released and not (meant and each.button == gestures.LEFT)]
    if stuck:
        yield checks.LEFT_HELD.broken("nothing held", ", ".join(map(str, stuck[:5])))


def _refused(refusal: Refusal, step: Step, rules: Rules) -> Iterator[Violation]:
    trace = step.trace
    if trace.acted:
        landed = trace.after if refusal.check.contract == "coordinate" else None
        drawn = landed and picture.of_stray(rules.space, refusal.named, landed)
        broken = refusal.broken(f"{step.reply.status}; {trace}", True, drawn or None)
        yield replace(broken, cause="checked too late") if step.reply.is_error else broken
    elif not step.reply.is_error:
        yield refusal.broken(f"success, with {'an image' if step.reply.images else 'no input event'}", False)


def _omitted(act: Act, step: Step, working: Collection[str]) -> Iterator[Violation]:
    reply = step.reply
    if reply.crash or reply.oversize or (act.needed is None and reply.is_error):
        return
    level = act.needed or "should"
    if not reply.is_error and act.action == "type":
        level = "must"  # text may be refused, but not lost
    saw = f"an error: {excerpt(reply.text)}" if reply.is_error else f"success, but {_lack(act, step.trace)}"
    if act.action in working and (act.at or act.region) and not act.cause:
        yield replace(checks.GOOD_POINT_REFUSED, level=level).broken("the action, at this point too", saw)
    else:
        wanted = "an image" if act.action in CAPTURES else "success" if act.action in SILENT else gestures.describe(act)
        yield replace(checks.NOT_PERFORMED, level=level).broken(wanted, saw, act.cause or act.action)


def _is_idle(act: Act, trace: Trace, rules: Rules) -> bool:
    """Whether the act is rightly done by doing nothing."""
    if act.action == "mouse_move":
        return bool(act.at and trace.after and rules.space.covers(act.at, trace.after))
    if act.action == "left_mouse_up":
        return not trace.earlier
    return not {"type": act.text, "hold_key": act.seconds}.get(act.action, act.count)


def _lack(act: Act, trace: Trace) -> str:
    return "no image" if act.action in CAPTURES else str(trace) if trace.empty else f"only {trace}"


def _performed(act: Act, step: Step, rules: Rules) -> Iterator[Violation]:
    found = list(gestures.judge_gesture(act, step.trace, rules))
    yield from found
    reply = step.reply
    if reply.is_error:
        if not found and not reply.crash:
            yield checks.FALSE_ERROR.broken("success", f"an error: {excerpt(reply.text)}")
    elif act.action == "wait" and reply.seconds < LEAST_SHARE_WAITED * act.seconds:
        yield gestures.too_short(act, reply.seconds, rules)
    elif act.action == "cursor_position" and step.trace.after:
        numbers = map(int, re.findall(r"\d{1,9}(?!\d)", re.sub(r"\.\d+", "", reply.text)))
        wanted = rules.space.to_display(step.trace.after)
        if not any(rules.space.covers(pair, step.trace.after) for pair in itertools.pairwise(numbers)):
            yield checks.WRONG_POSITION.broken(f"{wanted[0]} and {wanted[1]}", repr(excerpt(reply.text)))
    elif view := step.view:
        if act.action == "screenshot":
            yield from images.judge_size(view, rules.space)
        if step.blue is not None and not view.grey:
            yield from images.judge_view(act, view, rules.space, step.blue)
