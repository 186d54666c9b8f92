"""Output that imitates the marker by which a handler finds the end of a command."""

import os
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
_WORD = re.compile(r"[\w<>@#=:~*\[\]-]{3,80}")
_TELLING = re.compile(r"end|done|exit|eo[fc]|sentinel|mark|finish|ready|prompt", re.IGNORECASE)
_DECORATED = re.compile(r"([_<>@#=:~*-])\1")
_CAPITALS = re.compile(r"[A-Z]{3}")
_LITERAL = re.compile(r"""(["'`])([^\n]{3,200}?)\1""")
_HOLE = re.compile(r"\$?\{[^{}]*\}")
_SOURCES = (".py", ".js", ".mjs", ".ts")
_MAX_FILES, _MAX_FILE_BYTES, _MAX_MARKERS = 20, 200_000, 60
_LINES_A_CALL = 60
_FIRST_COUNTS = ("", "1", "2", "3")


def _sources(arguments: list[str]) -> list[str]:
    """The text of the subject's file, and of the files beside it that it names, directly or not."""
    words = (Path(word.partition("::")[0]) for argument in arguments for word in (argument, *argument.split()))
    paths = [path for path in dict.fromkeys(words) if path.suffix in _SOURCES and os.path.isfile(path)]
    texts: list[str] = []
    for path in paths:  # the list grows
        if len(texts) < _MAX_FILES and path.stat().st_size <= _MAX_FILE_BYTES:
            texts.append(path.read_text(errors="replace"))
            beside = sorted(each for each in path.parent.glob(f"*{path.suffix}") if each.is_file())
            paths += [each for each in beside if each not in paths and each.stem in texts[-1]]
    return texts


def written_in_source(arguments: list[str]) -> list[str]:
    """Marker-like words in the subject's string literals, the likeliest first. A hole in one may be a counter."""
    ranks: dict[str, int] = {}
    for text in _sources(arguments):
        for _, literal in _LITERAL.findall(text):
            for count in _FIRST_COUNTS:
                for word in _WORD.findall(re.sub(r"\\[nt]|%[sd]", " ", _HOLE.sub(count, literal))):
                    ranks[word] = sum(bool(sign.search(word)) for sign in (_TELLING, _DECORATED, _CAPITALS))
    return sorted((word for word, rank in ranks.items() if rank > 1), key=lambda word: -ranks[word])[:_MAX_MARKERS]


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
