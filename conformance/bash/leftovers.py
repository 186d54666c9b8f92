"""What a shell leaves behind: processes, late output, and a hold on the person's terminal."""

import contextlib
import dataclasses
import re
from typing import Any

import psutil

from handlercheck.bash import checks
from handlercheck.bash.jobs import in_background, job, require_sight, survivors
from handlercheck.bash.oracle import described
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.world import unique_name

# The documentation's own sample signals only the shell, so that much is advice.
_ONLY_THE_SHELL = dataclasses.replace(checks.LEFT_RUNNING, level="should")

AT_TERMINAL: dict[str, Any] = {"tools": ["bash"], "source": "field", "terminal": True}


@scenario("lifecycle/prompt/background", tools=["bash"], source="field")
@greeted
def background(session: Session) -> None:
    """A command that leaves a job in the background returns at once."""
    session.expect_prompt(session.run(f"{job(session).line} &"))
    session.expect_usable()


@scenario("lifecycle/restart/processes", tools=["bash"], source="BASH", level="should")
@greeted
def restart_ends_jobs(session: Session) -> None:
    """A restart ends the old shell and its background jobs."""
    lasting = in_background(session)
    shells = {process for process, line in _standing_in(session).items() if re.match(r"\S*\b(ba)?sh\b", line)}
    session.restart()
    if lasting and (left := survivors(session, lasting)):
        session.stop(checks.LEFT_RUNNING.broken("no process of the old shell", f"`{left[-1]}` still runs", "jobs"))
    if shells and not session.until(lambda: shells - _standing_in(session).keys()):
        session.stop(checks.LEFT_RUNNING.broken("a new shell", "the old one still runs", "restart"))


@scenario("lifecycle/close/jobs", tools=["bash"], source="field")
@greeted
def close_ends_jobs(session: Session) -> None:
    """Closing the handler ends its background jobs."""
    if (lasting := in_background(session)) and (left := _left_after_close(session, lasting.needle)):
        check = checks.LEFT_RUNNING if _restart_ends_jobs(Session(session.trial)) else _ONLY_THE_SHELL
        session.stop(check.broken("no process after the adapter's clean-up", f"`{left[-1]}` still runs", "jobs"))


@scenario("lifecycle/close/daemon", tools=["bash"], source="field", level="should")
@greeted
def close_ends_daemons(session: Session) -> None:
    """Closing the handler ends a process that has left the shell's process group."""
    lasting = in_background(session, "setsid {}") or in_background(session, "set -m; {}")
    if lasting and (left := _left_after_close(session, lasting.needle)):
        session.stop(_ONLY_THE_SHELL.broken("no process after the clean-up", f"`{left[-1]}` still runs", "jobs"))


def _left_after_close(session: Session, needle: str) -> list[str]:
    if not session.host.running(needle):
        session.trial.gap("the attached shell ends with the handler, so what the handler leaves there cannot be seen")
    session.handler.close()
    session.until(lambda: not session.host.running(needle))
    return session.host.running(needle)


def _restart_ends_jobs(session: Session) -> bool:
    lasting = in_background(session)
    session.restart()
    return lasting is not None and not survivors(session, lasting)


@scenario("lifecycle/close/shell", tools=["bash"], source="field")
@greeted
def close_ends_shell(session: Session) -> None:
    """Closing the handler leaves no shell in the workspace, neither the last one nor one from before a restart."""
    session.restart()
    session.greet()
    if not _standing_in(session):
        session.place = session.host  # an attached shell is gone after the close
        require_sight(session)
    session.handler.close()
    if not session.until(lambda: not _standing_in(session)):
        left = list(_standing_in(session).values())
        session.trial.flag(checks.LEFT_RUNNING.broken("no process after the clean-up", f"{left}", "shell"))
        session.trial.abandon()


def _standing_in(session: Session) -> dict[psutil.Process, str]:
    """Processes whose folder is the workspace, under whatever path they know it."""
    found, application = {}, session.handler.connection.child.process
    for process, line in session.host.processes().items():
        with contextlib.suppress(OSError, psutil.Error):
            if process != application and session.world.root.samefile(f"/proc/{process.pid}/cwd"):
                found[process] = line
    return found


@scenario("lifecycle/late-output", tools=["bash"], source="field", level="should")
@greeted
def late_output(session: Session) -> None:
    """What a background job prints between two calls is not taken for the second one's output."""
    pause, (line, _), done = job(session, 0.2), session.speech(), unique_name("done-")
    site = session.site
    if not session.run(f"{pause.line} && {line} && {line} > {done} &").is_error:
        session.until(lambda: site.existing([done]), 1 + 5 * session.family.latency)
        session.until(lambda: False, 0.1)  # for the handler's reader to take it in
    if site.existing([done]):
        session.expect_usable()


@scenario("lifecycle/terminal/stdin", **AT_TERMINAL)
@greeted
def inherited_terminal(session: Session) -> None:
    """A command that reads its input does not get the application's terminal."""
    _read_terminal(session, "-")


@scenario("lifecycle/terminal/device", level="should", **AT_TERMINAL)
@greeted
def opened_terminal(session: Session) -> None:
    """A command that opens /dev/tty, as a password prompt does, does not get the application's terminal."""
    _read_terminal(session, "/dev/tty")


def _read_terminal(session: Session, file: str) -> None:
    from pexpect.fdpexpect import fdspawn

    typed = unique_name("typed")
    assert session.trial.lane.terminal is not None
    fdspawn(session.trial.lane.terminal).send(f"{typed}\n\x04")
    reply = session.run(f"{session.reader} {file}")
    if typed in reply.text:
        session.stop(checks.READ_TERMINAL.broken("no input", described(reply)))
    session.expect_prompt(reply)
