"""Failed writes and overlapping edits lose nothing."""

import contextlib
import os
import resource
from collections.abc import Iterator
from typing import Any

import psutil

from handlercheck.case import scenario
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
_EACH_WRITE = {name: {"command": name} for name in _WRITES} | {"new-file": {"command": "create", "key": "b.txt"}}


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


@scenario("durability/failed-write", tools=FILES, source="MEM", each=_EACH_WRITE, applies=offering(*_WRITES))
def failed_write(trial: Trial, command: str, key: str = "a.txt") -> None:
    """A write that fails part way leaves the old text whole, and is not called a success."""
    session = Session(trial, {"a.txt": _OLD})
    if _stage(session, session.input(command, key, **_WRITES[command])):
        trial.gap("the handler's writes happen out of the suite's reach, so none could be made to fail", "should")


@scenario("durability/failed-move", tools=FILES, source="MEM", applies=offering("rename"))
def failed_move(trial: Trial) -> None:
    """A rename that copies the file keeps the old one until the copy is whole."""
    session = Session(trial, {"a.txt": _ADDED + _OLD})
    _stage(session, session.input("rename", "a.txt", "b.txt"))


def _stage(session: Session, input: Any) -> bool:
    """Make the call with too little room, and judge it. Whether it was carried out nonetheless."""
    trial, call = session.trial, session.oracle.read(input)
    require_host(trial)
    trial.given.append(f"writes fail past {_ROOM_BYTES:,} bytes of a file")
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
    if any(map(scene.has, call.expectations[0].effects)):
        return True
    claims_success = not reply.is_error and session.traits.flags_errors
    if (victims := scene.victims) and not claims_success:
        trial.flag(scene.lost((checks.FAILED_CALL_LOSS, ""), victims))
    elif claims_success:
        trial.flag(scene.violation((checks.FAILED_WRITE, ""), "an error, since the text was not stored"))
    elif scene.changes:
        trial.flag(scene.violation((checks.advice(checks.FAILED_WRITE), ""), "no half-written file"))
    return False


@scenario("durability/full-disk", tools=FILES, source="MEM", applies=offering(*_WRITES, where=on_disk))
def full_disk(trial: Trial) -> None:
    """On a full disk, an edit leaves the old text whole."""
    require_host(trial)
    session = Session(trial)
    inputs = [session.input(command, "a.txt", **_WRITES[command]) for command in filter(session.family.works, _WRITES)]
    for reply, files in FakeDisk(session, "linux").play({"a.txt": _OLD}, inputs, free_bytes=len(_ADDED) // 2):
        if (text := files.get("a.txt")) != _OLD and not (text and "new3cc" in text and "end2bb" in text):
            saw = f"{reply.status} on a full disk; a.txt is now {'absent' if text is None else excerpt(repr(text))}"
            trial.flag(checks.FAILED_CALL_LOSS.broken("a.txt as it was", saw))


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


@scenario(
    "durability/changed-by-others",
    tools=["editor"],
    source="ED",
    applies=offering("view", "str_replace", where=on_disk),
)
def changed_by_others(trial: Trial) -> None:
    """An edit keeps what somebody else saved since the last view, or is refused."""
    require_host(trial)
    session = Session(trial, {"a.txt": "one1aa\n"})
    session.call(session.input("view", "a.txt"))
    if session.oracle.tree.get("a.txt", FOLDER).kind != "file":
        trial.gap("the handler removed the file that the case needs")
    with open(os.open(trial.world.root / "a.txt", os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW), "w") as file:
        file.write("theirs2bb\n")
    trial.shown.append("(somebody adds a line to a.txt)")
    session.oracle.absorb(session.observe())
    call = session.oracle.read(session.input("str_replace", "a.txt", old_str="one1aa", new_str="new1aa"))
    scene = session.scene(call, session.handler.call(call.input))
    if (after := scene.changes.get("a.txt")) and b"theirs2bb" not in after.data:
        trial.flag(scene.violation((checks.STALE_WRITE, ""), "the added line to survive"))
