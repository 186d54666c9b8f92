"""`handlercheck plan`: audit a plan, start one, or print its schema."""

import json
from pathlib import Path

import click

from handlercheck import spec
from handlercheck.errors import Unusable

TOML, JSON = Path("client-tool-plan.toml"), Path("client-tool-plan.json")


@click.group("plan")
def command() -> None:
    """Audit a client-tool plan, start one, or print its schema."""


@command.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def check(file: Path | None) -> None:
    """Audit FILE (default: client-tool-plan.toml or .json). Exit status: 0 sound, 1 unsound, 2 unreadable."""
    from handlercheck.plan.audit import audit
    from handlercheck.plan.loading import read_plan

    file = file or _plan_here()
    found = audit(read_plan(file))
    kinds = (("error", "red", found.problems), ("warning", "yellow", found.warnings), ("gap", "cyan", found.gaps))
    for label, colour, problems in kinds:
        for problem in problems:
            click.echo(f"{click.style(label.ljust(7), fg=colour)}  {problem}")
    if found.unverified and not found.problems:
        click.echo(f"declared but not verified: {', '.join(found.unverified)}")
    counts = ", ".join(f"{len(each)} {label}{'' if len(each) == 1 else 's'}" for label, _, each in kinds)
    click.echo(f"{click.format_filename(file)} is {'unsound' if found.problems else 'sound'}: {counts}")
    raise SystemExit(1 if found.problems else 0)


@command.command()
@click.argument("file", default=TOML, type=click.Path(path_type=Path))
@click.option(
    "--tool", "families", multiple=True, type=click.Choice(spec.FAMILIES), help="A tool to include. Default: all."
)
def new(file: Path, families: tuple[str, ...]) -> None:
    """Write a commented template to FILE (default: client-tool-plan.toml; - for stdout). Never overwrites."""
    from handlercheck.plan.template import template

    text = template(families or spec.FAMILIES)
    if str(file) == "-":
        click.echo(text, nl=False)
        return
    if file.suffix.lower() != ".toml":
        raise Unusable(f"{file}: the template is TOML, which can hold comments; end the name in .toml")
    try:
        with file.open("x", encoding="utf-8") as out:
            out.write(text)
    except OSError as error:
        raise Unusable(f"{file}: not written: {error.strerror}; name another file") from None
    click.echo(f"Wrote {click.format_filename(file)}. Edit it, then run `handlercheck plan check`.")


@command.command()
def schema() -> None:
    """Print the plan's JSON Schema, for editors."""
    from handlercheck.plan.schema import plan_schema

    click.echo(json.dumps(plan_schema(), indent=2))


def _plan_here() -> Path:
    present = [path for path in (TOML, JSON) if path.exists()]
    if not present:
        raise Unusable(f"there is no {TOML} or {JSON} here; name the file, or start one with `handlercheck plan new`")
    if len(present) > 1:
        raise Unusable(f"both {TOML} and {JSON} are here; name the one to check")
    return present[0]
