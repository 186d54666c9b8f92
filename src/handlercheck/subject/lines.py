"""JSON lines over a pair of pipes, bounded in size and time whatever the other end does."""

import json
import os
import select
from collections.abc import Callable
from typing import Any

from handlercheck.checks import excerpt
from handlercheck.reply import Json
from handlercheck.spec import MAX_REQUEST_BYTES
from handlercheck.subject.base import Lost
from handlercheck.subject.patience import SLICE_SECONDS

# A longer line holds a result that no request could carry, so it is counted and dropped.
MAX_LINE_BYTES = MAX_REQUEST_BYTES

_SLICE_MS = int(SLICE_SECONDS * 1000)
_CHUNK_BYTES = 1 << 16
_encode = json.JSONEncoder(separators=(",", ":")).encode
_decode = json.JSONDecoder().decode


class Lines:
    """`waited` is called whenever the other end keeps us waiting, and raises to give up."""

    def __init__(self, reader: int, writer: int) -> None:
        self._reader, self._writer = reader, writer
        os.set_blocking(writer, False)
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(reader, select.POLLIN)
        self._writable.register(writer, select.POLLOUT)
        self._unread = b""
        self.is_flowing = False  # the last look found bytes waiting

    @property
    def half_line(self) -> str:
        return excerpt(self._unread.decode(errors="replace"))

    def has_more(self) -> bool:
        return bool(self._readable.poll(0))

    def send(self, message: Json, waited: Callable[[], None]) -> None:
        self.is_flowing = False
        unsent = memoryview((_encode(message) + "\n").encode())
        while unsent:
            try:
                unsent = unsent[os.write(self._writer, unsent) :]
            except BlockingIOError:
                if not self._writable.poll(_SLICE_MS):
                    waited()
            except BrokenPipeError:
                raise Lost("exit", "it closed its input") from None

    def receive(self, waited: Callable[[], None]) -> Json:
        """The next message, or `{"oversize": bytes}` in place of one past the limit."""
        while not (line := self._next_line(waited)):
            waited()
        if isinstance(line, int):
            return {"oversize": line}
        try:
            message: Any = _decode(line)
        except (ValueError, RecursionError):
            message = None
        if type(message) is not dict:
            raise Lost("protocol", f"it wrote a line that is not a JSON object: {excerpt(line)!r}. Log to stderr")
        return message

    def _next_line(self, waited: Callable[[], None]) -> str | int:
        held = bytearray()
        size = 0
        while (end := self._unread.find(b"\n")) < 0:
            self.is_flowing = bool(self._readable.poll(_SLICE_MS))
            if not self.is_flowing:
                waited()
                continue
            chunk = os.read(self._reader, _CHUNK_BYTES)
            if not chunk:
                raise Lost("exit", "it closed its output")
            if self._unread:
                size += len(self._unread)
                if size > MAX_LINE_BYTES:
                    held.clear()
                else:
                    held += self._unread
                waited()
            self._unread = chunk
        last, self._unread = self._unread[:end], self._unread[end + 1 :]
        if size + end > MAX_LINE_BYTES:
            return size + end
        held += last
        return held.decode(errors="replace").strip()
