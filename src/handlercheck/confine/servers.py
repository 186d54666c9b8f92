"""The TCP servers that `[subject] connect` opens, and the relay that carries them into a network namespace."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from handlercheck.errors import Unusable

_RESOLV_CONF = Path("/etc/resolv.conf")
_DNS_PORT = 53


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    addresses: tuple[str, ...]

    @classmethod
    def resolve(cls, text: str) -> "Server":
        try:
            parts = urlsplit(f"//{text}")
            if not (parts.hostname and parts.port):
                raise ValueError("write it as HOST:PORT")
            found = socket.getaddrinfo(parts.hostname, parts.port, type=socket.SOCK_STREAM)
        except (ValueError, OSError) as error:
            raise Unusable(f"[subject] connect: cannot use {text!r}: {error}") from None
        return cls(parts.hostname, parts.port, tuple(dict.fromkeys(str(entry[4][0]) for entry in found)))

    @property
    def named(self) -> bool:
        return self.host not in (*self.addresses, "localhost")

    def endpoints(self, *, resolver: bool) -> list[tuple[str, str, int]]:
        """Each protocol, address and port to admit; with `resolver`, the name servers too if the host needs them."""
        found = [("tcp", address, self.port) for address in self.addresses]
        if resolver and self.named and _RESOLV_CONF.exists():
            lines = [line.split() for line in _RESOLV_CONF.read_text().splitlines()]
            found += [("udp", line[1].partition("%")[0], _DNS_PORT) for line in lines if line[:1] == ["nameserver"]]
        return found


@contextlib.contextmanager
def relay(listener: socket.socket, server: Server) -> Iterator[int]:
    """Forward each connection to `server`. Yields the listener's port."""
    thread = threading.Thread(target=_accept, args=(listener, server), name="handlercheck-relay", daemon=True)
    thread.start()
    try:
        yield listener.getsockname()[1]
    finally:
        listener.shutdown(socket.SHUT_RDWR)
        thread.join()


def _accept(listener: socket.socket, server: Server) -> None:
    with contextlib.suppress(OSError):
        while True:
            threading.Thread(target=_forward, args=(listener.accept()[0], server), daemon=True).start()


def _forward(inner: socket.socket, server: Server) -> None:
    with contextlib.suppress(OSError), inner, socket.create_connection((server.host, server.port)) as outer:
        replies = threading.Thread(target=_pump, args=(outer, inner), daemon=True)
        replies.start()
        _pump(inner, outer)
        replies.join()


def _pump(source: socket.socket, sink: socket.socket) -> None:
    with contextlib.suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while chunk := source.recv(1 << 16):
            sink.sendall(chunk)
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)
