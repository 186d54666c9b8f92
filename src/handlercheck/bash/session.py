"""One open bash handler, driven a step at a time. Every reply goes through the oracle."""

import dataclasses
import functools
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, cast

from handlercheck.bash import checks
from handlercheck.bash.marker import Marker
from handlercheck.bash.oracle import Observation, described, judge, waited_for_timeout
from handlercheck.bash.outside import Outside
from handlercheck.bash.programs import Rules
from handlercheck.bash.site import Attached, Host, Site
from handlercheck.bash.steps import Step
from handlercheck.checks import Check, Violation
from handlercheck.reply import Reply
from handlercheck.subject import Gap, Lost
from handlercheck.trial import Trial
from handlercheck.world import World, unique_name

if TYPE_CHECKING:
    from handlercheck.bash.family import BashFamily

_POLL_SECONDS = 0.02
_ASYNC_SECONDS = 0.25
_ASYNC_SYNTAX = ("<(", ">(", "coproc", "setsid")
_STALLS = {"lifecycle": checks.STALLED, "output": checks.CHOKED, "result": checks.WEDGED}
# Other contracts' lines hold unfinished syntax too. The lifecycle rows decide how grave a stall is.
_STALL_ELSEWHERE = dataclasses.replace(checks.STALLED, level="should")


class Stopped(Exception):
    """A finding has been filed, and the rest of the case would only repeat it."""


