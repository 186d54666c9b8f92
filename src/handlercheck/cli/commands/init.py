"""`handlercheck init`."""

from pathlib import Path

import click


@click.command("init")
@click.argument("folder", default=".", type=Path)
@click.option("--tool", "tools", multiple=True, metavar="TOOL", help="A tool, or a version of one. [default: memory]")
@click.option("--language", type=click.Choice(["python", "node"]), help="Of the adapter. [default: the project's]")
@click.option("--agent", metavar="COMMAND", help="Test this whole application; it needs no adapter.")
@click.option("--trigger", metavar="COMMAND", help="Starts each conversation, if --agent is a server.")
@click.option("--ci", type=click.Choice(["github", "gitlab", "none"]), default="github", help="[default: github]")
@click.option("--source", metavar="REQUIREMENT", help="Where pip finds handlercheck in CI. [default: as it did here]")
def command(
    folder: Path,
    tools: tuple[str, ...],
    language: str | None,
    agent: str | None,
    trigger: str | None,
    ci: str,
    source: str | None,
) -> None:
    """Write an adapter, a plan, a baseline and CI workflows into FOLDER. No file is ever overwritten."""
    from handlercheck.starter import Starter, create

    starter = Starter(folder, tools, language, agent, trigger, source)
    for name, content in starter.files(ci).items():
        click.echo(f"wrote  {name}" if create(folder / name, content) else f"kept   {name} (it exists already)")
    click.echo(f"\n{starter.render('next-steps.txt', ci=ci)}", nl=False)
