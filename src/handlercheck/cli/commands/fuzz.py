"""`handlercheck fuzz`."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.reports import ReportOptions, report_options
from handlercheck.cli.subject import SubjectOptions, announce, subject_options
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.report.model import Report

MAX_SECONDS = 7 * 24 * 3600

corpus_option = click.option(
    "--corpus",
    type=Path,
    default=Path(".handlercheck/corpus"),
    metavar="DIR",
    help="Keeps inputs and failures between campaigns. [default: .handlercheck/corpus]",
)


@click.command("fuzz")
@subject_options
@click.option("--time", "seconds", type=float, default=60, metavar="SECONDS", help="The budget. [default: 60]")
@click.option("--seed", type=int, metavar="N", help="Repeat a campaign's choices. [default: a new one]")
@corpus_option
@click.option("--tool", "tools", multiple=True, metavar="NAME", help="Only this tool or family. Repeatable.")
@click.option("-n", "processes", type=click.IntRange(1, 64), default=1, metavar="N", help="Use N cores. [default: 1]")
@report_options
def command(
    subject: SubjectOptions,
    seconds: float,
    seed: int | None,
    corpus: Path,
    tools: tuple[str, ...],
    processes: int,
    reports: ReportOptions,
) -> None:
    """Search for faults with generated calls, and save each as a small case."""

    def make() -> "Report":
        from handlercheck.fuzz.campaign import Orders
        from handlercheck.fuzz.crew import fuzz
        from handlercheck.report.terminal import StatusLine

        if not 0 < seconds <= MAX_SECONDS:
            raise Unusable(f"--time {seconds:g}: give more than 0 seconds, and at most {MAX_SECONDS:,}")
        setup = subject.setup()
        announce(setup)
        orders = Orders(seconds, secrets.randbelow(10**9) if seed is None else seed, corpus, tools)
        line = StatusLine()
        line.show("starting the subject")
        try:
            return fuzz(setup, orders, processes, line.show)
        finally:
            line.clear()

    reports.conclude(make, subject.files)
