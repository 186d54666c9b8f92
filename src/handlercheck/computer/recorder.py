"""Every input event that an X server receives, whichever client sent it and whichever window got it.

The RECORD extension gives one ordered stream of events and chosen requests. That matters for other scripts:
xdotool lends a spare key the character, presses it and takes the character back, so only the keyboard map
of that very moment says what was typed.
"""

import select
import struct
from collections.abc import Sequence
from typing import Any

from Xlib import X, display
from Xlib.ext import record

from handlercheck.computer import keys
from handlercheck.computer.events import Event
from handlercheck.errors import Unusable

SEND_EVENT, CHANGE_KEYBOARD_MAPPING, NO_OPERATION = 25, 100, 127
EVENT = struct.Struct("=BB2xI12xhh4xH2x")  # type, keycode or button, time, x, y, modifiers
QUIET_ROUNDS = 2
PATIENCE_S = 60
RESEND_S = 0.2
SILENT = "the suite's X server stopped answering"

_NOTHING = {
    **dict.fromkeys(("core_requests", "core_replies", "delivered_events", "device_events", "errors"), (0, 0)),
    **dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0)),
    **dict.fromkeys(("client_started", "client_died"), False),
}
RANGES: Any = [
    {**_NOTHING, "device_events": (X.KeyPress, X.MotionNotify)},
    *({**_NOTHING, "core_requests": (code, code)} for code in (SEND_EVENT, CHANGE_KEYBOARD_MAPPING, NO_OPERATION)),
]


class Recorder:
    """Listens on a connection of its own. `control` is the suite's other connection to the same server."""

    def __init__(self, control: display.Display) -> None:
        self._control = control
        self._stream = display.Display(control.get_display_name())
        self._events: list[Event] = []
        self._down: dict[int, str] = {}  # a key keeps the name that it went down with
        self._marks = 0
        self._started = False
        first, last = control.display.info.min_keycode, control.display.info.max_keycode
        self._keymap: dict[int, Sequence[int]] = dict(
            enumerate(control.get_keyboard_mapping(first, last - first + 1), first)
        )
        record.EnableContext(
            self._receive,
            display=self._stream.display,
            opcode=self._stream.display.get_extension_major(record.extname),
            context=self._stream.record_create_context(0, [record.AllClients], RANGES),
            defer=True,
        )
        self._stream.flush()
        while not self._started:
            if not self._read(PATIENCE_S):
                raise Unusable(SILENT)

    def close(self) -> None:
        self._stream.close()

    def drain(self) -> list[Event]:
        """The events since the last call, including those that a client has sent but the server not yet read.

        The server takes its ready clients in turn, so round trips that bring nothing new mean that nobody is waiting.
        """
        quiet = 0
        while quiet < QUIET_ROUNDS:
            before = len(self._events)
            self._catch_up()
            quiet = quiet + 1 if len(self._events) == before else 0
        events, self._events = self._events, []
        return events

    def wait(self, seconds: float) -> None:
        """Return when the server has something new, or after `seconds`."""
        select.select([self._stream], [], [], seconds)

    def _catch_up(self) -> None:
        """A mark that is recorded while the server clears a backlog can be dropped, so a late one is sent again."""
        mark = self._marks + 1
        for _ in range(int(PATIENCE_S / RESEND_S)):
            self._control.no_operation()
            self._control.sync()
            while self._marks < mark and self._read(RESEND_S):
                pass
            if self._marks >= mark:
                return
        raise Unusable(SILENT)

    def _read(self, seconds: float) -> bool:
        arrived = bool(select.select([self._stream], [], [], seconds)[0])
        if arrived:
            self._stream.pending_events()
        return arrived

    def _receive(self, reply: Any) -> None:
        self._started = True
        if reply.category == record.FromServer:
            for fields in EVENT.iter_unpack(reply.data):
                self._event(*fields)
        elif reply.category == record.FromClient and not reply.client_swapped:
            data = bytes(reply.data)
            while data:
                size = 4 * struct.unpack_from("=2xH", data)[0] or len(data)
                self._request(data[:size], ours=reply.id_base == self._control.display.info.resource_id_base)
                data = data[size:]

    def _request(self, request: bytes, ours: bool) -> None:
        if request[0] == NO_OPERATION:
            self._marks += ours
        elif request[0] == SEND_EVENT and len(request) == 12 + EVENT.size:
            self._event(*EVENT.unpack_from(request, 12))
        elif request[0] == CHANGE_KEYBOARD_MAPPING and len(request) > 8:
            count, first, width = struct.unpack_from("=xB2xBB", request)
            symbols = memoryview(request[8:]).cast("I").tolist()
            self._keymap |= {first + row: symbols[row * width : (row + 1) * width] for row in range(count)}

    def _event(self, kind: int, detail: int, ms: int, x: int, y: int, state: int) -> None:
        if kind == X.MotionNotify:
            self._events.append(Event("move", (x, y), ms=ms))
        elif kind in (X.ButtonPress, X.ButtonRelease):
            self._events.append(Event("press" if kind == X.ButtonPress else "release", button=detail, ms=ms))
        elif kind == X.KeyPress:
            self._down[detail] = key = self._symbol(detail, 0)
            self._events.append(Event("keydown", key=key, text=keys.text_of(self._symbol(detail, state)), ms=ms))
        elif kind == X.KeyRelease and detail in self._down:
            self._events.append(Event("keyup", key=self._down.pop(detail), ms=ms))

    def _symbol(self, keycode: int, state: int) -> str:
        """What a key means under these modifiers, by section 5 of the core protocol."""
        row = [*self._keymap.get(keycode, ()), *[X.NoSymbol] * 6]
        plain, shifted = row[4:6] if state & X.Mod5Mask and row[4] else row[:2]
        lower, upper = keys.from_keysym(plain), keys.from_keysym(shifted or plain)
        if not shifted and plain < 0x1000 and len(lower) == len(lower.upper()) == 1:
            lower, upper = lower.lower(), lower.upper()
        locked = bool(state & X.LockMask) and lower.upper() == upper
        return upper if bool(state & X.ShiftMask) != locked else lower
