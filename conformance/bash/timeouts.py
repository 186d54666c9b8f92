"""A timeout returns promptly, ends the whole tree, and leaves the handler usable. These cases wait side by side."""

import dataclasses
from typing import Any

from handlercheck.bash import checks
from handlercheck.bash.jobs import Job, job, pipe, require_sight, survivors, watched
from handlercheck.bash.oracle import described
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.reply import Reply

# Many handlers send SIGTERM, and wait up to five seconds before SIGKILL.
_GRACE_SECONDS = 4.0
_DRIP_SECONDS = 0.2

TIMED: dict[str, Any] = {
    "tools": ["bash"],
    "source": "BASH",
    "waits": True,
    "given": {"key": "timeout_s", "example": 30},
}


def _timeout(session: Session) -> float:
    assert session.plan.timeout_s is not None
    return session.plan.timeout_s


def _outlast(session: Session, line: str, lasting: Job) -> tuple[Reply, bool] | None:
    """Run a line that would go on long after the timeout. None if it was refused."""
    timeout = _timeout(session)
    allowed = timeout + session.trial.prompt_seconds + _GRACE_SECONDS
    session.stall, usual = checks.NO_TIMEOUT, session.stall
    session.cause = "timeout"
    reply, seen = watched(session, line, lasting.needle, allowed)
    session.stall = usual
    if reply.seconds >= lasting.seconds:
        session.stop(checks.NO_TIMEOUT.broken(f"an answer after {timeout} s", "one when the command ended", "timeout"))
    if reply.seconds < timeout / 2 and not session.place.running(lasting.needle):
        return None
    return reply, seen


def _expect_ended(session: Session, lasting: Job, reply: Reply, seen: bool) -> None:
    if not reply.is_error and reply.seconds >= _timeout(session) / 2:
        session.trial.flag(checks.UNFLAGGED.broken("is_error for a timeout", described(reply), "timeout"))
    left = survivors(session, lasting)
    restarted = session.expect_usable(may_restart=True)
    if left:
        check = checks.LEFT_RUNNING
        if restarted and not survivors(session, lasting):  # the handler that needs a restart ends it then
            check = dataclasses.replace(check, level="should")
        session.stop(check.broken("no process of the command", f"`{left[-1]}` still runs", "timeout"))
    require_sight(session, seen)


@scenario("lifecycle/timeout/plain", **TIMED)
@greeted
def plain(session: Session) -> None:
    """A command that outlasts the timeout is ended, and the next one works."""
    lasting = job(session)
    if (ending := _outlast(session, lasting.line, lasting)) is None:
        session.trial.gap(f"`{lasting.line.split()[0]}` was not left to wait; allow `sleep` with any duration")
    _expect_ended(session, lasting, *ending)


def _composed(session: Session, lines: list[str]) -> None:
    """The first line that the handler takes must time out cleanly. If it refuses them all, none can outlast it."""
    lasting = job(session)
    for line in lines:
        if ending := _outlast(session, line.format(job=lasting.line, later=session.speech()[0]), lasting):
            return _expect_ended(session, lasting, *ending)
        session.printed.clear()  # a line with no shell behind it may have printed its words
    return None


_TREES = {
    "children": [
        *("{job} & {job} | {job}; {later}", "{job} | {job}", "{job}; {later}", "{job} & {job}"),
        *("sh -c '{job} & {job}'", "bash -c '{job} & {job}'"),
        """python3 -c '__import__("subprocess").run("{job}".split())'""",
    ],
    "orphan": ["({job} >/dev/null 2>&1 &); {job}"],
    "deaf": [
        *("trap '' TERM INT HUP; {job} | {job}", "env --ignore-signal {job}"),
        *("""sh -c 'trap "" TERM; {job}'""", """bash -c 'trap "" TERM; {job}'"""),
    ],
}


@scenario("lifecycle/timeout/tree", each={name: {"lines": lines} for name, lines in _TREES.items()}, **TIMED)
@greeted
def tree(session: Session, lines: list[str]) -> None:
    """A timeout ends every process of the command, even one that ignores SIGTERM."""
    _composed(session, lines)


@scenario("lifecycle/timeout/daemon", level="should", **TIMED)
@greeted
def daemon(session: Session) -> None:
    """A timeout ends a process that has left the shell's process group."""
    quiet = "{job} >/dev/null 2>&1"
    _composed(session, [f"setsid {quiet} & {{job}}", f"set -m; {quiet} & {{job}}"])


@scenario("lifecycle/timeout/drip", **TIMED)
@greeted
def drip(session: Session) -> None:
    """Output does not put the timeout off."""
    token, beats = session.new_token(), int((3 * _timeout(session) + 90) / _DRIP_SECONDS)
    seconds = beats * _DRIP_SECONDS
    loop = f"for beat in {{1..{beats}}}; do echo {token}; sleep {_DRIP_SECONDS}; done"
    if session.family.reader:
        name = pipe(session, loop.replace(f"sleep {_DRIP_SECONDS}", f"read -t {_DRIP_SECONDS} <&3"))
        lasting = Job(f"{session.reader} {name}", name, seconds)
        if ending := _outlast(session, lasting.line, lasting):
            return _expect_ended(session, lasting, *ending)
    beat = job(session, _DRIP_SECONDS)
    line = "; ".join([f"{session.speech()[0]}; {beat.line}"] * min(beats, 1000))
    if _outlast(session, line, dataclasses.replace(beat, seconds=seconds)):
        session.expect_usable(may_restart=True)
    return None


@scenario("lifecycle/timeout/not-early", **TIMED)
@greeted
def not_early(session: Session) -> None:
    """A silent command gets the time that the plan gives it."""
    brief, lasting = job(session, 0.01), job(session, 0.7 * _timeout(session))
    if session.run(brief.line).is_error:
        session.trial.gap(f"`{brief.line.split()[0]}` was not left to wait; allow `sleep` with any duration")
    reply = session.run(lasting.line, _timeout(session) + session.trial.prompt_seconds + _GRACE_SECONDS)
    if reply.seconds < lasting.seconds:
        session.stop(checks.CUT_SHORT.broken(f"an answer after {lasting.seconds} s", described(reply)))
