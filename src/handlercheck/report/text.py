"""A finding as plain lines, in which whatever a handler returned stays text."""

import json

from handlercheck.checks import excerpt
from handlercheck.report.model import Finding

_STDERR_LINES = 15


def inert(text: str) -> str:
    """One line that no terminal or CI runner will act on."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
    # GitHub's older syntax and Azure's are recognised anywhere in a line; `::` only at its start.
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def inert_lines(text: str) -> list[str]:
    return [f"\\{line.lstrip()}" if line.lstrip().startswith("::") else line for line in map(inert, text.split("\n"))]


def heading(finding: Finding) -> str:
    more = len(finding.cases) - 1
    also = f"  (+{more} {'case' if more == 1 else 'cases'} with the same cause)" if more else ""
    return inert(f"{finding.contract}  {finding.tool}  {finding.case}{also}")


def details(finding: Finding) -> list[tuple[str, str]]:
    """Labelled lines, in the order in which a reader needs them."""
    lines = [
        *(("given", line) for line in finding.given),
        *(("call", excerpt(json.dumps(call, ensure_ascii=False), 400)) for call in finding.calls),
        ("expected", finding.expected),
        ("saw", finding.saw),
        *(("stderr", line) for line in finding.stderr.splitlines()[-_STDERR_LINES:]),
        ("fix", finding.fix),
        ("replay", finding.replay),
    ]
    return [(label, inert(text)) for label, text in lines]
