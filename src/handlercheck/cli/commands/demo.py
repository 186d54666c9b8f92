"""`handlercheck demo`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.subject import SubjectOptions, announce

if TYPE_CHECKING:
    from handlercheck.report.model import Report

REFERENCES = ("memory.py", "memory_sqlite.py", "editor.py", "bash.py", "computer.py", "loop.py")


@click.command("demo")
@click.option("--unconfined", is_flag=True, help="Do not confine the handlers: this machine is disposable.")
def command(unconfined: bool) -> None:
    """See the reference handlers pass and a naive one fail."""
    import dataclasses
    import shutil

    from handlercheck import fixtures
    from handlercheck.report.terminal import print_report, print_summary

    folder = Path(fixtures.__file__).parent
    options = SubjectOptions(unconfined=unconfined, plan=folder / "reference" / "client-tool-plan.toml")
    naive = dataclasses.replace(options, adapter=str(folder / "naive.py"), plan=None)
    announce(naive.setup())

    click.secho(f"The reference handlers, in {folder / 'reference'}:\n", bold=True)
    as_expected = True
    for name in REFERENCES:
        click.echo(f"{name:<18}", nl=False)
        if name == "computer.py" and not shutil.which("Xvfb"):
            click.echo("not run: it needs Xvfb, from the package xvfb")
            continue
        report = _gate(dataclasses.replace(options, adapter=str(folder / "reference" / name)))
        (print_report if report.exit_status else print_summary)(report)
        as_expected = as_expected and report.verdict == "pass"

    click.secho(f"\nThe memory handler that people write first, {naive.adapter}:\n", bold=True)
    report = _gate(naive)
    print_report(report)
    as_expected = as_expected and report.verdict == "fail"
    if as_expected:
        click.echo(
            "\nThat failure is the point of the demo. To check your own handler, start with `handlercheck init`."
        )
    raise SystemExit(0 if as_expected else 1)


def _gate(options: SubjectOptions) -> "Report":
    from handlercheck.conformance.catalog import cases_for
    from handlercheck.run import run

    return run(options.setup(), cases_for)
