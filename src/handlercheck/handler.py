"""An open handler, as a case calls it."""

import contextlib
import itertools
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from handlercheck.reply import Json, Reply
from handlercheck.reply_checks import judge_reply
from handlercheck.subject import Offer
from handlercheck.subject.base import payload
from handlercheck.subject.stdio import read_replies, read_reply
from handlercheck.terminal import answering
from handlercheck.world import World

if TYPE_CHECKING:
    from handlercheck.trial import Trial

OPEN_SECONDS = 20.0

_numbers = itertools.count(1)
_UNATTENDED = contextlib.nullcontext()


class Handler:
    """Every call is recorded for the report, and its reply is held to the rules that bind all tools."""

    def __init__(self, trial: "Trial", offer: Offer, world: World) -> None:
        self.trial = trial
        self.offer = offer
        self.world = world
        self.connection = trial.lane.connection
        self.opening = self.connection.open(offer, world, OPEN_SECONDS)
        self.is_open = True
        trial.family.opened(self)

    def tool_use(self, input: Any) -> Json:
        """The block that carries `input`. For a toolset, the input's `action` becomes the member's name."""
        tool = self.offer.tool
        block = {"type": "tool_use", "id": f"toolu_{next(_numbers):024}", "name": tool.name, "input": input}
        if tool.name is None:
            fields = dict(input)
            block |= {"name": fields.pop("action", ""), "input": fields, "toolset_name": tool.family}
        return block

    def call(self, input: Any, seconds: float | None = None) -> Reply:
        """`seconds` is for a call that may rightly take long."""
        return self.deliver(self.tool_use(input), seconds)

    def deliver(self, tool_use: Json, seconds: float | None = None) -> Reply:
        """Send a whole block; the same block again is a redelivery."""
        self.trial.record(
            tool_use["input"] if self.offer.tool.name else {"action": tool_use["name"], **tool_use["input"]}
        )
        began = time.perf_counter()
        with self._attended():
            reply = self.connection.call(self.offer, self.world, tool_use, seconds or self.trial.prompt_seconds)
        reply.seconds = time.perf_counter() - began
        judge_reply(self, tool_use, reply)
        return reply

    def call_each(self, inputs: Sequence[Any]) -> list[Reply]:
        """Several calls in order, in one exchange. What happens between them cannot be seen."""
        uses = self._recorded(inputs)
        with self._attended():
            replies = self.connection.call_each(self.offer, self.world, uses, self.trial.prompt_seconds)
        return self._judged(uses, replies)

    def call_together(self, inputs: Sequence[Any]) -> tuple[list[Reply], str]:
        """Overlapping calls, and whether "threads" or "tasks" overlapped them. Needs the `together` capability."""
        uses = self._recorded(inputs)
        answer = self.request("together", inputs=[payload(self.offer, use) for use in uses])
        return self._judged(uses, read_replies(answer, self.offer, uses)), str(answer.get("overlap", "tasks"))

    def call_through(self, op: str, input: Any, **fields: Any) -> Reply:
        """One call, made by another request than `call`."""
        [use] = self._recorded([input])
        answer = self.request(op, input=payload(self.offer, use), **fields)
        return self._judged([use], [read_reply(answer, self.offer, use)])[0]

    def shell(self, script: str) -> str:
        """Run `sh` where the handler's work happens, and give its stdout. Needs `opening.attached`."""
        return str(self.request("shell", OPEN_SECONDS, script=script).get("value") or "")

    def request(self, op: str, seconds: float | None = None, /, **fields: Any) -> Json:
        """A bare protocol request about this world. Nothing is recorded or judged."""
        with self._attended():
            return self.connection.request(op, {"world": self.world.id, **fields}, seconds or self.trial.prompt_seconds)

    def close(self, seconds: float = OPEN_SECONDS) -> None:
        """Run the adapter's clean-up, to reopen it or to see what it leaves. This ends an `--agent` application."""
        if self.is_open:
            self.is_open = False
            self.connection.close(self.world, seconds)

    def release(self) -> None:
        """The trial does this for whatever is still open at its end."""
        if self.is_open:
            self.is_open = False
            self.connection.release(self.world, OPEN_SECONDS)

    def _attended(self) -> contextlib.AbstractContextManager[None]:
        return answering(self.trial.lane, self.world) if self.trial.family.terminal else _UNATTENDED

    def _recorded(self, inputs: Sequence[Any]) -> list[Json]:
        for input in inputs:
            self.trial.record(input)
        return [self.tool_use(input) for input in inputs]

    def _judged(self, uses: Sequence[Json], replies: list[Reply]) -> list[Reply]:
        for use, reply in zip(uses, replies, strict=True):
            judge_reply(self, use, reply)
        return replies
