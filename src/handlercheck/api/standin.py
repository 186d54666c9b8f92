"""Plays the Messages API. The owner takes each request, and decides what the model says or how the API fails."""

import json
import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from handlercheck.api.http import HttpRequest, HttpServer
from handlercheck.api.messages import encode_events, events, new_id
from handlercheck.api.problems import Json
from handlercheck.api.requests import tool_entries
from handlercheck.spec import MAX_REQUEST_BYTES

# "drop" hangs up before any response. "cut" and "error-event" end one after its last block, before it is complete.
# "error-in-call" ends it within its last block.
Fault = Literal["429", "500", "529", "drop", "cut", "error-event", "error-in-call"]

_ERROR_TYPES = {
    400: "invalid_request_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
_PATHS = ("/v1/messages", "/messages")
_JSON = {"content-type": "application/json"}
_EVENTS = {"content-type": "text/event-stream; charset=utf-8", "cache-control": "no-cache"}
_RETRY_AT_ONCE = {"retry-after-ms": "1", "retry-after": "0"}
_THREADS_KEPT = 8


@dataclass(frozen=True)
class Request:
    """A request for a message. In a thread, `body` is completed with the history and tools that the server holds.

    One that the API could not even read has been refused already: `refusal` says why, and it has no messages.
    """

    http: HttpRequest
    body: Json = field(default_factory=lambda: {"messages": []})
    refusal: str | None = None

    @property
    def messages(self) -> list[Any]:
        return list(self.body["messages"])

    @property
    def tools(self) -> list[Json]:
        return tool_entries(self.body)

    @property
    def offers_tools(self) -> bool:
        return bool(self.tools) and self.body.get("tool_choice") != {"type": "none"}

    @property
    def is_too_large(self) -> bool:
        return self.http.size > MAX_REQUEST_BYTES

    @property
    def betas(self) -> list[str]:
        return [beta.strip() for beta in self.http.headers.get("anthropic-beta", "").split(",") if beta.strip()]

    @property
    def streams(self) -> bool:
        return self.body.get("stream") is True


class StandIn:
    def __init__(self, listener: socket.socket) -> None:
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.stray: str | None = None  # the last request that was not for a message
        self._server = HttpServer(listener)
        self._threads: dict[str, Json] = {}

    def receive(self, seconds: float) -> Request | None:
        """The next request for a message. Any other is dealt with meanwhile."""
        deadline = time.monotonic() + seconds
        while http := self._server.receive(deadline - time.monotonic()):
            if request := self._read(http):
                return request
            if time.monotonic() > deadline:
                break
        return None

    def answer(self, request: Request, message: Json) -> None:
        message = {**message, "model": request.body.get("model", message["model"])}
        if request.body.get("thread"):
            said = {"role": "assistant", "content": message["content"]}
            self._threads[message["id"]] = {"messages": [*request.messages, said], "tools": request.tools}
            if len(self._threads) > _THREADS_KEPT:
                del self._threads[next(iter(self._threads))]
        if request.streams:
            request.http.peer.send(200, _EVENTS, encode_events(events(message)))
        else:
            request.http.peer.send(200, _JSON, json.dumps(message).encode())

    def fail(self, request: Request, fault: Fault, message: Json) -> None:
        """Fail where `message` would have been the answer."""
        peer = request.http.peer
        if fault == "drop":
            peer.close()
        elif fault.isdigit():
            _refuse(request.http, int(fault), "A scripted failure.", _RETRY_AT_ONCE)
        elif not request.streams:
            peer.send(200, _JSON, json.dumps(message).encode()[:-1], cut=True)
        elif fault == "cut":
            peer.send(200, _EVENTS, encode_events(events(message)[:-2]), cut=True)
        else:
            sent = (
                events(message)[:-2]
                if fault == "error-event"
                else events({**message, "stop_reason": "max_tokens"})[:-3]
            )
            peer.send(200, _EVENTS, encode_events([*sent, _error(529, "Overloaded")]))

    def hang_up(self) -> None:
        self._server.hang_up()
        self._threads.clear()

    def close(self) -> None:
        self._server.close()

    def _read(self, http: HttpRequest) -> Request | None:
        if http.method == "POST" and http.path.removesuffix("/count_tokens") in _PATHS:
            if http.path in _PATHS:
                return self._parse(http)
            http.peer.send(200, _JSON, b'{"input_tokens": 1}')
        else:
            self.stray = f"{http.method} {http.path}"
            _refuse(http, 404, "Only POST /v1/messages is served here.")
        return None

    def _parse(self, http: HttpRequest) -> Request | None:
        if http.size > MAX_REQUEST_BYTES:
            return _unreadable(http, 413, f"the request is {http.size:,} bytes, over the limit of 32 MB")
        try:
            body = json.loads(http.body.decode())
        except (ValueError, RecursionError) as error:
            return _unreadable(http, 400, f"the request is not valid JSON: {error}")
        if not isinstance(body, dict) or not isinstance(body.get("messages"), list):
            return _unreadable(http, 400, "the request has no list of messages")
        thread = body.get("thread")
        if not isinstance(thread, dict) or thread.get("type") != "continue":
            return Request(http, body)
        if held := self._threads.get(str(thread.get("previous_message_id"))):
            return Request(http, {**body, "tools": held["tools"], "messages": held["messages"] + body["messages"]})
        _refuse(http, 404, "No such thread.", details={"error_code": "thread_not_found"})  # the SDKs then send it all
        return None


def _unreadable(http: HttpRequest, status: int, why: str) -> Request:
    _refuse(http, status, why)
    return Request(http, refusal=why)


def _refuse(http: HttpRequest, status: int, why: str, headers: Mapping[str, str] = {}, **more: Json) -> None:
    body = {**_error(status, why, **more), "request_id": new_id("req")}
    http.peer.send(status, {**_JSON, **headers}, json.dumps(body).encode())


def _error(status: int, why: str, **more: Json) -> Json:
    return {"type": "error", "error": {"type": _ERROR_TYPES[status], "message": why, **more}}
