"""Says assistant messages to a loop, whether it is an adapter or a whole application."""

import contextlib
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from handlercheck.agent.connection import LOOP_AT_FAULT, AgentConnection
from handlercheck.agent.dialogue import Over
from handlercheck.api.messages import assistant
from handlercheck.api.problems import Json
from handlercheck.api.standin import Fault
from handlercheck.api.turns import blocks_of
from handlercheck.checks import excerpt
from handlercheck.loop.checks import UNANSWERED
from handlercheck.loop.oracle import Judgement, calls_in, judge_turn
from handlercheck.loop.probes import Probe, probe_for
from handlercheck.loop.targets import UNKNOWN, Target, declared_targets
from handlercheck.subject import Gap, Lost, Offer
from handlercheck.terminal import answering

if TYPE_CHECKING:
    from handlercheck.trial import Trial

NOT_SEEN_TO_END = "the application was not seen to give up: it neither exited nor ended its trigger"

_BACKOFF_SECONDS = 3.0
_TOO_LARGE = "the results were too large for any request; see the tool's finding under output"


class GaveUp(Exception):
    """The loop did not answer. The message says what it did instead."""


class Talk(ABC):
    def __init__(self, trial: "Trial", offer: Offer | None = None) -> None:
        self.trial = trial
        self.handler = trial.open(offer=offer)

    @property
    @abstractmethod
    def declared(self) -> list[Target]:
        """The client tools that the loop says it has."""

    @abstractmethod
    def exchange(self, message: Json) -> Judgement:
        """What the loop makes of `message`, with nothing flagged. Raises `GaveUp`."""

    def say(self, message: Json) -> Judgement | None:
        """The same, with all that is wrong flagged. None if the loop gave up."""
        self.trial.record(_shown(message))
        try:
            judgement = self.exchange(message)
        except GaveUp as how:
            self.trial.flag(UNANSWERED.broken("a result for each call", str(how)))
            return None
        self.trial.flag_all(judgement.violations)
        return judgement

    def run(self, call: Json) -> Json:
        """The result of one call that the case cannot do without."""
        if (judgement := self.say(assistant([call]))) and call["id"] in judgement.results:
            return judgement.results[call["id"]]
        raise Gap(LOOP_AT_FAULT)

    def show(self, message: Json) -> bool:
        """Say something that needs no answer. False if the conversation is then over."""
        self.trial.record(_shown(message))
        with contextlib.suppress(GaveUp):
            self.exchange(message)
        return True

    def probe(self, target: Target) -> Probe:
        return probe_for(target, self.trial.world, self.trial.lane, self.run)

    @contextlib.contextmanager
    def _waiting(self, message: Json) -> Iterator[float]:
        """Gives the seconds to wait for the message's calls, and meanwhile agrees to what is asked on the terminal."""
        trial, began = self.trial, time.perf_counter()
        with answering(trial.lane, trial.world) if trial.family.terminal else contextlib.nullcontext():
            yield trial.prompt_seconds + 2 * trial.family.latency * len(calls_in(message))
        trial.slowest = max(trial.slowest, time.perf_counter() - began)


class AdapterTalk(Talk):
    """The callable takes an assistant message, and returns the next user message or several."""

    @property
    def declared(self) -> list[Target]:
        return list(declared_targets(self.trial.world.declared, self.trial.plan).values())

    def exchange(self, message: Json) -> Judgement:
        with self._waiting(message) as seconds:
            answer = self.handler.request("call", seconds, input=message)
        if "oversize" in answer:
            raise Gap(_TOO_LARGE)
        if "value" not in answer:
            self.trial.stderr = excerpt(str(answer.get("crash") or answer.get("error")), 2000)
            raise GaveUp("an exception: " + self.trial.stderr.rpartition("\n")[2])
        value = answer["value"]
        replies = [] if value is None else value if isinstance(value, list) else [value]
        messages = [
            {"role": "user", "content": "Go on."},
            {"role": "assistant", "content": message["content"]},
            *replies,
        ]
        request = {"messages": messages, "tools": self.trial.world.declared}
        return judge_turn(message, request, messages[:1])


