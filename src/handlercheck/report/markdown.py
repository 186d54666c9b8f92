"""A summary for a CI job's page. All that a handler can influence stands in fenced blocks."""

import re
from collections.abc import Iterable, Iterator

from handlercheck.report.model import Report
from handlercheck.report.text import (
    caveats,
    count,
    facts,
    finding_text,
    inert,
    inert_lines,
    matrix,
    summary,
    waiver_text,
)

# GitHub drops a job summary of more than 1 MiB.
MAX_FINDINGS_BYTES = 500_000

_CELLS = {"pass": "pass", "fail": "**FAIL**", "warn": "**warn**", "gap": "_gap_", "waived": "waived"}


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def fenced(lines: Iterable[str]) -> str:
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def _blocks(report: Report) -> Iterator[str]:
    yield f"## handlercheck: {report.verdict.upper()}"
    yield _escaped(summary(report))
    if report.problems:
        yield fenced(line for problem in report.problems for line in inert_lines(f"error: {problem}"))
    if report.contracts:
        yield _table(report)
    if notes := [*(waiver_text(waiver) for waiver in report.baseline if waiver.fails), *caveats(report)]:
        yield fenced(notes)
    yield from _findings(report)
    if report.gaps:
        gaps = (inert(f"{gap.contract}  {gap.tool}  {gap.reason}") for gap in report.gaps)
        yield _folded(f"Not checked: {count(len(report.gaps), 'gap')}", fenced(gaps))
    yield _folded("About this run", fenced(f"{name:<16} {text}" for name, text in facts(report).items()))


def _table(report: Report) -> str:
    tools, rows = matrix(report)
    lines = [["contract", *map(_escaped, tools)], ["---"] * (1 + len(tools))]
    lines += ([name, *(_CELLS[cell.verdict] if cell else "" for cell in cells)] for name, cells in rows.items())
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _findings(report: Report) -> Iterator[str]:
    size = 0
    for shown, finding in enumerate(report.findings):
        text = fenced([finding_text(finding)])
        if (size := size + len(text.encode())) > MAX_FINDINGS_BYTES:
            yield f"The other reports hold {count(len(report.findings) - shown, 'more finding')}."
            return
        yield _folded(f"Waived under {finding.contract}", text) if finding.waiver else text


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&|~!@#$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", inert(text))
