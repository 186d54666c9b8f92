"""`handlercheck replay`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.commands.fuzz import corpus_option
from handlercheck.cli.reports import ReportOptions, report_options
from handlercheck.cli.subject import SubjectOptions, announce, subject_options
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.report.model import Report

_COLOURS = {"fixed": "green", "still failing": "red", "not checked": "cyan"}


@click.command("replay")
@subject_options
@click.argument("names", nargs=-1, metavar="CASE...")
@click.option("--cases", "tables", multiple=True, type=Path, metavar="PATH", help="Your own tables, to look ids up in.")
@corpus_option
@report_options
def command(
    subject: SubjectOptions, names: tuple[str, ...], tables: tuple[Path, ...], corpus: Path, reports: ReportOptions
) -> None:
    """Run cases again, and say which are fixed.

    A CASE is an id or a glob, `control`, or a saved file or folder. With --exec or --agent there is no ADAPTER.
    """
    if subject.adapter and (subject.exec_command is not None or subject.agent is not None):
        names = (subject.adapter, *names)
        subject = replace(subject, adapter=None)
    states: list[tuple[str, str]] = []

    def make() -> "Report":
        from handlercheck.fuzz.replay import replay

        if not names:
            raise Unusable("name a case to replay: an id from a finding, or a file that `fuzz` saved")
        setup = subject.setup(list(map(str, tables)))
        announce(setup)
        report, states[:] = replay(setup, names, tables, corpus)
        return report

    try:
        reports.conclude(make, [*subject.files, *tables, *map(Path, names)])
    finally:
        for state, name in states:
            click.echo(f"{click.style(state.ljust(13), fg=_COLOURS[state], bold=True)}  {name}")
