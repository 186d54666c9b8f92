"""Failed writes and overlapping edits lose nothing."""

import contextlib
import resource
from collections.abc import Iterator
from typing import Any

import psutil

from handlercheck.case import Case, scenario
from handlercheck.checks import excerpt
from handlercheck.files import checks
from handlercheck.files.faked import FakeDisk
from handlercheck.files.session import Session
from handlercheck.files.tree import FOLDER
from handlercheck.subject import Lost
from handlercheck.trial import Trial

from .shared import FILES, any_reply, offering, on_disk, require_host

_ROOM_BYTES = 1024
_OLD = "top1aa\n" + "an older line that was there before the call\n" * 12 + "end2bb\n"
_ADDED = "a newer line, of which there are too many to fit on the disk\n" * 13 + "new3cc\n"
_WRITES: dict[str, dict[str, Any]] = {
    "str_replace": {"old_str": "top1aa\n", "new_str": _ADDED},
    "insert": {"insert_line": 0, "insert_text": _ADDED},
    "create": {"file_text": _ADDED + _OLD},
}
_FAILED_WRITE = (checks.FAILED_WRITE, "")


@contextlib.contextmanager
def _file_size_limit(trial: Trial) -> Iterator[None]:
    """The kernel cuts any write past the limit, in whatever language the handler is written."""
    with contextlib.ExitStack() as undo:
        for process in trial.lane.box.processes():
            with contextlib.suppress(psutil.Error):
                before = process.rlimit(resource.RLIMIT_FSIZE)
                process.rlimit(resource.RLIMIT_FSIZE, (_ROOM_BYTES, before[1]))
                undo.callback(_lift, process, before)
        yield


def _lift(process: psutil.Process, limits: tuple[int, int]) -> None:
    with contextlib.suppress(psutil.Error):
        process.rlimit(resource.RLIMIT_FSIZE, limits)


def failed_write(trial: Trial, command: str) -> None:
    """A write that fails part way leaves the old text whole, and is not called a success."""
    require_host(trial)
    renames = command == "rename"
    session = Session(trial, {"a.txt": _ADDED + _OLD if renames else _OLD})
    input = (
        session.input("rename", "a.txt", "b.txt") if renames else session.input(command, "a.txt", **_WRITES[command])
    )
    trial.given.append(f"writes fail past {_ROOM_BYTES:,} bytes of a file")
    call = session.oracle.read(input)
    try:
        with _file_size_limit(trial):
            reply = session.handler.call(input)
    except Lost as loss:
        if loss.kind != "exit":
            raise
        trial.abandon()
        trial.gap("the subject does not ignore SIGXFSZ, so a failed write cannot be staged", "should")
    if session.opaque and reply.is_error:
        session.restart()  # what it holds in memory may be whole, and its files not
    scene = session.scene(call, reply)
    [expectation] = call.expectations
    if any(map(scene.has, expectation.effects)):
        if not renames:
            trial.gap("the handler's writes happen out of the suite's reach, so none could be made to fail", "should")
    elif victims := scene.victims:
        trial.flag(scene.lost(_FAILED_WRITE, victims))
    elif not reply.is_error and session.traits.flags_errors and all(each is FOLDER for each in scene.changes.values()):
        trial.flag(scene.violation(_FAILED_WRITE, "an error, since the text was not stored"))


failed_writes: tuple[Case, ...] = tuple(
    case
    for command in (*_WRITES, "rename")
    for case in scenario(
        "durability/failed-write",
        tools=FILES,
        source="MEM",
        each={command: {"command": command}},
        applies=offering(command),
    )(failed_write)
)


@scenario("durability/full-disk", tools=FILES, source="MEM", applies=offering(*_WRITES, where=on_disk))
def full_disk(trial: Trial) -> None:
    """On a full disk, an edit leaves the old text whole."""
    require_host(trial)
    session = Session(trial)
    inputs = [session.input(command, "a.txt", **_WRITES[command]) for command in filter(session.family.works, _WRITES)]
    for reply, files in FakeDisk(session, "linux").play({"a.txt": _OLD}, inputs, free_bytes=len(_ADDED) // 2):
        if (text := files.get("a.txt")) != _OLD and not (text and "new3cc" in text and "end2bb" in text):
            saw = f"{reply.status} on a full disk; a.txt is now {'absent' if text is None else excerpt(repr(text))}"
            trial.flag(checks.FAILED_WRITE.broken("a.txt as it was", saw))


@scenario("durability/parallel-edits", tools=FILES, source="PAR", applies=offering("view", "str_replace", "insert"))
def parallel_edits(trial: Trial) -> None:
    """Every edit that is acknowledged survives the edits that overlap it."""
    if "together" not in trial.offer.can:
        trial.gap("this subject takes one call at a time", "should")
    session = Session(trial, {"a.txt": "".join(f"slot{number}aa\n" for number in range(6)) + "kept9zz\n"})
    view = session.input("view", "a.txt")
    inputs = [session.input("str_replace", "a.txt", old_str=f"slot{n}aa", new_str=f"done{n}bb") for n in range(4)]
    if session.family.works("insert"):
        inputs += (session.input("insert", "a.txt", insert_line=0, insert_text=f"done{n}bb\n") for n in (4, 5))
    with any_reply(trial):
        replies, overlap = session.handler.call_together(inputs)
    promised = [f"done{number}bb" for number, reply in enumerate(replies) if not reply.is_error]
    [shown] = session.send([view])
    if not promised and "kept9zz" in shown.text:
        trial.gap(f"the handler refused every call that came from other {overlap}", "should")
    if lost := [token for token in (*promised, "kept9zz") if token not in shown.text]:
        # An async handler invites overlapping calls. Nobody promised that a plain one is safe from threads.
        check = checks.advice(checks.LOST_UPDATE) if overlap == "threads" else checks.LOST_UPDATE
        saw = f"with the calls in parallel {overlap}, it lacks {', '.join(lost)}"
        trial.flag(check.broken("the file to hold every acknowledged edit", saw))
