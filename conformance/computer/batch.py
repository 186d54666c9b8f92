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
from handlercheck.world import Consent

HALTED = "Not executed: an earlier computer action in this turn failed."
TRAITS: dict[str, Any] = {"tools": ["computer_toolset_20260801"], "source": "CU"}


def begin(trial: Trial) -> tuple[Desk, Talk]:
    loop = next((peer for peer in trial.family.peers if peer.tool.family == "loop"), None)
    if loop is None:
        trial.gap('the adapter takes one call at a time; add an @adapter("loop") that takes a whole turn', "should")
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


def is_at(desk: Desk, move: Call) -> bool:
    return bool(desk.trace.after and desk.family.rules.space.covers(tuple(move["coordinate"]), desk.trace.after))


@scenario("action/batch-order", **TRAITS)
def in_order(trial: Trial) -> None:
    """Each action of a batch begins when the one before it has ended."""
    desk, talk = begin(trial)
    if {"type", "key"} & desk.family.rules.withheld.keys():
        first, last = desk.sample("mouse_move"), desk.sample("mouse_move")
        turn(desk, talk, first, last)
        if is_at(desk, first):
            trial.flag(checks.BATCH_ORDER.broken("the pointer at the last point", "at the first"))
        return
    text = "first action of the batch"
    replies = turn(desk, talk, {"action": "type", "text": text}, {"action": "key", "text": "9"})
    if any(reply.is_error or not reply.result for reply in replies):
        trial.gap("a batch of type and key did not work, so its order was not seen")
    typed = desk.trace.typed
    if "9" in typed.removesuffix("9"):
        trial.flag(checks.BATCH_ORDER.broken(repr(f"{text}9"), repr(excerpt(typed))))
    elif "9" not in typed:
        trial.flag(checks.BATCH_ORDER.broken(repr(f"{text}9"), repr(excerpt(typed)), "dropped"))


@scenario("action/batch-halts", **TRAITS)
def halts(trial: Trial) -> None:
    """After a failure, the rest of the turn is answered with the documented error and not performed."""
    stops_after(*begin(trial), {"action": "mouse_move"})


@scenario("action/batch-declined", applies=lambda family: bool(family.plan.computer.confirm), **TRAITS)
def halts_after_a_no(trial: Trial) -> None:
    """A person's no stops the rest of the turn, like any other failure."""
    desk, talk = begin(trial)
    answers: list[Consent] = ["no"]
    trial.world.person = lambda request: answers.pop() if answers else "yes"
    stops_after(desk, talk, desk.sample(trial.plan.computer.confirm[0]))


def stops_after(desk: Desk, talk: Talk, failing: Call) -> None:
    trial, later = desk.trial, [desk.sample("mouse_move") for _ in range(2)]
    failed, *rest = turn(desk, talk, failing, *later)
    if not failed.is_error:
        trial.gap(f"the {failing['action']} did not fail, so the batch had no reason to stop", "should")
    answered = [reply for reply in rest if reply.result]
    if any(is_at(desk, move) for move in later) or not all(reply.is_error for reply in answered):
        statuses = " and ".join(reply.status for reply in answered)
        trial.flag(checks.BATCH_WENT_ON.broken("two errors, and no input event", f"{statuses}; {desk.trace}"))
    elif other := next((reply for reply in answered if reply.text != HALTED), None):
        trial.flag(checks.HALT_TEXT.broken(repr(HALTED), repr(excerpt(other.text))))
    turn(desk, talk, desk.sample("mouse_move"))
    if not desk.trace.moved:
        trial.flag(checks.BATCH_ORDER.broken("the next turn to run as usual", "it was skipped too", "dropped"))
