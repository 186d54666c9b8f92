"""The application's process and, for a server, the trigger that starts each conversation."""

import contextlib
import os
import signal
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from handlercheck.checks import excerpt
from handlercheck.subject.stdio import shell_argv

if TYPE_CHECKING:
    from handlercheck.confine import Child
    from handlercheck.lane import Lane

_FIRST_PAUSE_SECONDS = 0.02
_LONGEST_PAUSE_SECONDS = 1.0
_GRACE_SECONDS = 0.5


class Application:
    def __init__(self, lane: "Lane", command: str, trigger: str | None, env: Mapping[str, str]) -> None:
        self.is_server = trigger is not None
        self.umask = 0o022
        self._lane, self._command, self._trigger_command, self.env = lane, command, trigger, dict(env)
        self._trigger: Child | None = None
        self._processes: list[psutil.Process] | None = None
        self._trigger_waits = True  # as far as has been seen, it lasts as long as its conversation
        self._trigger_ended: float | None = None
        self._is_interrupted = False
        self._pause = _FIRST_PAUSE_SECONDS
        self.child = self._spawn()

    def restart(self) -> None:
        self.stop()
        self.child = self._spawn()

    def stop(self) -> None:
        self._end_trigger()
        self.child.close()

    def quit(self, seconds: float) -> None:
        """Ask it to exit, so that its own clean-up runs."""
        if self.child.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.child.process.pid, signal.SIGTERM)
            self.child.wait(seconds)

    def prompt(self) -> None:
        """Have a server start a conversation. Any other application starts its own."""
        if self._trigger_command is not None:
            self._end_trigger()
            self._trigger = self._lane.box.spawn(self._argv(self._trigger_command), self.env, Path.cwd())

    def interrupt(self) -> None:
        """End the trigger, as a person closes the tab."""
        if self._trigger:
            self._trigger.kill()
        self._is_interrupted = True

    def prompt_again_if_refused(self) -> None:
        """A trigger fails until the server listens, which cannot be seen from outside the sandbox."""
        if self._trigger and self._trigger.poll() and self._seconds_since_trigger() > self._pause:
            self._pause = min(1.5 * self._pause, _LONGEST_PAUSE_SECONDS)
            self._complaint = self._trigger.stderr_tail().strip()
            self.prompt()

    def note_request(self) -> None:
        self._pause = _FIRST_PAUSE_SECONDS
        if self._trigger and self._trigger.poll() is not None and not self._is_interrupted:
            self._trigger_waits = False

    def ending(self) -> str | None:
        """Why no further request will come in this conversation, if that is so."""
        if self.child.poll() is not None:
            return "it exited"
        if self._trigger_waits and self._seconds_since_trigger() > _GRACE_SECONDS:
            return "the trigger ended, and the conversation with it"
        return None

    def winding_down(self) -> str | None:
        """The same once the model's turn has ended, when a server needs no grace."""
        if self.is_server and (self._trigger is None or self._trigger.poll() is not None):
            return "the trigger ended"
        return self.ending()

    def cpu_seconds(self) -> float:
        """What it has spent so far. Its own process may be only a wrapper, such as a shell or npm."""
        spent = 0.0
        with contextlib.suppress(psutil.Error):
            if self._processes is None:
                self._processes = [self.child.process, *self.child.process.children(recursive=True)]
            for process in self._processes:
                spent += sum(process.cpu_times()[:2])
        return spent

    def trigger_report(self) -> str:
        if self._trigger is None:
            return ""
        status = self._trigger.poll()
        said = self._trigger.stderr_tail().strip() or self._complaint
        state = "" if status is None else f" ended with status {status} and"
        return f"The trigger{state} printed: {excerpt(said, 1000) or 'nothing'}"

    def _seconds_since_trigger(self) -> float:
        if self._trigger is None or self._trigger.poll() is None:
            return 0.0
        self._trigger_ended = self._trigger_ended or time.monotonic()
        return time.monotonic() - self._trigger_ended

    def _end_trigger(self) -> None:
        if self._trigger:
            self._trigger.close()
        self._trigger = self._trigger_ended = None
        self._is_interrupted = False

    def _spawn(self) -> "Child":
        self._complaint = ""
        self._processes = None
        if self.is_server:
            self.env |= dict.fromkeys(("PORT", "HANDLERCHECK_PORT"), str(self._lane.box.free_port()))
        return self._lane.spawn_subject(self._argv(self._command), self.env)

    def _argv(self, command: str) -> list[str]:
        # What it prints joins its stderr, which is always drained. On a terminal, prompts may go to either.
        output = "0<>/dev/tty >&0 2>&0" if self._lane.wants_terminal and command is self._command else ">&2"
        return shell_argv(f"umask {self.umask:03o}; exec {output}; {command}")
