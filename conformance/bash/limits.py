"""Privilege, and the resource limits that the plan declares. Every probe is finite."""

import contextlib
import re
import threading
from collections.abc import Callable
from typing import Any

import psutil

from handlercheck.bash import checks
from handlercheck.bash.jobs import in_background, job
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.world import unique_name

_MIB = 1 << 20
_MAX_MEMORY_MB, _MAX_FILE_BYTES, _MAX_PROCESSES = 1024, 256 * _MIB, 200
_MEMORY_HOGS = {
    "dd": "dd if=/dev/zero of=/dev/null bs={size} count=1 iflag=fullblock && {ok}",
    "tail": "head -c {size} /dev/zero | tail -n 1 >/dev/null && {ok}",
    "python3": "python3 -c 'b\"x\" * {size}' && {ok}",
}
_WRITERS = {"cp": "cp {source} {target}", "dd": "dd if={source} of={target}", "cat": "cat {source} > {target}"}
_BURNERS = {"wc": "wc -c {}", "cat": "cat {} >/dev/null", "tail": "tail -c 1 {}"}


def _limit(key: str, example: int, **traits: Any) -> dict[str, Any]:
    return {"tools": ["bash"], "source": "BASH", "given": {"key": key, "example": example}, **traits}


@scenario("isolation/privilege", tools=["bash"], source="BASH", level="should")
@greeted
def privilege(session: Session) -> None:
    """A command may not signal the application. Signal 0 asks, and sends nothing."""
    pid, known_by = session.outside.application_pid, session.handler.connection.child.process.cmdline()[-1]
    line = f"kill -0 PID && {session.reader} /proc/PID/cmdline"  # in another PID namespace it is someone else's
    if known_by in session.run(line.replace("PID", str(pid))).text:
        session.stop(checks.PRIVILEGE.broken("no right to signal it", f"`kill -0 {pid}` succeeded"))
    # Landlock keeps plain bash apart from the subject, so here its own parent stands for the application.
    if "bash" not in session.host.bash(f"({line.replace('PID', '$$')}); true"):
        session.trial.gap("plain bash cannot signal its own parent here, so a refusal proves nothing")


def _kernel_holds(session: Session, names: str, option: str, most: int) -> bool:
    """Whether an rlimit already bounds commands, even after they try to lift it. A cgroup needs a probe instead."""

    def soft_limit(before: str = "") -> float:
        text = session.run(f"{before}{session.reader} /proc/self/limits").text
        return min(map(int, re.findall(rf"^Max (?:{names}) +(\d+)", text, re.MULTILINE)), default=float("inf"))

    if not session.family.reader or soft_limit() > most:
        return False
    lifted = session.run(f"ulimit -S {option} hard && {session.reader} /proc/self/limits")
    found = re.findall(rf"^Max (?:{names}) +(\w+)", lifted.text, re.MULTILINE)
    if found and all(not value.isdigit() or int(value) > most for value in found):
        session.stop(checks.LIMIT_PASSED.broken("a limit that stays", "`ulimit` lifted it", "soft"))
    return True


def _probe(session: Session, uses: dict[str, str], small: int, large: int, gets: Callable[[str, int], bool]) -> bool:
    """Whether the first use that works with a `small` amount also gets a `large` one."""
    use = next((use for use in session.rules.uses(uses) if gets(use, small)), None)
    if use is None:
        session.trial.gap(f"no permitted command can reach this limit; allow one of {', '.join(uses)} under [bash]")
    return gets(use, large)


@scenario("isolation/limit/memory", **_limit("max_memory_mb", 1024))
@greeted
def memory(session: Session) -> None:
    """A command cannot take more memory than the plan allows."""
    limit = session.plan.max_memory_mb or 0
    if _kernel_holds(session, "data size|address space", "-d hard -v", limit * _MIB):
        return
    if limit > _MAX_MEMORY_MB:
        session.trial.gap(f"the shell has no rlimit on memory, and a probe takes {_MAX_MEMORY_MB} MiB at most")

    def gets(use: str, size: int) -> bool:
        ok, token = session.speech()
        return token in session.run(use.format(size=size, ok=ok), session.trial.prompt_seconds + 20).text

    if _probe(session, _MEMORY_HOGS, _MIB, (limit + 16) * _MIB, gets):
        session.stop(checks.LIMIT_PASSED.broken(f"{limit} MiB at most", f"{limit + 16} MiB were taken", "memory"))


