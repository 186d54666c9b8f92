"""The report for a person at a terminal, and for a CI log."""

import sys
import time
from collections import Counter
from itertools import groupby

import click

from handlercheck.report.model import Finding, Report
from handlercheck.report.text import details, heading, inert, inert_lines

_COLOURS = {"pass": "green", "fail": "red", "warn": "yellow", "gap": "cyan", "waived": "blue", "unusable": "red"}
_LOG_EVERY_SECONDS = 10.0
_REDRAW_SECONDS = 0.1


class StatusLine:
    """Progress on stderr: redrawn in place on a terminal, a line now and then in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._due = time.monotonic() + (0 if self._live else _LOG_EVERY_SECONDS)

    def show(self, text: str) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + (_REDRAW_SECONDS if self._live else _LOG_EVERY_SECONDS)
            click.echo(f"\r{text}\x1b[K" if self._live else text, nl=not self._live, err=True)

    def clear(self) -> None:
        if self._live:
            click.echo("\r\x1b[K", nl=False, err=True)


def print_report(report: Report) -> None:
    for finding in report.findings:
        print_finding(finding)
    print_contracts(report)
    if report.about.unverified:
        click.echo(f"Declared but not verified: {inert(', '.join(report.about.unverified))}\n")
    for problem in report.problems:
        print_problem(problem)
    print_summary(report)


def print_finding(finding: Finding) -> None:
    click.echo(f"{_badge('fail' if finding.level == 'must' else 'warn')}  {heading(finding)}")
    click.echo(f"  {inert(finding.title)}")
    for label, text in details(finding):
        click.echo(f"  {click.style(label.ljust(8), dim=True)}  {text}")
    click.echo()


def print_contracts(report: Report) -> None:
    findings = Counter((finding.tool, finding.contract) for finding in report.findings)
    for tool, contracts in groupby(report.contracts, lambda contract: contract.tool):
        click.secho(inert(tool), bold=True)
        for contract in contracts:
            counts = [_count(contract.cases, "case"), _count(findings[tool, contract.id], "finding")]
            notes = [", ".join(filter(None, counts))] if any(counts) else []
            gaps = (gap for gap in report.gaps if (gap.tool, gap.contract) == (tool, contract.id))
            notes += [f"not checked: {inert(gap.reason)}" for gap in gaps]
            text = ("\n" + " " * 23).join(notes or [inert(contract.reason or "")])
            click.echo(f"  {_badge(contract.verdict, 6)}  {contract.id:<11}  {text}")
        click.echo()


def print_problem(problem: str) -> None:
    click.echo(click.style("error: ", fg="red", bold=True) + "\n".join(inert_lines(problem)), err=True)


def print_summary(report: Report) -> None:
    tally = Counter[str](contract.verdict for contract in report.contracts)
    contracts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in _COLOURS if verdict in tally)
    stats = f"{report.stats.cases:,} cases, {report.stats.calls:,} calls in {report.stats.seconds:.1f} s"
    parts = (contracts, stats, f"confinement: {report.about.confinement}", "--strict" if report.about.strict else "")
    click.echo(f"{_badge(report.verdict)}  {inert('; '.join(filter(None, parts)))}")


def _badge(verdict: str, width: int = 0) -> str:
    return click.style(verdict.upper().ljust(width), fg=_COLOURS[verdict], bold=True)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if number else ""
