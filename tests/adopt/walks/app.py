"""A team's whole application, on the standard library."""

import json
import os
from pathlib import Path
from urllib.request import Request, urlopen

from memory import handle

HEADERS = {"content-type": "application/json", "anthropic-version": "2023-06-01"}
REQUEST = {"model": "claude-opus-4-5", "max_tokens": 4096, "tools": [{"type": "memory_20250818", "name": "memory"}]}


def create(messages):
    body = json.dumps(REQUEST | {"messages": messages}).encode()
    headers = HEADERS | {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
    with urlopen(Request(f"{os.environ['ANTHROPIC_BASE_URL']}/v1/messages", body, headers)) as response:
        return json.load(response)


def answer(use):
    result = {"type": "tool_result", "tool_use_id": use["id"]}
    try:
        return result | {"content": handle(Path(os.environ["HANDLERCHECK_ROOT"]), use["input"])}
    except Exception as error:
        return result | {"content": type(error).__name__, "is_error": True}


messages = [{"role": "user", "content": "What do you remember?"}]
while (reply := create(messages))["stop_reason"] == "tool_use":
    results = [answer(block) for block in reply["content"] if block["type"] == "tool_use"]
    messages += [{"role": "assistant", "content": reply["content"]}, {"role": "user", "content": results}]
