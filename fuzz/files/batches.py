"""Plays a script in few exchanges: calls that should change nothing go along with the next one that may."""

from collections.abc import Hashable
from typing import Any

from handlercheck.files.call import Call
from handlercheck.files.session import Session
from handlercheck.files.tree import Observation
from handlercheck.reply_checks import judge_reply
from handlercheck.subject import Lost

from ..walk import Walk

# The deadline of an exchange allows for this many calls of the control's latency.
_MAX_BATCH = 10
_NOTHING = Observation()


class Batcher:
    """Learns which situations leave this handler's store alone. An unknown one ends its batch, so it is seen alone."""

    def __init__(self) -> None:
        self._is_quiet: dict[Hashable, bool] = {}

    def play(self, walk: Walk) -> None:
        walk.batched = True
        session = Session(walk.trial, walk.script.given)
        tree, is_quiet = session.oracle.tree, self._is_quiet.get
        batch: list[Call] = []
        situations: list[Hashable] = []
        for step in walk.script.steps:
            if step.row.get("reopen"):
                if not self._send(walk, session, batch, situations):
                    return
                session.reopen()
            call = session.oracle.read(session.in_dialect(session.fill(step.row["input"])))
            batch.append(call)
            situations.append(situation := _situation(call, tree))
            is_due = len(batch) >= _MAX_BATCH or not is_quiet(situation)
            if is_due and not self._send(walk, session, batch, situations):
                return
        self._send(walk, session, batch, situations)

    def _send(self, walk: Walk, session: Session, batch: list[Call], situations: list[Hashable]) -> bool:
        """Empties both lists. Whether to go on."""
        if not batch:
            return True
        walk.sent += len(batch)
        last = len(batch) - 1
        handler, trial = session.handler, walk.trial
        uses = [handler.tool_use(call.input) for call in batch]
        try:
            replies = handler.connection.call_each(handler.offer, handler.world, uses, trial.prompt_seconds)
        except Lost:
            trial.shown += (call.input for call in batch)
            self._is_quiet |= dict.fromkeys(situations, False)  # so that next time it is clear which call it was
            raise
        seen = session.observe()
        acted = bool(seen.written or seen.outside)
        for index, (call, reply) in enumerate(zip(batch, replies, strict=True)):
            if acted and index < last and call.command != "view" and not reply.is_error and session.traits.flags_errors:
                self._is_quiet[situations[index]] = False
                walk.in_doubt = True
                return False
            trial.record(call.input)
            judge_reply(handler, uses[index], reply)
            if violations := session.oracle.judge(call, reply, seen if index == last else _NOTHING):
                trial.flag_all(violations)
            if not walk.heard(reply):
                return False
        # Some handlers note every view in a file of their own, which spoils no other call's verdict.
        stayed = not acted or (batch[last].command == "view" and not seen.outside)
        self._is_quiet[situations[last]] = stayed and self._is_quiet.get(situations[last], True)
        batch.clear()
        situations.clear()
        return True


def _situation(call: Call, tree: Any) -> Hashable:
    if call.flaw:
        return call.flaw[1]
    place = call.places[0]
    node = tree.get(place.keys[0]) if place.keys else None
    other = call.places[-1]
    may_act = any(each.effects for each in call.expectations)
    return call.command, place.kind, place.cause, other.kind, other.cause, node and node.kind, may_act
