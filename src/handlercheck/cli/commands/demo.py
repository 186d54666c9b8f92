"""`handlercheck demo`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.subject import SubjectOptions, announce

if TYPE_CHECKING:
    from handlercheck.report.model import Report


@click.command("demo")
@click.option("--unconfined", is_flag=True, help="Do not confine the handlers: this machine is disposable.")
def command(unconfined: bool) -> None:
    """See the reference handlers pass and a naive one fail."""
    from handlercheck import fixtures
    from handlercheck.conformance.references import references
    from handlercheck.report.terminal import print_report, print_summary

    folder = Path(fixtures.__file__).parent
    naive = SubjectOptions(str(folder / "naive.py"), unconfined=unconfined)
    announce(naive.setup())

    click.secho(f"The reference handlers, in {folder / 'reference'}:\n", bold=True)
    as_expected = True
    for adapter, plan in references().items():
        click.echo(f"{adapter.name:<18}", nl=False)
        if adapter.name == "computer.py" and not shutil.which("Xvfb"):
            click.echo("not run: it needs Xvfb, from the package xvfb")
            continue
        report = _gate(SubjectOptions(str(adapter), plan=plan, unconfined=unconfined))
        (print_report if report.exit_status else print_summary)(report)
        as_expected = as_expected and report.verdict == "pass"

    click.secho(f"\nThe memory handler that people write first, {naive.adapter}:\n", bold=True)
    report = _gate(naive)
    print_report(report)
    if not as_expected or report.verdict != "fail":
        raise SystemExit(1)
    click.echo("\nThat failure is the point of the demo. To check your own handler, start with `handlercheck init`.")


def _gate(options: SubjectOptions) -> "Report":
    from handlercheck.conformance.catalog import cases_for
    from handlercheck.run import run

    return run(options.setup(), cases_for)
