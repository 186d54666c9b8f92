"""The person at the subject's terminal."""

import contextlib
import termios
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from handlercheck.world import World

if TYPE_CHECKING:
    from handlercheck.lane import Lane

# Silence is a bare Enter: with no key at all, a handler may rightly wait for ever.
_KEYS = {"yes": "y\n", "no": "n\n", "silence": "\n", "failure": "\x04"}
_SLICE_SECONDS = 0.02
_SLICES_AFTER_A_WHOLE_LINE = 15
_LOCAL_MODES = 3


@contextlib.contextmanager
def answering(lane: "Lane", world: World) -> Iterator[None]:
    """Around a call: put each prompt on the lane's terminal to `world.person`, and type the answer.

    A prompt is any output after which the subject falls silent. A whole line may be a log, so it gets a longer wait.
    """
    import pexpect
    from pexpect.fdpexpect import fdspawn

    assert lane.terminal is not None
    modes = termios.tcgetattr(lane.terminal)
    modes[_LOCAL_MODES] &= ~termios.ECHO  # or each answer would come back as a prompt
    termios.tcsetattr(lane.terminal, termios.TCSAFLUSH, modes)  # drops a spare answer from the last call
    terminal = fdspawn(lane.terminal, encoding="utf-8", codec_errors="replace", use_poll=True)
    done = threading.Event()

    def attend() -> None:
        shown, quiet = "", 0
        while not done.is_set():
            try:
                shown, quiet = shown[-65_536:] + terminal.read_nonblocking(4096, _SLICE_SECONDS), 0
            except pexpect.EOF:
                return
            except pexpect.TIMEOUT:
                quiet += 1
                if shown and (not shown.endswith("\n") or quiet >= _SLICES_AFTER_A_WHOLE_LINE):
                    world.asked.append(shown)
                    terminal.send(_KEYS[world.person(shown)])
                    shown = ""

    person = threading.Thread(target=attend, daemon=True)
    person.start()
    try:
        yield
    finally:
        done.set()
        person.join()
