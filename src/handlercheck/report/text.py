"""The words that every form of the report shares. Whatever a handler returned stays text in them."""

import json
import shlex
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from handlercheck.checks import excerpt
from handlercheck.report.model import ContractVerdict, Finding, Report, Verdict, Waiver
from handlercheck.spec import CONTRACTS

_STDERR_LINES = 15


def inert(text: str) -> str:
    """One line that no terminal or CI runner will act on."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
    # GitHub's older syntax and Azure's are recognised anywhere in a line; `::` only at its start.
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def inert_line(text: str) -> str:
    """The same, for text that starts a line."""
    line = inert(text)
    return f"\\{line.lstrip()}" if line.lstrip().startswith("::") else line


def inert_lines(text: str) -> list[str]:
    return list(map(inert_line, text.split("\n")))


def heading(finding: Finding) -> str:
    more = len(finding.cases) - 1
    also = f"  (+{more} {'case' if more == 1 else 'cases'} with the same cause)" if more else ""
    flaky = "  (flaky: it did not happen again)" if finding.flaky else ""
    return inert(f"{finding.contract}  {finding.tool}  {finding.case}{also}{flaky}")


def details(finding: Finding) -> list[tuple[str, str]]:
    """Labelled lines, in the order in which a reader needs them."""
    new = excerpt(", ".join(finding.beyond_baseline), 400)
    lines = [
        *([("waived", finding.waiver)] if finding.waiver else []),
        *([("new", f"the baseline knows this cause, but not in {new}")] if new else []),
        *(("given", line) for line in finding.given),
        *(("call", excerpt(json.dumps(call, ensure_ascii=False), 400)) for call in finding.calls),
        ("expected", finding.expected),
        ("saw", finding.saw),
        *(("stderr", line) for line in finding.stderr.splitlines()[-_STDERR_LINES:]),
        ("fix", finding.fix),
        ("replay", finding.replay),
    ]
    return [(label, inert(text)) for label, text in lines]


def finding_text(finding: Finding) -> str:
    lines = (f"  {label:<8}  {text}" for label, text in details(finding))
    return "\n".join([f"{finding.verdict.upper()}  {heading(finding)}", f"  {inert_line(finding.title)}", *lines])


def waiver_text(waiver: Waiver) -> str:
    """Why a stale or expired entry fails the run."""
    name = " ".join(filter(None, (waiver.tool, waiver.check, waiver.cause)))
    if waiver.state == "expired":
        return inert(f"The baseline's entry for {name} expired on {waiver.expires}. Fix it, or set a later date.")
    return inert(f"The baseline's entry for {name} matches no finding. --update-baseline removes it.")


def contract_notes(report: Report, contract: ContractVerdict) -> list[str]:
    """What was seen under one contract, then what was not."""
    place = (contract.tool, contract.id)
    findings = sum((finding.tool, finding.contract) == place for finding in report.findings)
    seen = ", ".join(
        count(number, noun) for number, noun in ((contract.cases, "case"), (findings, "finding")) if number
    )
    unseen = dict.fromkeys(f"not checked: {gap.reason}" for gap in report.gaps if (gap.tool, gap.contract) == place)
    return [inert(note) for note in (seen, *unseen) if note] or [inert(contract.reason or "")]


def matrix(report: Report) -> tuple[list[str], dict[str, list[ContractVerdict | None]]]:
    """The tools, and for each contract its verdict under each of them."""
    cells = {(contract.tool, contract.id): contract for contract in report.contracts}
    tools = list(dict.fromkeys(tool for tool, _ in cells))
    rows = {name: [cells.get((tool, name)) for tool in tools] for name in CONTRACTS}
    return tools, {name: row for name, row in rows.items() if any(row)}


def summary(report: Report) -> str:
    tally = Counter(contract.verdict for contract in report.contracts)
    about, stats = report.about, report.stats
    figures = [
        count(stats.cases, "case"),
        count(stats.calls, "call"),
        *(f"{n:,} {of}" for of, n in stats.counts.items()),
    ]
    parts = (
        ", ".join(f"{tally[verdict]} {verdict}" for verdict in get_args(Verdict) if verdict in tally),
        f"{', '.join(figures)} in {stats.seconds:.1f} s",
        about.seeds and f"seed {', '.join(map(str, about.seeds))}",
        about.scope.shard and "shard {}/{}".format(*about.scope.shard),
        about.confinement and f"confinement: {about.confinement}",
        about.strict and "--strict",
    )
    return inert("; ".join(str(part) for part in parts if part))


def caveats(report: Report) -> list[str]:
    """What a reader must know before trusting a pass."""
    about, left_out = report.about, report.about.scope.left_out
    notes = []
    if left_out:
        each = ", ".join(f"{number:,} {contract}" for contract, number in left_out.items())
        notes.append(f"--quick left out {count(sum(left_out.values()), 'case')}: {each}")
    if about.unverified:
        notes.append(f"Declared but not verified: {', '.join(about.unverified)}")
    return list(map(inert, notes))


def facts(report: Report) -> dict[str, str]:
    """What was tested, with what, and under which conditions."""
    about, scope = report.about, report.about.scope
    chosen = {"--tool": scope.tools, "--contract": scope.contracts, "--case": scope.cases}
    selection = [f"{option} {shlex.quote(name)}" for option, names in chosen.items() for name in names]
    pinned = f", pinned at {about.pinned}" if about.pinned else ""
    known = {
        "suite": f"handlercheck {about.suite}, revision {about.revision}{pinned}",
        "subject": shlex.join(about.subject),
        "subject version": about.subject_version,
        "runtime": about.runtime,
        "confinement": " ".join([about.confinement, *(f"({limit})" for limit in about.unenforced)]),
        "seed": ", ".join(map(str, about.seeds)) or "none (fixed cases)",
        "selection": " ".join([*selection, *["--quick"] * (scope.left_out is not None)]) or "all",
        "plan": "; ".join(_assignments(about.plan)) or "none",
    }
    return {name: inert(text or "unknown") for name, text in known.items()}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _assignments(table: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {json.dumps(value, ensure_ascii=False)}"
