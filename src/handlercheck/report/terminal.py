"""The report for a person at a terminal, and for a CI log."""

import sys
import time
from itertools import groupby

import click

from handlercheck.report.model import Finding, Report
from handlercheck.report.text import (
    caveats,
    contract_notes,
    details,
    heading,
    inert_line,
    inert_lines,
    summary,
    waiver_text,
)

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
    for waiver in report.baseline:
        if waiver.fails:
            click.echo(f"{badge('fail')}  {waiver_text(waiver)}\n")
    print_contracts(report)
    for note in caveats(report):
        click.echo(f"{note}\n")
    for problem in report.problems:
        print_problem(problem)
    if report.about.subject:
        print_summary(report)


def print_summary(report: Report) -> None:
    click.echo(f"{badge(report.verdict)}  {summary(report)}")


def print_finding(finding: Finding) -> None:
    """One that the baseline waives was read before, so it is kept short."""
    click.echo(f"{badge(finding.verdict)}  {heading(finding)}")
    click.echo(f"  {inert_line(finding.title)}")
    for label, text in details(finding)[: 1 if finding.waiver and not finding.preview else None]:
        click.echo(f"  {click.style(label.ljust(8), dim=True)}  {text}")
    click.echo()


def print_contracts(report: Report) -> None:
    for tool, contracts in groupby(report.contracts, lambda contract: contract.tool):
        click.secho(inert_line(tool), bold=True)
        for contract in contracts:
            notes = ("\n" + " " * 23).join(contract_notes(report, contract))
            click.echo(f"  {badge(contract.verdict, 6)}  {contract.id:<11}  {notes}")
        click.echo()


def print_problem(problem: str) -> None:
    click.echo(click.style("error: ", fg="red", bold=True) + "\n".join(inert_lines(problem)), err=True)


def badge(verdict: str, width: int = 0) -> str:
    return click.style(verdict.upper().ljust(width), fg=_COLOURS[verdict], bold=True)
