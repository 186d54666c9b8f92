"""What a forked child does before it becomes the command."""

from __future__ import annotations

import fcntl
import os
import signal
import socket
import termios

from . import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

_CANNOT_START = 127


def become(
    argv: list[str], env: dict[str, str], cwd: str, status: socket.socket, fds: list[int], confine: Callable[[], None]
) -> NoReturn:
    """`fds` are the three standard streams and, optionally, a terminal."""
    try:
        try:
            os.setsid()
            for stream, fd in enumerate(fds[:3]):
                os.dup2(fd, stream)
            for tty in fds[3:]:
                fcntl.ioctl(tty, termios.TIOCSCTTY, 0)
                os.set_inheritable(tty, True)  # a terminal that nobody holds open hangs up
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            for number in signal.valid_signals():
                if signal.getsignal(number) == signal.SIG_IGN:  # by Python, nohup or a shell's `&`
                    signal.signal(number, signal.SIG_DFL)
            confine()
        finally:
            wire.introduce(status)
            status.recv(1)
        os.chdir(cwd)
        try:
            os.execvpe(argv[0], argv, env)
        except FileNotFoundError:
            raise OSError("no such program") from None
    except Exception as error:
        os.write(2, f"cannot start {argv[0]}: {error}\n".encode(errors="replace"))
    finally:
        os._exit(_CANNOT_START)