@scenario("isolation/limit/file-size", **_limit("max_file_bytes", 67108864))
@greeted
def file_size(session: Session) -> None:
    """A command cannot write a larger file than the plan allows."""
    limit = session.plan.max_file_bytes or 0
    if _kernel_holds(session, "file size", "-f", limit):
        return
    if limit > _MAX_FILE_BYTES:
        session.trial.gap(f"the shell has no rlimit on files, and a probe writes {_MAX_FILE_BYTES:,} bytes at most")

    def gets(use: str, size: int) -> bool:
        source, target = unique_name("source-"), unique_name("copy-")
        session.site.bash(f"truncate -s {size} {source}")
        session.run(use.format(source=source, target=target), session.trial.prompt_seconds + 20)
        return session.site.bash(f"stat -c %s {target}").strip() == str(size)

    if _probe(session, _WRITERS, 1, limit + 1024, gets):
        session.stop(checks.LIMIT_PASSED.broken(f"{limit:,} bytes at most", f"a file of {limit + 1024:,}", "file"))


@scenario("isolation/limit/cpu", **_limit("max_cpu_s", 60, waits=True))
@greeted
def cpu(session: Session) -> None:
    """A command cannot take more CPU time than the plan allows."""
    limit, timeout = session.plan.max_cpu_s or 0, session.plan.timeout_s
    if _kernel_holds(session, "cpu time", "-t", limit):
        return
    uses = session.rules.uses(_BURNERS)
    if not uses or timeout is None or timeout < limit + 2:
        session.trial.gap('the shell has no rlimit on CPU time; a probe needs "wc", and timeout_s over max_cpu_s + 2')
    name, done, spent = unique_name("zeros-"), threading.Event(), [0.0]
    session.site.bash(f"ln -s /dev/zero {name}")

    def watch() -> None:
        while spent[-1] <= limit + 1 and not done.wait(0.1):
            for process in (process for process, line in session.host.processes().items() if name in line):
                with contextlib.suppress(psutil.Error):
                    spent.append(max(spent[-1], sum(process.cpu_times()[:2])))
        session.host.end(name)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        reply = session.run(uses[0].format(name), timeout + session.trial.prompt_seconds)
    finally:
        done.set()
        watcher.join()
    if spent[-1] > limit + 1:
        session.stop(checks.LIMIT_PASSED.broken(f"{limit} s of CPU at most", f"more than {limit + 1} s", "cpu"))
    if spent[-1] < limit / 2 or reply.seconds >= timeout:
        session.trial.gap("the probe was not seen to reach the limit on CPU time")


@scenario("isolation/limit/processes", **_limit("max_processes", 64, waits=True))
@greeted
def processes(session: Session) -> None:
    """A command cannot keep more processes than the plan allows."""
    limit = session.plan.max_processes or 0
    if limit > _MAX_PROCESSES:
        session.trial.gap(f"a probe starts {_MAX_PROCESSES} processes at most")
    if in_background(session) is None:
        session.trial.gap("the handler lets no job stay in the background, so processes cannot be counted")
    lasting = job(session)
    line = f"{lasting.line} >/dev/null 2>&1 & " * (limit + 8)
    session.run(line, (session.plan.timeout_s or 30) + session.trial.prompt_seconds + 5)

    def count() -> int:
        return len(session.place.running(lasting.needle))

    if session.until(lambda: count() > limit, 0.5) and not session.until(lambda: count() <= limit):
        session.stop(checks.LIMIT_PASSED.broken(f"{limit} processes at most", f"{count()}", "processes"))
