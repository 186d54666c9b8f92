"""One self-contained page. It runs no script, and its policy lets it load nothing."""

import re
from difflib import SequenceMatcher
from importlib.resources import files

import jinja2

from handlercheck.promises import PROMISES
from handlercheck.report import text
from handlercheck.report.model import Finding, Report

_PIECE = re.compile(r"\\.|\w+|.")
_MIN_SHARED = 0.5
_MAX_PIECES = 1000  # comparing takes quadratic time

Marked = list[tuple[str, bool]]


def render(report: Report) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["inert"] = text.inert
    page = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return page.render(report=report, text=text, promises=PROMISES, difference=difference)


def difference(finding: Finding) -> dict[str, Marked]:
    """`expected` and `saw` in pieces, with those marked that the other lacks. Empty if they have little in common."""
    expected, saw = (_PIECE.findall(text.inert(each)) for each in (finding.expected, finding.saw))
    if max(len(expected), len(saw)) > _MAX_PIECES:
        return {}
    matcher = SequenceMatcher(None, expected, saw, autojunk=False)
    if sum(block.size for block in matcher.get_matching_blocks()) < _MIN_SHARED * max(len(expected), len(saw)):
        return {}
    steps: list[tuple[str, int, int, int, int]] = list(matcher.get_opcodes())
    if steps and steps[0][0] == "insert":  # `saw` opens with the call's status, which is no difference
        steps[0] = ("equal", *steps[0][1:])
    return {
        "expected": [("".join(expected[start:end]), tag != "equal") for tag, start, end, _, _ in steps if end > start],
        "saw": [("".join(saw[start:end]), tag != "equal") for tag, _, _, start, end in steps if end > start],
    }
