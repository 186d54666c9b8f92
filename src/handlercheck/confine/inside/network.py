"""Where a paused call may send. A refusal gives the error that an empty network namespace would."""

from __future__ import annotations

import errno
import os
import socket
import stat
import struct
from contextlib import suppress

from . import kernel
from .files import Files
from .seccomp import Call
from .tree import Tree, proc_field

SENDS = ("connect", "sendto", "sendmsg", "sendmmsg")
_V4_IN_V6 = bytes(10) + b"\xff\xff"
_THIS_HOST = (bytes(16), bytes(15) + b"\1", _V4_IN_V6 + bytes(4))
_LOOPBACK_V4 = _V4_IN_V6 + b"\x7f"
_MESSAGE_NAME = struct.Struct("PI")  # how struct msghdr starts
_MMSGHDR_SIZE, _MAX_MESSAGES, _MAX_ADDRESS = 64, 1024, 128
_UNCONNECTED = (b"0A", b"07")  # listening TCP and bound UDP, in /proc/net


def _destinations(name: str, call: Call) -> list[bytes]:
    if name == "connect":
        places = [(call.args[1], call.integer(2))]
    elif name == "sendto":
        places = [(call.args[4], call.integer(5))]
    else:
        count = min(call.integer(2), _MAX_MESSAGES) if name == "sendmmsg" else 1
        headers = (call.memory(call.args[1] + index * _MMSGHDR_SIZE, _MESSAGE_NAME.size) for index in range(count))
        places = [_MESSAGE_NAME.unpack(header) for header in headers]
    return [call.memory(pointer, min(size, _MAX_ADDRESS)) for pointer, size in places if pointer and size]


def _table(name: str) -> list[list[bytes]]:
    with suppress(FileNotFoundError), open(f"/proc/net/{name}", "rb") as file:
        return [line.split() for line in file][1:]
    return []


def _divert(call: Call, family: int, port: int) -> int:
    """Connect the caller's socket to a relay in its stead."""
    process = proc_field(f"{call.thread}/status", b"Tgid")
    with socket.socket(fileno=kernel.borrow_fd(process, call.integer(0))) as theirs:
        if family == socket.AF_INET:
            return theirs.connect_ex(("127.0.0.1", port))
        with suppress(OSError):
            theirs.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        return theirs.connect_ex(("::ffff:127.0.0.1", port))


class Network:
    def __init__(self, files: Files, tree: Tree, isolated: bool) -> None:
        self._files = files
        self._tree = tree
        self._isolated = isolated
        self._admitted: dict[tuple[str, bytes, int], int | None] = {}

    def admit(self, endpoints: list[tuple[str, str, int]], via: int | None) -> None:
        """Open each protocol, address and port, directly or through the relay on port `via`."""
        for protocol, address, port in endpoints:
            packed = socket.inet_pton(socket.AF_INET6, address if ":" in address else f"::ffff:{address}")
            self._admitted[protocol, packed, port] = via

    def send(self, name: str, call: Call) -> int | None:
        for address in _destinations(name, call):
            (family,) = struct.unpack_from("H", address)
            if family == socket.AF_UNIX:
                result = None if self._may_reach_unix(call, address[2:]) else errno.ECONNREFUSED
            elif family in (socket.AF_INET, socket.AF_INET6):
                result = self._internet(name, call, family, address)
            else:
                harmless = family == socket.AF_NETLINK or (family == socket.AF_UNSPEC and name == "connect")
                result = None if harmless else errno.ENETUNREACH
            if result is not None:
                return result
        return None

    def _may_reach_unix(self, call: Call, name: bytes) -> bool:
        if not name.startswith(b"\0"):
            return self._files.may_connect(call, name.partition(b"\0")[0])
        if self._isolated:
            return True
        shown = name.replace(b"\0", b"@").split()
        holders = {int(row[6]) for row in _table("unix") if row[7:] == shown}
        return not holders.isdisjoint(self._own_sockets())

    def _internet(self, name: str, call: Call, family: int, address: bytes) -> int | None:
        host = _V4_IN_V6 + address[4:8] if family == socket.AF_INET else address[8:24]
        port = int.from_bytes(address[2:4], "big")
        kind = os.getxattr(f"/proc/{call.thread}/fd/{call.integer(0)}", "system.sockprotoname")
        protocol = "tcp" if b"TCP" in kind else "udp"
        if (protocol, host, port) in self._admitted:
            via = self._admitted[protocol, host, port]
            return _divert(call, family, via) if via and name == "connect" else None
        if self._isolated:
            return None
        if host not in _THIS_HOST and not host.startswith(_LOOPBACK_V4):
            return errno.ENETUNREACH
        return None if self._serves(protocol, port) else errno.ECONNREFUSED

    def _serves(self, protocol: str, port: int) -> bool:
        """Whether every server on this port is the subject's own."""
        rows = _table(protocol) + _table(f"{protocol}6")
        servers = {int(row[9]) for row in rows if row[1].endswith(b":%04X" % port) and row[3] in _UNCONNECTED}
        return bool(servers) and servers <= self._own_sockets()

    def _own_sockets(self) -> set[int]:
        return {file.st_ino for file in self._tree.open_files() if stat.S_ISSOCK(file.st_mode)}
