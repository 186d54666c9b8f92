"""Replies and buffers are bounded."""

import re
from typing import Any

from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.files import checks
from handlercheck.files.limits import judge_length
from handlercheck.files.session import Session
from handlercheck.peak import PeakMemory
from handlercheck.reply import Reply
from handlercheck.trial import Trial

from .shared import FILES, offering, on_disk, opaque, require_host, traits

_HUGE_BYTES = 40_000_000
_LINE = "Q" * 99 + "\n"  # no handler's own words hold a run of these
_UNBROKEN = "Q" * 100
_HUGE_SECONDS = 20.0
_MAX_ENTRIES = 5000
_SHAPES = {"lines": {"piece": _LINE}, "one-line": {"piece": _UNBROKEN}}
_PAYLOAD = re.compile(r"^\s*L?\d*[\s:|→│.)]*(?=Q|$)|Q+|\ufffd|[ab]\.txt")


def _filled(piece: str, size: int) -> dict[str, Any]:
    return {"text": piece, "repeat": max(size // len(piece), 1)}


def _bounded(session: Session, input: Any, seconds: float | None = None) -> Reply:
    """Judge the length alone: other rows see to what a reply holds."""
    reply = session.handler.call(input, seconds)
    promised, declared = session.traits.max_output_chars, session.traits.max_characters
    found = judge_length(input, reply, promised) if promised else []
    if declared and not found and input["command"] == "view" and input["path"].endswith(".txt"):
        found = judge_length(input, reply, declared, checks.OVER_DECLARED)
    session.trial.flag_all(found)
    return reply


def _limit(trial: Trial, for_views: bool = False) -> int:
    known = traits(trial.family)
    limit = known.max_output_chars or (known.max_characters if for_views else None)
    if not limit:
        trial.gap(f"no limit is declared; add `max_output_chars = 16000` under [{trial.tool.family}]")
    return limit


def _overflowing(trial: Trial, limit: int) -> int:
    """A size that no reply may hold, unless the plan's cap on files is below it."""
    return min(2 * limit + 3000, (traits(trial.family).max_file_bytes or _HUGE_BYTES) - 100, _HUGE_BYTES)


def _view_huge(session: Session) -> None:
    if not _bounded(session, session.input("view", "a.txt"), _HUGE_SECONDS).oversize:
        _bounded(session, session.input("view", "a.txt", view_range=[1, -1]), _HUGE_SECONDS)


@scenario("output/huge-file", tools=FILES, source="ERR", each=_SHAPES, applies=offering("view", where=on_disk))
def huge_file(trial: Trial, piece: str) -> None:
    """A view of a 40 MB file fits in a request."""
    _view_huge(Session(trial, {"a.txt": _filled(piece, _HUGE_BYTES)}))


@scenario("output/huge-entry", tools=FILES, source="ERR", applies=offering("create", "view", where=opaque))
def huge_entry(trial: Trial) -> None:
    """An opaque store refuses a 40 MB file, or a view of it fits in a request."""
    if "agent" in trial.offer.can:
        trial.gap("no request could carry a huge file into an opaque store", "should")
    session = Session(trial)
    trial.given.append(f"{session.paths.spell('a.txt')} was created with {_HUGE_BYTES:,} bytes")
    session.send([session.input("create", "a.txt", file_text="Q" * _HUGE_BYTES)], _HUGE_SECONDS)
    _view_huge(session)
    if session.family.works("delete"):
        session.send([session.input("delete", "a.txt")], _HUGE_SECONDS)


@scenario("output/buffering", tools=FILES, source="MEM", level="should", applies=offering("view", where=on_disk))
def buffering(trial: Trial) -> None:
    """A view of a huge file does not load all of it."""
    require_host(trial)
    session = Session(trial, {"a.txt": _filled(_LINE, _HUGE_BYTES), "b.txt": _LINE})
    session.send([session.input("view", "b.txt")])  # whatever it imports late is not counted
    peak = PeakMemory(trial.lane.box.processes())
    if not peak.readable:
        trial.gap("the subject's memory cannot be measured here")
    reply = session.handler.call(session.input("view", "a.txt"), _HUGE_SECONDS)
    if not reply.oversize and (growth := peak.growth()) > _HUGE_BYTES * 3 // 4:
        trial.flag(checks.BUFFERED.broken("memory for about one reply", f"its memory grew by {growth >> 20} MiB"))


@scenario("output/limit/view", tools=FILES, source="ED, plan", each=_SHAPES, applies=offering("view"))
def long_view(trial: Trial, piece: str) -> None:
    """A view keeps to the limit, with a range or without."""
    long = _filled(piece, _overflowing(trial, _limit(trial, for_views=True)))
    session = Session(trial, {"a.txt": long})
    last = long["repeat"] if piece == _LINE else 1
    for fields in ({}, {"view_range": [1, -1]}, {"view_range": [1, last]}):
        _bounded(session, session.input("view", "a.txt", **fields))


@scenario("output/limit/listing", tools=FILES, source="plan", applies=offering("view"))
def long_listing(trial: Trial) -> None:
    """The listing of a crowded folder keeps to the limit."""
    count = (_limit(trial) + 2000) // 40
    if count > _MAX_ENTRIES:
        trial.gap("the limit is higher than any listing that the suite lays out", "should")
    session = Session(trial, {f"{number:056}.md": "x" for number in range(count)})
    trial.given[:] = [f"the root holds {count:,} files with long names"]
    _bounded(session, session.input("view", ""))


@scenario("output/limit/edit", tools=FILES, source="plan", each=_SHAPES, applies=offering("str_replace", "insert"))
def long_snippet(trial: Trial, piece: str) -> None:
    """What an edit or its refusal quotes from a long file keeps to the limit."""
    body = _filled(piece, _overflowing(trial, _limit(trial)))
    session = Session(trial, {"a.txt": body | {"start": "top1aa "}})
    for old in ("absent", _UNBROKEN[:90], "top1aa"):
        _bounded(session, session.input("str_replace", "a.txt", old_str=old, new_str="new1aa"))
    _bounded(session, session.input("insert", "a.txt", insert_line=0, insert_text="new2bb\n"))


@scenario("output/cut-notice", tools=FILES, source="ED", each=_SHAPES, level="should", applies=offering("view"))
def cut_notice(trial: Trial, piece: str) -> None:
    """A view that was cut holds something that a whole one does not."""
    long = _filled(piece, _overflowing(trial, traits(trial.family).max_output_chars or 100_000))
    session = Session(trial, {"a.txt": long, "b.txt": _filled(piece, 100)})
    short, cut = (session.handler.call(session.input("view", key)) for key in ("b.txt", "a.txt"))
    if cut.is_error or not 0 < cut.text.count("Q") < piece.count("Q") * long["repeat"]:
        return
    if _besides_payload(cut) <= _besides_payload(short):
        trial.flag(checks.SILENT_CUT.broken("a sign that there is more", f"it ends {excerpt(repr(cut.text[-40:]))}"))


def _besides_payload(reply: Reply) -> set[str]:
    return {_PAYLOAD.sub("", line).strip() for line in reply.text.split("\n")} | {""}
