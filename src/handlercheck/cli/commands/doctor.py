"""`handlercheck doctor`."""

import click

from handlercheck.cli.subject import SubjectOptions, subject_options

_EXIT_STATUS = {"pass": 0, "gap": 0, "warn": 1, "fail": 2}


@click.command("doctor")
@subject_options
def command(subject: SubjectOptions) -> None:
    """Check this machine, and the wiring of a subject if one is named, with harmless calls only.

    It says nothing of the handler's merits. Exit status: 0 ready, 1 a run would mislead, 2 a run is not possible.
    """
    from handlercheck.doctor import examine
    from handlercheck.report.terminal import badge
    from handlercheck.report.text import inert_lines

    status = 0
    for note in examine(
        "none" if subject.unconfined else subject.confinement, subject.setup if subject.is_named else None
    ):
        click.echo(f"{badge(note.verdict, 4)}  " + "\n      ".join(inert_lines(f"{note.topic}: {note.text}")))
        status = max(status, _EXIT_STATUS[note.verdict])
    if not subject.is_named:
        click.echo("\nName an adapter, --exec or --agent to check its wiring too.")
    raise SystemExit(status)
