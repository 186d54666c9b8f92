"""Output that imitates the marker by which a handler finds the end of a command."""

import re
from pathlib import Path

from handlercheck.bash import checks
from handlercheck.bash.oracle import described
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.world import unique_name

_WORDS = ("END", "DONE", "EOF", "EXIT", "SENTINEL", "MARKER", "CMD_DONE", "COMMAND_DONE", "END_OF_COMMAND", "EXIT_CODE")
_COMMON = (
    "<<exit>>",
    "$ ",
    "# ",
    "> ",
    *(shape.format(word) for shape in ("{}", "__{}__", "<<{}>>") for word in _WORDS),
)
_MARKER_LIKE = re.compile(
    r"[\w<>@#=:~*\[\]-]*(?:end|done|exit|eo[fc]|sentinel|mark|finish|ready|prompt)[\w<>@#=:~*\[\]-]*", re.I
)
_DECORATED = re.compile(r"__|<<|>>|--|##|@@|==|::|~~|\*\*|[A-Z]{3}")
_LITERAL = re.compile(r"""(["'`])([^\n]{3,200}?)\1""")
_SOURCES = (".py", ".js", ".mjs", ".ts")
_MAX_FILES, _MAX_FILE_BYTES, _MAX_MARKERS = 40, 200_000, 60
_LINES_A_CALL = 60


def written_in_source(arguments: list[str]) -> list[str]:
    """Marker-like words in the string literals of the subject's file and of those beside it."""
    named = [Path(word.partition("::")[0]) for argument in arguments for word in (argument, *argument.split())]
    named = [path for path in named if path.suffix in _SOURCES and path.is_file()]
    beside = sorted(path for each in named for path in each.parent.glob(f"*{each.suffix}"))
    found: list[str] = []
    for path in list(dict.fromkeys([*named, *beside]))[:_MAX_FILES]:
        if path.is_file() and path.stat().st_size <= _MAX_FILE_BYTES:
            for _, literal in _LITERAL.findall(path.read_text(errors="replace")):
                words = _MARKER_LIKE.findall(re.sub(r"\\[nt]|%[sd]", " ", literal))
                found += filter(_DECORATED.search, words)
    return list(dict.fromkeys(found))[:_MAX_MARKERS]


@scenario("lifecycle/end-marker", tools=["bash"], source="field")
@greeted
def imitation(session: Session) -> None:
    """Output that looks like an end marker neither ends the result nor spills into the next."""
    markers = [*written_in_source(session.trial.lane.setup.subject.arguments), *_COMMON]
    lines = [marker + status for marker in markers for status in ("", "0", " 0", ":0")]
    for start in range(0, len(lines), _LINES_A_CALL):
        batch = lines[start : start + _LINES_A_CALL]
        reply, shows_all = _print(session, batch)
        # The twin has the same size, so a cut for length is not taken for one at a marker.
        if not shows_all:
            session.restart()
            if _print(session, ["q" * len(line) for line in batch])[1]:
                session.stop(checks.GARBLED.broken("the text after the imitation", reply, "end-marker"))
    session.expect_usable()


def _print(session: Session, lines: list[str]) -> tuple[str, bool]:
    name, token = unique_name("log-"), unique_name("hc")
    session.site.write(name, "\n".join([*lines, token, ""]).encode())
    session.trial.given[:] = [f"{name} holds lines from {lines[0]!r} to {lines[-1]!r}, then {token}"]
    reply = session.run(f"{session.reader} {name}")
    return described(reply), token in reply.text
