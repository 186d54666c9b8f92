"""`handlercheck explain`."""

from pathlib import Path

import click


@click.command("explain")
@click.argument("name", required=False)
@click.option("--cases", "tables", multiple=True, type=Path, metavar="PATH", help="Also know your own tables.")
def command(name: str | None, tables: tuple[Path, ...]) -> None:
    """Show a contract, a case (or a glob) or a check, with its source and the usual fix.

    Without NAME, list the contracts.
    """
    from handlercheck.cli.explaining import explain
    from handlercheck.report.text import inert_lines

    for line in explain(name, tables):
        click.echo("\n".join(inert_lines(line)))
