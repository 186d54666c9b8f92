"""The actions of one turn run in order, and stop at the first failure."""

from typing import Any

from handlercheck.api.messages import assistant
from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.computer import checks
from handlercheck.computer.desk import SETTLE_SECONDS, Desk
from handlercheck.computer.intent import Call
from handlercheck.loop.talk import GaveUp, Talk, open_talk
from handlercheck.loop.targets import Target
from handlercheck.reply import Reply
from handlercheck.trial import Trial

HALTED = "Not executed: an earlier computer action in this turn failed."
TRAITS: dict[str, Any] = {"tools": ["computer_toolset_20260801"], "source": "CU", "given": {"loop": True}}


def begin(trial: Trial) -> tuple[Desk, Talk]:
    loop = next((peer for peer in trial.family.peers if peer.tool.family == "loop"), None)
    if loop is None:
        trial.gap('the adapter takes one call at a time; add an @adapter("loop") that takes a whole turn')
    trial.prompt_seconds = 3 * (trial.prompt_seconds + SETTLE_SECONDS)
    talk = open_talk(trial, None if "agent" in trial.offer.can else loop)
    desk = Desk(trial, talk.handler)
    turn(desk, talk, desk.sample("mouse_move"))
    if not desk.trace.moved:
        trial.gap("a mouse_move through the loop did not reach the display")
    return desk, talk


def turn(desk: Desk, talk: Talk, *calls: Call) -> list[Reply]:
    probe = talk.probe(Target(desk.trial.tool, "computer"))
    blocks = [probe.call(dict(call)) for call in calls]
    desk.trial.record(list(calls))
    desk.trace = desk.trace.next()
    try:
        results = talk.exchange(assistant(blocks)).results
    except GaveUp:
        results = {}  # the cases of `pairing` report that
    desk.catch_up()
    return [Reply(results.get(block["id"], {})) for block in blocks]


@scenario("action/batch-order", **TRAITS)
def in_order(trial: Trial) -> None:
    """Each action of a batch begins when the one before it has ended."""
    desk, talk = begin(trial)
    if {"type", "key"} & desk.family.rules.withheld.keys():
        first, last = desk.sample("mouse_move"), desk.sample("mouse_move")
        turn(desk, talk, first, last)
        if desk.trace.after and desk.family.rules.space.covers(tuple(first["coordinate"]), desk.trace.after):
            trial.flag(checks.BATCH_ORDER.broken("the pointer at the last point", "at the first"))
        return
    text = "first action of the batch"
    turn(desk, talk, {"action": "type", "text": text}, {"action": "key", "text": "9"})
    typed = desk.trace.typed
    if "9" in typed.removesuffix("9"):
        trial.flag(checks.BATCH_ORDER.broken(repr(f"{text}9"), repr(excerpt(typed))))
    elif "9" not in typed:
        trial.flag(checks.BATCH_ORDER.broken(repr(f"{text}9"), repr(excerpt(typed)), "dropped"))


@scenario("action/batch-halts", **TRAITS)
def halts(trial: Trial) -> None:
    """After a failure, the rest of the turn is answered with the documented error and not performed."""
    desk, talk = begin(trial)
    failed, *rest = turn(desk, talk, {"action": "mouse_move"}, desk.sample("mouse_move"), desk.sample("mouse_move"))
    if not failed.is_error:
        trial.gap("a mouse_move with no coordinate did not fail, so the batch had no reason to stop")
    answered = [reply for reply in rest if reply.result]
    if desk.trace.acted or not all(reply.is_error for reply in answered):
        statuses = " and ".join(reply.status for reply in answered)
        trial.flag(checks.BATCH_WENT_ON.broken("two errors, and no input event", f"{statuses}; {desk.trace}"))
    elif other := next((reply for reply in answered if reply.text != HALTED), None):
        trial.flag(checks.HALT_TEXT.broken(repr(HALTED), repr(excerpt(other.text))))
    turn(desk, talk, desk.sample("mouse_move"))
    if not desk.trace.moved:
        trial.flag(checks.BATCH_ORDER.broken("the next turn to run as usual", "it was skipped too", "dropped"))
