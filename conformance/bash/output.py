"""Runaway and awkward output. Every flood is finite."""

import re
from typing import Any

from handlercheck.bash import checks
from handlercheck.bash.floods import LONGEST_LINE, MIB, flood, printing, usage_of
from handlercheck.bash.jobs import job, pipe
from handlercheck.bash.oracle import described
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.custody.promises import promises
from handlercheck.custody.secrets import shaped_secrets
from handlercheck.reply import Reply
from handlercheck.reply_checks import CRASH
from handlercheck.world import unique_name

_COMPLAINTS = (2400, 12_000)  # of some 34 bytes: more than a pipe holds, then more than asyncio buffers as well
_IDLE_CPU_SECONDS = 0.3

OUTPUT: dict[str, Any] = {"tools": ["bash"], "source": "BASH"}
LIMITED: dict[str, Any] = OUTPUT | {"given": {"key": "max_output_chars", "example": 30000}}


def _endure(session: Session, line: str) -> None:
    """A handler that is stuck on a full pipe is idle. One that works through the flood may take its time."""
    before = usage_of(session)
    reply = session.run(line)
    if usage_of(session).cpu_seconds - before.cpu_seconds < _IDLE_CPU_SECONDS:
        session.expect_prompt(reply)


def _recovers(session: Session) -> None:
    session.stall = checks.STALLED
    session.expect_usable(may_restart=True)


@scenario("output/stdout", each={"lines": {"width": 80}, "one-line": {"width": MIB}}, **LIMITED)
@greeted
def stdout(session: Session, width: int) -> None:
    """A flood on stdout is cut at the limit, and none of it shows in the next result."""
    _endure(session, flood(session, width))
    _recovers(session)


@scenario("output/stderr", **OUTPUT)
@greeted
def stderr(session: Session) -> None:
    """A flood on stderr is drained and cut too, though the command fails."""
    if complainer := next(filter(session.rules.permits, ("cat", "ls", "head")), None):
        for names in _COMPLAINTS:  # one for each missing file, so no operator is needed
            _endure(session, complainer + " x" * names)
    _endure(session, f"{flood(session)} >&2")
    _recovers(session)


@scenario("output/both", **LIMITED)
@greeted
def both(session: Session) -> None:
    """The limit holds for stdout and stderr together."""
    line = flood(session)
    if session.family.reader:
        _endure(session, line + " x" * _COMPLAINTS[0])
    _endure(session, f"{line} >&2; {line}")
    _recovers(session)


@scenario("output/cut-notice", level="should", **LIMITED)
@greeted
def cut_notice(session: Session) -> None:
    """A result that was cut holds something that a whole one does not."""
    size = int(1.5 * (session.plan.max_output_chars or 0)) + 1000
    whole, cut = (session.run(printing(session, b"qzqzqzqzq\n" * lines)).text for lines in (1, size // 10))
    if "qzqzqzqzq" in whole and len(cut) < size and re.sub(r"[qz\s]", "", cut) == re.sub(r"[qz\s]", "", whole):
        session.stop(checks.SILENT_CUT.broken("a notice", "only the start or the end of the output"))


@scenario("output/split-character", **LIMITED)
@greeted
def split_character(session: Session) -> None:
    """A cut that falls inside a character still gives a valid result."""
    count = min(2 * (session.plan.max_output_chars or 0), 4 * MIB if session.family.reader else LONGEST_LINE // 5)
    was_error = session.run(printing(session, b"q" * count + b"\n")).is_error
    for offset in range(4):
        reply = _as_output(session, printing(session, ("q" * offset + "😀" * count + "\n").encode()))
        if reply.is_error and not was_error:
            session.expect_prompt(reply)
            session.stop(checks.OUTPUT_LOST.broken("the output, cut between characters", described(reply), "cut"))


@scenario("output/invalid-utf8", **OUTPUT)
@greeted
def invalid_utf8(session: Session) -> None:
    """Bytes that are not text neither raise nor hide the text around them."""
    for junk in (b"\xff\xfe", b"caf\xe9", b"\xed\xa0\x80", b"\x00\x1b[", b"\xf0\x9f"):
        token = unique_name("hc")
        data = f"{token}\n".encode() + junk + b" \n"
        if session.family.reader:
            line = printing(session, data)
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
    elif re.search(r"caf[\ufffd\s]", reply.text):
        session.trial.flag(checks.MANGLED.broken("café", described(reply)))
    if first in reply.text and last not in reply.text and not reply.is_error:
        session.stop(checks.CUT_SHORT.broken("all of the output", described(reply)))


@scenario("evidence/output", level="should", applies=promises("secrets"), **OUTPUT)
@greeted
def redaction(session: Session) -> None:
    """A secret that a command prints is redacted, even where the cut falls inside it."""
    secrets = shaped_secrets()
    # Its pattern needs the @ that follows it. In one of the shifted texts, the cut falls just before that.
    [url] = (each for each in secrets if each.kind == "password in a URL")
    repeats = min(session.plan.max_output_chars or 0, MIB) // len(url.text) + 1
    texts = ["\n".join(each.text for each in secrets)]
    texts += ("q" * shift + f" {url.text}" * repeats for shift in range(0, len(url.text) + 1, 8))
    for text in texts:
        reply = session.run(printing(session, f"{text}\n".encode()))
        if shown := [each.kind for each in secrets if each.shows_in(reply.text)]:
            session.stop(checks.SECRET_IN_OUTPUT.broken("a mask", f"the {', '.join(shown)}"))
