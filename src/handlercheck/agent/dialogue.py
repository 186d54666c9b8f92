"""The conversation with an application. Between turns, its latest request is kept waiting for an answer."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from handlercheck.agent.application import Application
from handlercheck.agent.growth import Growth
from handlercheck.api.messages import assistant, search_result, text
from handlercheck.api.pairs import pending_server_call
from handlercheck.api.problems import Json
from handlercheck.api.results import is_error
from handlercheck.api.standin import Fault, Request, StandIn
from handlercheck.api.turns import read_turns
from handlercheck.loop.checks import UNREADABLE
from handlercheck.loop.oracle import Judgement, calls_in, judge_turn
from handlercheck.subject import Lost
from handlercheck.subject.patience import SLICE_SECONDS, Patience

if TYPE_CHECKING:
    from handlercheck.lane import Lane

START_SECONDS = 15.0

_POLL_SECONDS = 0.01
_FAREWELL_SECONDS = 2.0


class Over(Lost):
    """The application ended the conversation."""

    def __init__(self, detail: str) -> None:
        super().__init__("exit", detail)


class Dialogue:
    latest: Request
    growth: Growth

    def __init__(self, lane: "Lane", stand_in: StandIn, application: Application) -> None:
        self.application = application
        self.pending: Request | None = None
        self.steps = 0  # messages said in this conversation
        self.errors = 0  # of those, how many got an error result
        self.is_used = False  # whether this process has been sent anything
        self.asides = 0  # requests without tools, such as for a title
        self._lane, self._stand_in = lane, stand_in
        self._heard: list[Any] = []

    def begin(self) -> Judgement:
        """Wait for the first request of a conversation."""
        self.steps = self.errors = 0
        self.growth = Growth(self.application.cpu_seconds, self.application.cpu_seconds() if self.is_used else 0)
        self.application.prompt()
        return self._accept(self._listen(START_SECONDS, self._has_not_begun), None)

    def restart(self) -> Judgement:
        """Begin in a new process."""
        self.application.stop()
        self._stand_in.hang_up()
        self.pending, self.is_used, self._heard = None, False, []
        self.application.restart()
        return self.begin()

    def renew(self) -> Judgement:
        """Begin a new conversation in the cheapest way."""
        if self.application.is_server and self.application.child.poll() is None and self.conclude():
            opening = self.begin()
            if not self.growth.is_long:  # or the server keeps one history for all conversations
                return opening
        return self.restart()

    def conclude(self) -> bool:
        """End the model's turn. False if the application has more to ask."""
        if self.pending:
            # A server may keep this history, so a server tool that is still pending gets its result.
            turns = [turn for turn in read_turns(self._heard[-4:])[0] if turn.role == "assistant"]
            owed = [search_result(call.value) for turn in turns[-1:] if (call := pending_server_call(turn))]
            self._stand_in.answer(self.pending, assistant([*owed, text("Done.")]))
            self.pending = None
        try:
            self.pending = self._listen(_FAREWELL_SECONDS, self.application.winding_down)
        except Lost as loss:
            if loss.kind == "cap":
                raise
        return self.pending is None

    def quit(self) -> None:
        """End the conversation, and then the application."""
        if not self.application.is_server:
            self.application.child.close_stdin()
        self.conclude()
        self.application.quit(_FAREWELL_SECONDS)
        self.pending = None

    def say(self, message: Json, seconds: float) -> Judgement:
        """Answer the waiting request, and judge the next. Raises `Lost` if none comes."""
        self._stand_in.answer(self._take(seconds), message)
        self.steps += 1
        return self._accept(self._listen(seconds, self.application.ending, message), message)

    def fail(self, fault: Fault, message: Json, seconds: float) -> Judgement:
        """The same, but the API fails on the way."""
        self._stand_in.fail(self._take(seconds), fault, message)
        return self._accept(self._listen(seconds, self.application.ending, message), message)

    def _take(self, seconds: float) -> Request:
        """The waiting request. A client that tired of waiting has sent it again."""
        assert self.pending is not None
        request, self.pending, self.is_used = self.pending, None, True
        while newer := self._next(0):
            request = newer
        return request if request.http.peer.is_open else self._listen(seconds, self.application.ending)

    def _accept(self, request: Request, said: Json | None) -> Judgement:
        judgement = judge_turn(said, request.body, self._heard)
        self.latest = request
        self.errors += any(map(is_error, judgement.results.values()))
        if request.refusal and not request.is_too_large:
            judgement.violations.append(UNREADABLE.broken("a JSON request with messages", request.refusal))
        if request.refusal is None:
            self._heard = request.body["messages"]
            self.growth.note(request.http.size)
        self.pending = request if request.offers_tools else None
        return judgement

    def _listen(self, seconds: float, ending: Callable[[], str | None], said: Json | None = None) -> Request:
        patience, checked = Patience(self._lane, seconds), time.monotonic()
        why = None
        while not (request := self._next(0 if why else _POLL_SECONDS, said)):
            if why:  # and one more look has found nothing that it sent before it ended
                raise Lost("cap", breach) if (breach := self._lane.box.breach) else Over(why)
            if time.monotonic() - checked > SLICE_SECONDS:
                patience.check()
                checked = time.monotonic()
            why = ending()
        return request

    def _next(self, seconds: float, said: Json | None = None) -> Request | None:
        """The next request that belongs to the conversation. The model has nothing to ask of one without tools."""
        request = self._stand_in.receive(seconds)
        if request is None:
            return None
        self.application.note_request()
        if request.offers_tools or request.refusal:
            return request
        self._stand_in.answer(request, assistant([text("Done.")]))
        self.asides += 1
        return request if calls_in(said) and judge_turn(said, request.body, self._heard).acknowledged else None

    def _has_not_begun(self) -> str | None:
        self.application.prompt_again_if_refused()
        return None if self.application.child.poll() is None else "it exited"
