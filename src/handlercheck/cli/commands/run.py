"""`handlercheck run`."""

from pathlib import Path

import click

from handlercheck.cli.subject import SubjectOptions, announce, subject_options
from handlercheck.errors import Unusable, unknown
from handlercheck.spec import CONTRACTS


@click.command("run")
@subject_options
@click.option("--contract", "contracts", multiple=True, metavar="ID", help="Only this contract. Repeatable.")
@click.option("--case", "cases", multiple=True, metavar="GLOB", help="Only these cases. Repeatable.")
@click.option("--json", "json_path", type=Path, metavar="FILE", help="Write the JSON report.")
@click.option("--strict", is_flag=True, help="Also fail on warnings, and on gaps that the plan does not name.")
@click.option("-n", "lanes", type=click.IntRange(1, 64), metavar="N", help="Run N cases at a time.")
def command(
    subject: SubjectOptions,
    contracts: tuple[str, ...],
    cases: tuple[str, ...],
    json_path: Path | None,
    strict: bool,
    lanes: int | None,
) -> None:
    """Hold a handler to the contracts."""
    from handlercheck.atomic import write_atomically
    from handlercheck.cli.progress import ShownProgress
    from handlercheck.conformance.catalog import cases_for
    from handlercheck.report.terminal import print_report
    from handlercheck.run import Selection, run

    if wrong := next((name for name in contracts if name not in CONTRACTS), None):
        raise Unusable(unknown("contract", wrong, CONTRACTS))
    setup = subject.setup()
    announce(setup)
    progress = ShownProgress()
    report = run(setup, cases_for, Selection(contracts, cases=cases), lanes=lanes, strict=strict, progress=progress)
    progress.line.clear()
    print_report(report)
    if json_path:
        write_atomically(json_path, report.model_dump_json(by_alias=True, indent=1))
    raise SystemExit(report.exit_status)
