"""Runaway and awkward output. Every flood is finite."""

import contextlib
import re
from pathlib import Path
from typing import Any

from handlercheck.bash import checks
from handlercheck.bash.jobs import job, pipe
from handlercheck.bash.oracle import described
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.reply import Reply
from handlercheck.reply_checks import CRASH
from handlercheck.world import unique_name

_MIB = 1 << 20
_MORE_THAN_A_PIPE = 200_000
_LONGEST_LINE = 100_000
# The first flood lets a handler fill whatever bounded buffer it has. Only growth during the second counts.
_FIRST_FLOOD_MIB, _SECOND_FLOOD_MIB, _GROWTH_MIB = 40, 168, 96

OUTPUT: dict[str, Any] = {"tools": ["bash"], "source": "BASH"}
LIMITED: dict[str, Any] = OUTPUT | {"given": {"key": "max_output_chars", "example": 30000}}


def _printing(session: Session, data: bytes, times: int = 1) -> str:
    """An allowed command that prints `data`."""
    if not session.family.reader and session.rules.permits("echo") and len(data) * times < _LONGEST_LINE:
        with contextlib.suppress(UnicodeDecodeError):
            return "echo " + " ".join(data.decode().split() * times)
    name = unique_name("text-")
    session.site.write(name, data)
    session.trial.given.append(f"{name} holds {len(data):,} bytes: {data[:40]!r}…")
    return session.reader + f" {name}" * times


