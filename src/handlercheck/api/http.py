"""An HTTP server that works only while its owner waits for a request, so it needs no thread."""

import contextlib
import selectors
import socket
import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import h11

from handlercheck.spec import MAX_REQUEST_BYTES

MAX_PEERS = 256
SEND_SECONDS = 60.0
_READ_BYTES = 1024 * 1024


class Peer:
    """One client connection. Once it has failed, whatever is sent on it is dropped."""

    def __init__(self, sock: socket.socket, selector: selectors.BaseSelector) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(SEND_SECONDS)
        selector.register(sock, selectors.EVENT_READ, self)
        self.is_open = True
        self._sock, self._selector = sock, selector
        self._http = h11.Connection(h11.SERVER)
        self._head: h11.Request | None = None
        self._parts: list[bytes] = []
        self._size = 0

    def read(self) -> "HttpRequest | None":
        """Take in what has arrived. Gives the request once it is whole."""
        try:
            data = self._sock.recv(_READ_BYTES)
            # Nothing is pipelined behind a POST, so a client that writes out of turn is not speaking HTTP.
            if data and self._http.their_state in (h11.IDLE, h11.SEND_BODY):
                self._http.receive_data(data)
                return self._parse()
        except (OSError, h11.ProtocolError):
            pass
        self.close()
        return None

    def send(self, status: int, headers: Mapping[str, str], body: bytes, *, cut: bool = False) -> None:
        """Respond. With `cut`, the connection drops before the body is complete."""
        length = {"transfer-encoding": "chunked"} if cut else {"content-length": str(len(body))}
        head = h11.Response(status_code=status, headers=list({**headers, **length}.items()))
        self._write([head, h11.Data(body)] if cut else [head, h11.Data(body), h11.EndOfMessage()])
        if self._http.states == {h11.CLIENT: h11.DONE, h11.SERVER: h11.DONE}:
            self._http.start_next_cycle()
        else:
            self.close()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._selector.unregister(self._sock)
            self._sock.close()

    def _parse(self) -> "HttpRequest | None":
        while (event := self._http.next_event()) is not h11.NEED_DATA:
            if isinstance(event, h11.Request):
                self._head, self._parts, self._size = event, [], 0
                if self._http.they_are_waiting_for_100_continue:
                    self._write([h11.InformationalResponse(status_code=100, headers=[])])
            elif isinstance(event, h11.Data):
                self._size += len(event.data)
                if self._size <= MAX_REQUEST_BYTES:
                    self._parts.append(event.data)
            else:
                return self._finish()
        return None

    def _finish(self) -> "HttpRequest":
        assert self._head is not None
        headers: dict[str, str] = {}
        for raw_name, raw_value in self._head.headers:
            name, value = raw_name.decode(), raw_value.decode("latin-1")
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        body = b"".join(self._parts) if self._size <= MAX_REQUEST_BYTES else b""
        self._parts = []
        path = self._head.target.decode("latin-1").partition("?")[0]
        return HttpRequest(self, self._head.method.decode(), path, headers, body, self._size)

    def _write(self, events: Iterable[h11.Event]) -> None:
        try:
            self._sock.sendall(b"".join(self._http.send(event) or b"" for event in events))
        except (OSError, h11.ProtocolError):
            self.close()


@dataclass(frozen=True)
class HttpRequest:
    """A body over the API's limit is counted in `size`, and not kept."""

    peer: Peer
    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes
    size: int


class HttpServer:
    """Serves a listening socket, which stays its owner's to close."""

    def __init__(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        self._listener = listener
        self._selector = selectors.DefaultSelector()
        self._selector.register(listener, selectors.EVENT_READ)
        self._ready: deque[HttpRequest] = deque()

    def receive(self, seconds: float) -> HttpRequest | None:
        deadline = time.monotonic() + seconds
        while not self._ready:
            left = deadline - time.monotonic()
            for key, _ in self._selector.select(max(left, 0)):
                if key.data is None:
                    self._accept()
                elif request := key.data.read():
                    self._ready.append(request)
            if left <= 0:
                break
        return self._ready.popleft() if self._ready else None

    def hang_up(self) -> None:
        """Drop every client, and whatever it has sent."""
        while self._accept():
            pass
        for key in list(self._selector.get_map().values()):
            if key.data is not None:
                key.data.close()
        self._ready.clear()

    def close(self) -> None:
        self.hang_up()
        self._selector.close()

    def _accept(self) -> bool:
        with contextlib.suppress(OSError):
            sock, _ = self._listener.accept()
            if len(self._selector.get_map()) > MAX_PEERS:
                sock.close()
            else:
                Peer(sock, self._selector)
            return True
        return False
