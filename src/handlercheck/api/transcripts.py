"""Reads saved requests and message lists."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from handlercheck.api.problems import Json, Problem
from handlercheck.api.requests import request_problems
from handlercheck.errors import Unusable
from handlercheck.spec import MAX_REQUEST_BYTES
from handlercheck.userfiles import parse_json, read_text

MAX_FILE_BYTES = 4 * MAX_REQUEST_BYTES  # room to say that a request is too large, even an indented one

_EXPECTED = 'a request ({"messages": [...]}), a list of messages, or JSON Lines of requests or of messages'


@dataclass(frozen=True)
class Saved:
    """One request. `lines` has the line of each message, or else of the request, in a JSON Lines file."""

    request: Json
    lines: tuple[int, ...] = ()

    def problems(self) -> list[Problem]:
        size = len(json.dumps(self.request, separators=(",", ":"), ensure_ascii=False).encode(errors="replace"))
        return request_problems(self.request, size)

    def line_of(self, problem: Problem) -> int | None:
        message = problem.where[1] if len(self.lines) > 1 and problem.where else 0
        return self.lines[int(message)] if self.lines else None


def read_transcript(path: Path) -> list[Saved]:
    """The requests in a file. Its content says whether it is JSON or JSON Lines, as logs go by many names."""
    text = read_text(path, max_bytes=MAX_FILE_BYTES)
    rows = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not rows:
        raise Unusable(f"{path} is empty. It should hold {_EXPECTED}")
    if len(rows) == 1 or not _is_whole(rows[0][1]):
        value = parse_json(text, str(path))
        if isinstance(value, list) and value and all(map(_is_request, value)):
            return [_saved(each, str(path)) for each in value]
        return [_saved([value] if _is_message(value) else value, str(path))]
    values = {number: parse_json(line, f"{path}, line {number}") for number, line in rows}
    if _is_message(values[rows[0][0]]):
        return [_saved(list(values.values()), str(path), *values)]
    return [_saved(value, f"{path}, line {number}", number) for number, value in values.items()]


def _is_whole(line: str) -> bool:
    """The first line of an indented document only opens it."""
    try:
        parse_json(line, "")
    except Unusable:
        return False
    return True


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value


def _is_request(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("messages"), list)


def _saved(value: Any, source: str, *lines: int) -> Saved:
    request = {"messages": list(map(_as_sent, value))} if isinstance(value, list) else value
    if not _is_request(request) or not any(map(_is_message, request["messages"])):
        raise Unusable(f"{source}: found no messages. It should hold {_EXPECTED}")
    if isinstance(thread := request.get("thread"), dict) and thread.get("type") == "continue":
        raise Unusable(
            f"{source}: this request continues a thread, so the calls that it answers are not in it. "
            "Save the whole history instead, such as the tool runner's params"
        )
    return Saved(request, lines)


def _as_sent(message: Any) -> Any:
    """Logs keep the API's whole response where a request would hold only its role and content."""
    if _is_message(message) and message.get("type") == "message":
        return {"role": message["role"], "content": message.get("content")}
    return message