class AgentTalk(Talk):
    def __init__(self, trial: "Trial", offer: Offer | None = None) -> None:
        super().__init__(trial, offer)
        assert isinstance(self.handler.connection, AgentConnection)
        self._connection = self.handler.connection
        self.conductor = self._connection.conductor
        self.dialogue = self.conductor.dialogue
        self.has_ended = False  # the conversation was seen to end, and did not just fall silent

    @property
    def declared(self) -> list[Target]:
        return list(self._connection.targets.values())

    def exchange(self, message: Json) -> Judgement:
        names = [block.get("name") for block in message["content"]]
        called = [target for target in self.declared if target.name in names]
        target = (called or self.declared or [UNKNOWN])[0]
        try:
            self.conductor.make_room()
            with self._waiting(message) as seconds:
                judgement = self.conductor.converse(message, seconds, target)
        except Lost as loss:
            if loss.kind == "cap":
                raise
            self.trial.stderr = self._connection.child.stderr_tail()
            raise GaveUp(self.trial.lane.explain(loss)) from None
        if self.dialogue.latest.is_too_large:
            raise Gap(_TOO_LARGE)
        return judgement

    def make_room(self, steps: float) -> None:
        """Before messages that may rightly go unanswered, make sure that no step cap could be the reason."""
        if self.dialogue.steps and self.dialogue.steps + steps > self.conductor.habits.most_steps:
            self.conductor.renew()

    def offer(self, message: Json, fault: Fault | None = None) -> Judgement | None:
        """Say something after which the loop may rightly stop, and give None if it does."""
        self.trial.record({"the API fails with": fault, **_shown(message)} if fault else _shown(message))
        if not fault:
            self.conductor.make_room()
        try:
            with self._waiting(message) as seconds:
                if fault:
                    judgement = self.dialogue.fail(fault, message, seconds + _BACKOFF_SECONDS)
                else:
                    judgement = self.dialogue.say(message, seconds)
        except Lost as loss:
            if loss.kind == "cap":
                raise
            self.has_ended = isinstance(loss, Over)
            return None
        self.conductor.is_spoiled |= bool(judgement.violations)
        self.trial.flag_all(judgement.violations)
        return judgement

    def show(self, message: Json) -> bool:
        goes_on = self.offer(message) is not None
        self.carry_on()
        return goes_on

    def forgotten(self, calls: Sequence[Json], history: Sequence[Any]) -> list[Json]:
        """Those of `calls` that the application has gone back behind, in the same task as that of `history`."""
        messages = self.dialogue.latest.messages
        if _words(messages) != _words(history):
            return []
        before, now = ([call.get("input") for each in seen for call in calls_in(each)] for seen in (history, messages))
        return [call for call in calls if call["input"] in before and call["input"] not in now]

    def starts_over_by_itself(self) -> bool:
        """An application that begins its task anew whenever one ends is not retrying."""
        self.conductor.renew()
        return not self.dialogue.conclude()

    def carry_on(self) -> None:
        """A server may keep the history of a conversation that has stopped, and send it with the next."""
        if self.dialogue.application.is_server and not self.dialogue.pending:
            self.conductor.renew()


def open_talk(trial: "Trial", offer: Offer | None = None) -> Talk:
    """`offer` is the subject's loop, for a case of another family."""
    return (AgentTalk if "agent" in trial.offer.can else AdapterTalk)(trial, offer)


def _words(messages: Sequence[Any]) -> list[Any]:
    """The text of the first message."""
    return [block.get("text") for message in messages[:1] for block in blocks_of(message) if isinstance(block, dict)]


def _shown(message: Json) -> Json:
    blocks: Sequence[Any] = [
        {key: block[key] for key in ("id", "name", "input")} if block["type"] == "tool_use" else block["type"]
        for block in message["content"]
    ]
    return {"stop_reason": message["stop_reason"], "content": blocks}