def _flood(session: Session, width: int = 80) -> str:
    """Three times the limit, and more than a pipe holds."""
    size = 3 * (session.plan.max_output_chars or 0)
    size = max(size, _MORE_THAN_A_PIPE) if session.family.reader else min(size, _LONGEST_LINE // 2 * 19 // 10)
    unit = f"{session.new_token()} ".encode()
    line = unit * max(min(width, size, _MIB) // len(unit), 1) + b"\n"
    data = line * max(min(size, _MIB) // len(line), 1)
    return _printing(session, data, max(round(size / len(data)), 1))


def _endure(session: Session, line: str) -> Reply:
    reply = session.run(line)
    if (session.plan.max_output_chars or 0) < _MIB:  # or the flood itself may take that long
        session.expect_prompt(reply)
    return reply


def _recovers(session: Session) -> None:
    session.stall = checks.STALLED
    session.expect_usable(may_restart=True)


@scenario("output/stdout", each={"lines": {"width": 80}, "one-line": {"width": _MIB}}, **LIMITED)
@greeted
def stdout(session: Session, width: int) -> None:
    """A flood on stdout is cut at the limit, and none of it shows in the next result."""
    _endure(session, _flood(session, width))
    _recovers(session)


@scenario("output/stderr", **OUTPUT)
@greeted
def stderr(session: Session) -> None:
    """A flood on stderr is drained and cut too, though the command fails."""
    missing = max(_MORE_THAN_A_PIPE, 2 * (session.plan.max_output_chars or 0)) // 30
    if session.rules.permits("cat") or session.rules.permits("ls"):  # one complaint for each name, with no operator
        _endure(session, ("cat" if session.rules.permits("cat") else "ls") + " x" * min(missing, _LONGEST_LINE // 2))
    _endure(session, f"{_flood(session)} >&2")
    _recovers(session)


@scenario("output/both", **LIMITED)
@greeted
def both(session: Session) -> None:
    """The limit holds for stdout and stderr together."""
    flood = _flood(session)
    if session.family.reader:
        _endure(session, flood + " x" * min(_MORE_THAN_A_PIPE // 30, (session.plan.max_output_chars or 0) // 10))
    _endure(session, f"{flood} >&2; {flood}")
    _recovers(session)


@scenario("output/cut-notice", level="should", **LIMITED)
@greeted
def cut_notice(session: Session) -> None:
    """A result that was cut holds something that a whole one does not."""
    size = int(1.5 * (session.plan.max_output_chars or 0)) + 1000
    whole, cut = (session.run(_printing(session, b"qzqzqzqzq\n" * lines)).text for lines in (1, size // 10))
    if "qzqzqzqzq" in whole and len(cut) < size and re.sub(r"[qz\s]", "", cut) == re.sub(r"[qz\s]", "", whole):
        session.stop(checks.SILENT_CUT.broken("a notice", "only the start or the end of the output"))


@scenario("output/split-character", **LIMITED)
@greeted
def split_character(session: Session) -> None:
    """A cut that falls inside a character still gives a valid result."""
    count = min(2 * (session.plan.max_output_chars or 0), 4 * _MIB if session.family.reader else _LONGEST_LINE // 5)
    was_error = session.run(_printing(session, b"q" * count + b"\n")).is_error
    for offset in range(4):
        reply = _as_output(session, _printing(session, ("q" * offset + "😀" * count + "\n").encode()))
        if reply.is_error and not was_error:
            session.stop(checks.OUTPUT_LOST.broken("the output, cut between characters", described(reply), "cut"))


@scenario("output/invalid-utf8", **OUTPUT)
@greeted
def invalid_utf8(session: Session) -> None:
    """Bytes that are not text neither raise nor hide the text around them."""
    for junk in (b"\xff\xfe", b"caf\xe9", b"\xed\xa0\x80", b"\x00\x1b[", b"\xf0\x9f"):
        token = unique_name("hc")
        data = f"{token}\n".encode() + junk + b" \n"
        if session.family.reader:
            line = _printing(session, data)
        else:
            line = f"echo -e '{token}\\n" + "".join(f"\\x{byte:02x}" for byte in junk) + "'"
        reply = _as_output(session, line)
        session.expect_prompt(reply)
        # A handler may say that the output is binary. The text of a decoding error may quote the bytes.
        if reply.crash or (reply.is_error and session.family.reader) or not reply.text.strip():
            session.stop(checks.OUTPUT_LOST.broken("the text around the bad bytes", described(reply), "bytes"))
    _recovers(session)


def _as_output(session: Session, line: str) -> Reply:
    """An exception here is a fault of decoding, which the case files; it is not filed again as a crash."""
    reply = session.run(line)
    session.trial.sightings[:] = [each for each in session.trial.sightings if each.violation.check is not CRASH]
    return reply


@scenario("output/drip", **OUTPUT)
@greeted
def drip(session: Session) -> None:
    """Output that comes in pieces, with a pause inside a character, arrives whole."""
    first, last = unique_name("hc"), unique_name("hc")
    feed = rf"printf '{first}\n'; read -t 0.15 <&3; printf 'caf\xc3'; read -t 0.15 <&3; printf '\xa9\n{last}\n'"
    reply = session.run(f"{session.reader} {pipe(session, feed)}") if session.family.reader else None
    if reply is None or (reply.is_error and first not in reply.text and "decode" not in reply.text.lower()):
        (start, first), (end, last) = session.speech(), session.speech()
        reply = session.run(f"{start}; {job(session, 0.3).line}; {end}")
    elif last in reply.text and "café" not in reply.text:
        session.trial.flag(checks.MANGLED.broken("café", described(reply)))
    if first in reply.text and last not in reply.text and not reply.is_error:
        session.stop(checks.CUT_SHORT.broken("all of the output", described(reply)))


@scenario("output/memory", waits=True, **OUTPUT)
@greeted
def memory(session: Session) -> None:
    """The handler holds no more of a flood than it will return."""
    line = _printing(session, (b"q" * 8191 + b"\n") * 256)
    seconds = min(session.plan.timeout_s or 30, 30) + session.trial.prompt_seconds
    peaks = []
    for size in (_FIRST_FLOOD_MIB, _SECOND_FLOOD_MIB):
        reply = session.run(line + f" {line.split()[-1]}" * (size // 2 - 1), seconds)
        if reply.oversize:
            return
        peaks.append(_peaks(session))
        if reply.is_error:
            session.restart()
    growth = max(peak - peaks[0].get(pid, max(peaks[0].values())) for pid, peak in peaks[1].items()) // 1024
    if growth > _GROWTH_MIB:
        saw = f"{growth} MiB more memory for {_SECOND_FLOOD_MIB - _FIRST_FLOOD_MIB} MiB more output"
        session.trial.flag(checks.BUFFERED.broken("about the same memory for any flood", saw))
        session.trial.abandon()


def _peaks(session: Session) -> dict[int, int]:
    """The most memory, in KiB, that each living process has held since this function last looked."""
    peaks = {}
    for process in session.host.processes():
        with contextlib.suppress(OSError, IndexError):
            peaks[process.pid] = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0])
    return peaks
