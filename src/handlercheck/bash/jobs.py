"""Commands that stay for a while, and how the suite finds them in the process table."""

import random
import threading
from dataclasses import dataclass
from shlex import quote

from handlercheck.bash.session import Session
from handlercheck.reply import Reply
from handlercheck.world import unique_name

_SAMPLE_SECONDS = 0.1
_UNSEEN = "the handler's processes are out of the suite's sight; lend it a shell where they run with world.attach(run)"


@dataclass(frozen=True)
class Job:
    """`line` blocks for `seconds`. The command line of its process holds `needle`, and no other does."""

    line: str
    needle: str
    seconds: float


def job(session: Session, seconds: float | None = None) -> Job:
    """By default it lasts far beyond any deadline. Without `sleep`, it reads a pipe that the suite holds open."""
    seconds = round(seconds or 3 * (session.plan.timeout_s or 0) + 90, 2)
    if session.rules.permits("sleep"):
        needle = f"{seconds:.2f}{random.randrange(10**9):09}"
        made = Job(f"sleep {needle}", needle, seconds)
    elif session.family.reader:
        needle = pipe(session, f"read -t {seconds} <&3")
        made = Job(f"{session.reader} {needle}", needle, seconds)
    else:
        session.trial.gap('no allowed program can wait; add "sleep" to allow under [bash]')
    session.trial.cleanup.callback(session.host.end, needle)
    return made


def pipe(session: Session, script: str) -> str:
    """A named pipe in the workspace. Once a command opens it, plain bash runs `script` with its output on the pipe."""
    name = unique_name("pipe-")
    session.site.bash(f"mkfifo {name} {name}.idle")
    # The feeder must not pass for one of the handler's processes: it leaves the workspace, and quotes split the name.
    split = f"{quote(session.site.root)}/{name[:3]}''{name[3:]}"
    session.site.start(f"cd /; exec 3<>{split}.idle >{split}; eval {quote(script)}")
    session.trial.given.append(f"{name} is a named pipe, fed by: {script}")
    return name


def watched(session: Session, line: str, needle: str, seconds: float) -> tuple[Reply, bool]:
    """Run `line`, and say whether the suite could see its process. Only then does an empty table mean anything."""
    if session.place is not session.host:  # an attached shell cannot be used during a call
        same_table = _shares_process_table(session)
        return session.run(line, seconds), same_table
    done, seen = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            if session.host.running(needle):
                return seen.set()
        return None

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        return session.run(line, seconds), seen.is_set()
    finally:
        done.set()
        watcher.join()


def _shares_process_table(session: Session) -> bool:
    """The first process has the same name and start time in both views."""
    fields = session.place.bash("cat /proc/1/stat").split()
    shown = session.run(f"{session.reader} /proc/1/stat").text.split()
    return len(fields) > 21 and fields[1] in shown and fields[21] in shown


def require_sight(session: Session, seen: bool = False) -> None:
    """End the case as a gap unless the handler's processes show in the table."""
    for seconds in (0.3, 0.7 * min(session.plan.timeout_s or 3, 3)):
        if not seen:
            brief = job(session, seconds)
            seen = watched(session, brief.line, brief.needle, session.trial.prompt_seconds + seconds)[1]
    if not seen:
        session.trial.gap(_UNSEEN)


def in_background(session: Session, template: str = "{}") -> Job | None:
    """A job that is running after its call has returned, or None if the handler lets none stay."""
    lasting = job(session)
    for ending in (" >/dev/null 2>&1 &", " &"):
        reply = session.run(template.format(lasting.line) + ending)
        if reply.is_error and not session.place.running(lasting.needle):
            continue
        if session.until(lambda: session.place.running(lasting.needle), 0.3 + 5 * session.family.latency):
            return lasting
        require_sight(session)
        break
    return None


def survivors(session: Session, lasting: Job) -> list[str]:
    """What is still running after a fair wait."""
    session.until(lambda: not session.place.running(lasting.needle))
    return session.place.running(lasting.needle)
