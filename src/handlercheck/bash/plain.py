"""Plain bash in the subject's sandbox: the witness that a line is live."""

import contextlib
import os
from collections.abc import Iterator
from shlex import quote

from handlercheck.bash.programs import SEARCH_PATH
from handlercheck.confine import Child
from handlercheck.confine.child import readable
from handlercheck.lane import Lane
from handlercheck.world import unique_name

_QUIET_SECONDS = 30.0
_CHUNK_BYTES = 1 << 16
_KEPT_BYTES = 1 << 20


class PlainBash:
    """One shell a lane, with the application's variables. A subshell of it costs far less than a new process."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def run(self, lane: Lane, folder: str, script: str) -> str:
        """The end of what `script` prints. One that falls silent without ending is killed."""
        if self._child is None or self._child.poll() is not None:
            self._child = lane.box.spawn(["bash"], {**lane.planted, "PATH": SEARCH_PATH})
        child, end, output = self._child, unique_name("end").encode(), b""
        line = f"(cd {quote(folder)} && eval {quote(script)}) </dev/null 2>/dev/null; echo {end.decode()}\n"
        with contextlib.suppress(BrokenPipeError), open(child.stdin, "wb", closefd=False) as stdin:
            stdin.write(line.encode(errors="replace"))
        while end not in output:
            chunk = os.read(child.stdout, _CHUNK_BYTES) if readable(child.stdout, _QUIET_SECONDS) else b""
            if not chunk:
                child.close()
                self._child = None
                break
            output = output[-_KEPT_BYTES:] + chunk
        return output.partition(end)[0].decode(errors="replace")


@contextlib.contextmanager
def plain_bash() -> Iterator[PlainBash]:
    """For `Lane.resource`. The sandbox ends the shell."""
    yield PlainBash()