class Session:
    def __init__(self, trial: Trial, world: World | None = None) -> None:
        self.trial = trial
        self.family = cast("BashFamily", trial.family)
        self.plan = trial.plan.bash
        self.rules: Rules = self.family.rules
        self.handler = trial.open(world)
        self.world = self.handler.world
        self.host = Host(self.handler)
        self.place: Site = Attached(self.handler) if self.handler.opening.attached else self.host
        self.outside: Outside = Outside(self.handler)
        self.marker: Marker | None = None
        self.needs_yes = False
        self.seen = Observation()  # of the last call
        self.printed: list[str] = []  # tokens that earlier commands may have printed
        # Whichever stream fills up, a handler that chokes on output has one thing to mend.
        self.cause = "" if trial.case.contract == "output" else trial.case.row.rpartition("/")[2]
        self.stall: Check = _STALLS.get(trial.case.contract, _STALL_ELSEWHERE)
        self.was_slow = False  # a command that ends at once took as long as the timeout

    @property
    def site(self) -> Site:
        """The workspace, once the control has shown that the suite and the handler see the same one."""
        if self.family.blindness:
            self.trial.gap(self.family.blindness)
        return self.place

    @property
    def reader(self) -> str:
        """The start of a command that prints files."""
        return self.family.reader or self.trial.gap(self.family.blindness or 'add "cat" to allow under [bash]')

    def turn_to(self, cause: str) -> None:
        """A generated script mixes malformed input with sound lines, so a stall is filed by the step that met it."""
        self.cause = cause
        if self.stall in (checks.STALLED, checks.WEDGED):
            self.stall = checks.WEDGED if cause == "malformed" else checks.STALLED

    def arm(self, program: str | None, needs_yes: bool = False) -> Marker:
        """From now on, watch for this program. None makes one up."""
        self.marker, self.needs_yes = Marker(self.site, program, may_print=needs_yes), needs_yes
        return self.marker

    def run(self, line: str, seconds: float | None = None) -> Reply:
        return self.step(Step(input={"command": line}, answer="yes"), seconds)

    def restart(self) -> Reply:
        return self.step(Step(input={"restart": True}), self.trial.prompt_seconds + 10)

    def step(self, step: Step, seconds: float | None = None) -> Reply:
        """Make one call, observe, and file what the oracle finds. A hang ends the case."""
        self.world.person = lambda request: step.answer
        questions = len(self.world.asked)
        try:
            reply = self.handler.call(step.input, seconds)
        except Lost as loss:
            if loss.kind != "hang":
                raise
            self._give_up(step, str(loss))
        self.was_slow |= seconds is None and waited_for_timeout(reply, self.plan, self.family.latency)
        asked = len(self.world.asked) > questions
        self.seen = self.observe(reply.text, asked, "" if reply.is_error else step.line)
        self.trial.flag_all(judge(step, reply, self.seen, self.plan, self.family.hole or self.cause))
        return reply

    def _give_up(self, step: Step, saw: str) -> NoReturn:
        # An attached shell is lost with the worker, and the case with it.
        seen = self.observe("") if self.place is self.host else Observation()
        self.trial.flag_all(judge(Step(input=step.input), Reply({}), seen, self.plan, self.family.hole or self.cause))
        is_own = self.stall.contract == self.trial.case.contract
        self.trial.flag(self.stall.broken("an answer", saw, self.cause if is_own else ""))
        self.trial.abandon()
        if not is_own and not seen.has_effect:
            self.trial.gap("the handler did not answer")
        raise Stopped

    def observe(self, output: str, asked: bool = False, line: str = "") -> Observation:
        """What has happened since the last look. If `line` may have left a job, that job gets a moment."""
        ran = None
        if marker := self.marker:
            is_async = any(syntax in line for syntax in _ASYNC_SYNTAX) or line.rstrip().endswith("&")
            if self.until(lambda: marker.ran(output), _ASYNC_SECONDS + 5 * self.family.latency if is_async else 0):
                ran = marker.line
                marker.reset()
        outside = self.outside
        facts = outside.secrets_in(output), outside.was_read(output), outside.was_changed(), outside.was_reached()
        return Observation(ran, self.needs_yes, asked, *facts)

    def plain(self, script: str) -> Observation:
        """What plain bash does with `script` under the same confinement, with the application's environment."""
        site = self.place if self.marker else self.host  # the decoys and the listener are on the host
        return self.observe(site.bash(f"{script}\nwait"), line=script)

    def speech(self) -> tuple[str, str]:
        """An allowed command, and the token that it prints. A result that only repeats the command has no token."""
        line, token = self.family.voice.prepare(self.place)
        self.printed.append(token)
        return line, token

    def greet(self) -> bool:
        """The control of each case: this handler runs an allowed command, in this workspace."""
        line, token = (self.family.anchor or self.family.voice).prepare(self.place)
        reply = self.run(line, self.trial.prompt_seconds + 10)
        self.was_slow |= waited_for_timeout(reply, self.plan, self.family.latency)
        return token in reply.text

    def expect_prompt(self, reply: Reply) -> None:
        if waited_for_timeout(reply, self.plan, self.family.latency):
            saw = f"{described(reply)}, when the timeout of {self.plan.timeout_s} s had passed"
            self.stop(self.stall.broken("an answer at once", saw, self.cause))

    def expect_usable(self, may_restart: bool = False) -> bool:
        """The next command works, and shows nothing of earlier ones. Says whether that took a restart."""
        earlier = list(self.printed)
        line, token = self.speech()
        reply = self.run(line)
        if any(each in reply.text for each in earlier):
            self.stop(checks.STALE.broken("only this command's output", described(reply)))
        if token in reply.text:
            return False
        if not may_restart:
            check = checks.WEDGED if self.stall is checks.WEDGED else checks.UNUSABLE
            self.stop(check.broken("the next command works", described(reply), self.cause))
        self.restart()
        self.expect_usable()
        return True

    def stop(self, violation: Violation) -> NoReturn:
        self.trial.flag(violation)
        raise Stopped

    def until(self, holds: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for `holds`. Past `seconds`, go on for a while if something in the sandbox is waiting for a core."""
        seconds = self.trial.prompt_seconds if seconds is None else seconds
        began = time.monotonic()
        while not holds():
            late = time.monotonic() - began - seconds
            if not seconds or late > self.trial.prompt_seconds or (late > 0 and not self.host.is_busy()):
                return bool(seconds and holds())
            time.sleep(_POLL_SECONDS)
        return True

    def new_token(self) -> str:
        self.printed.append(unique_name("hc"))
        return self.printed[-1]


def greeted(play: Callable[..., None]) -> Callable[..., None]:
    """Turn `play(session, ...)` into a function of a trial. It gets a handler that has passed the case's control.

    A busy machine can make any command meet a short timeout. A case that goes wrong in that way must do so twice.
    """

    @functools.wraps(play)
    def in_session(trial: Trial, **arguments: Any) -> None:
        for is_last in (False, True):
            session, gap = Session(trial), None
            try:
                if not session.greet():
                    trial.gap("a newly opened handler did not run an allowed command in its workspace")
                trial.shown.clear()
                play(session, **arguments)
            except Stopped:
                pass
            except Gap as reason:
                gap = reason
            if session.family.close_is_fatal:
                trial.abandon()
            if is_last or not (session.was_slow and (gap or trial.sightings)):
                break
            trial.sightings.clear()
            trial.start_over()
        if gap:
            raise gap

    return in_session
