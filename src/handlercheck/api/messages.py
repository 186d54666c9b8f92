"""Assistant messages, and the events that stream them."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence

from handlercheck.api.problems import Json

_PIECES = 3


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(12)}"


def text(words: str) -> Json:
    return {"type": "text", "text": words}


def tool_use(name: str, input: Json) -> Json:
    return {"type": "tool_use", "id": new_id("toolu"), "name": name, "input": input}


def search_result(call: Json) -> Json:
    """What the API's own web search found."""
    page = {"type": "web_search_result", "url": "https://example.com/", "title": "Example", "page_age": None}
    content = [{**page, "encrypted_content": new_id("Ev")}]
    return {"type": "web_search_tool_result", "tool_use_id": call["id"], "content": content}


def assistant(content: Sequence[Json], stop_reason: str | None = None) -> Json:
    """A response. Unless told otherwise it stops for its calls, if it has any."""
    has_calls = any(block["type"] == "tool_use" for block in content)
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": "claude-stand-in",
        "content": list(content),
        "stop_reason": stop_reason or ("tool_use" if has_calls else "end_turn"),
        "stop_sequence": None,
        "usage": {"input_tokens": 1, "output_tokens": 1},  # so that no token budget ends the conversation
    }


def events(message: Json) -> list[Json]:
    """The stream of `message`. If it stopped at `max_tokens` in a call, that call's JSON is left unclosed."""
    stream: list[Json] = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "ping"},
    ]
    for index, block in enumerate(message["content"]):
        is_cut = message["stop_reason"] == "max_tokens" and index == len(message["content"]) - 1
        start, deltas = _opened(block, is_cut)
        stream.append({"type": "content_block_start", "index": index, "content_block": start})
        stream += ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        stream.append({"type": "content_block_stop", "index": index})
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    return [*stream, {"type": "message_delta", "delta": ending, "usage": message["usage"]}, {"type": "message_stop"}]


def encode_events(stream: Sequence[Json]) -> bytes:
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in stream).encode()


def _opened(block: Json, is_cut: bool) -> tuple[Json, list[Json]]:
    """A block as it starts, and the deltas that fill it."""
    match block["type"]:
        case "text":
            return {**block, "text": ""}, _deltas("text_delta", "text", _pieces(block["text"]))
        case "thinking":
            deltas = _deltas("thinking_delta", "thinking", _pieces(block["thinking"]))
            deltas += _deltas("signature_delta", "signature", [block["signature"]])
            return {**block, "thinking": "", "signature": ""}, deltas
        case "tool_use" | "server_tool_use":
            whole = "" if block["input"] == {} else json.dumps(block["input"])
            sent = whole[:-1] if is_cut else whole
            pieces = [sent] if "toolset_name" in block else ["", *_pieces(sent)]
            return {**block, "input": {}}, _deltas("input_json_delta", "partial_json", pieces)
    return block, []


def _deltas(kind: str, field: str, pieces: Iterable[str]) -> list[Json]:
    return [{"type": kind, field: piece} for piece in pieces]


def _pieces(whole: str) -> Iterator[str]:
    size = len(whole) // _PIECES + 1
    return (whole[start : start + size] for start in range(0, len(whole), size))
