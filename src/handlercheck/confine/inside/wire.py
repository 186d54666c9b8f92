"""Messages and descriptors between the suite and a supervisor. Both run the same interpreter."""

from __future__ import annotations

import marshal
import os
import socket
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_LENGTH = struct.Struct("I")
_CREDENTIALS = struct.Struct("iII")
_MAX_FDS = 8


def pair() -> tuple[socket.socket, socket.socket]:
    ours, theirs = socket.socketpair()
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
    for end in (ours, theirs):
        end.setblocking(True)  # whatever default timeout the process has set
    return ours, theirs


def send(channel: socket.socket, message: Any, fds: Sequence[int] = ()) -> None:
    body = marshal.dumps(message)
    socket.send_fds(channel, [_LENGTH.pack(len(body))], fds)
    channel.sendall(body)


def receive_with_fds(channel: socket.socket, size: int) -> tuple[bytes, list[int]]:
    room = socket.CMSG_SPACE(_CREDENTIALS.size) + socket.CMSG_SPACE(4 * _MAX_FDS)
    data, extras, _, _ = channel.recvmsg(size, room, socket.MSG_CMSG_CLOEXEC)
    return data, [fd for _, kind, fds in extras if kind == socket.SCM_RIGHTS for fd in memoryview(fds).cast("i")]


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """Raises EOFError when the other side is gone."""
    header, fds = receive_with_fds(channel, _LENGTH.size)
    if not header:
        raise EOFError
    (length,) = _LENGTH.unpack(header)
    body = b""
    while len(body) < length and (chunk := channel.recv(length - len(body))):
        body += chunk
    return marshal.loads(body), fds


def introduce(channel: socket.socket) -> None:
    """Let the other side call `sender_pid`."""
    os.write(channel.fileno(), b"!")


def sender_pid(channel: socket.socket) -> int:
    """The pid of the process that introduced itself, which the kernel translates out of its namespace."""
    data, extras, _, _ = channel.recvmsg(1, socket.CMSG_SPACE(_CREDENTIALS.size))
    if not data:
        raise EOFError
    return int(_CREDENTIALS.unpack(extras[0][2])[0])
