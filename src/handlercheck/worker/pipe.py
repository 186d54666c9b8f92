"""The worker's end of the protocol, kept apart from the standard streams that the handler sees."""

import dataclasses
import json
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any


class Pipe:
    def __init__(self) -> None:
        self.reader = open(os.dup(0), "rb")  # noqa: SIM115
        self._writer = open(os.dup(1), "wb")  # noqa: SIM115
        self._asking = threading.Lock()
        self._encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain).encode
        on_terminal = os.environ.pop("HANDLERCHECK_TERMINAL", None)
        stand_in = os.open("/dev/tty" if on_terminal else os.devnull, os.O_RDWR)
        os.dup2(stand_in, 0)
        if on_terminal:
            os.dup2(stand_in, 2)  # input() writes its prompt there
        os.dup2(2, 1)
        os.close(stand_in)
        sys.stdin = open(0, closefd=False)  # noqa: SIM115
        sys.stdout = open(1, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115

    def encode(self, message: Any) -> bytes:
        # A lone surrogate comes out as its JSON escape, so the suite sees what the API would.
        return self._encode(message).encode(errors="backslashreplace") + b"\n"

    def write(self, line: bytes) -> None:
        self._writer.write(line)
        self._writer.flush()

    def send(self, message: dict[str, Any]) -> None:
        self.write(self.encode(message))

    def receive(self) -> Any:
        line = self.reader.readline()
        if not line:
            os._exit(0)
        return json.loads(line)

    def ask(self, message: dict[str, Any]) -> Any:
        with self._asking:
            self.send(message)
            return self.receive()


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True, by_alias=True)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {name: field for name, field in vars(value).items() if field is not None}
    if isinstance(value, Iterator):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not text, content blocks or a tool_result")
