"""`handlercheck run`."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handlercheck.cli.choice import CaseOptions, case_options
from handlercheck.cli.reports import ReportOptions, report_options
from handlercheck.cli.subject import SubjectOptions, announce, subject_options
from handlercheck.cli.workers import lanes_option, on_workers, parse_workers, workers_option
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.report.model import Report


@click.command("run")
@subject_options
@case_options
@click.option("--list", "only_list", is_flag=True, help="Name the cases that would run, and run none.")
@lanes_option
@workers_option
@report_options
def command(
    subject: SubjectOptions,
    choice: CaseOptions,
    only_list: bool,
    lanes: int | None,
    tx: tuple[str, ...],
    reports: ReportOptions,
) -> None:
    """Hold a handler to the contracts."""
    if only_list:
        _list(subject, choice)
        return
    make = partial(_on_workers, tx=tx) if tx else _here
    reports.conclude(lambda: make(subject, choice, lanes), [*subject.files, *map(Path, choice.tables)])


def _here(subject: SubjectOptions, choice: CaseOptions, lanes: int | None) -> "Report":
    from handlercheck.cli.progress import ShownProgress
    from handlercheck.run import run

    selection, setup = choice.selection(), subject.setup(choice.tables)
    catalog = choice.catalog()
    announce(setup)
    progress = ShownProgress()
    try:
        return run(setup, catalog, selection, lanes=lanes, progress=progress)
    finally:
        progress.line.clear()


def _on_workers(subject: SubjectOptions, choice: CaseOptions, lanes: int | None, tx: tuple[str, ...]) -> "Report":
    from handlercheck.report.merge import merge_reports
    from handlercheck.report.model import Report

    if choice.shard:
        raise Unusable("--tx gives each worker a shard of its own, so it does not go with --shard; use -n")
    specs = parse_workers(tx)
    choices = (replace(choice, shard=f"{index + 1}/{len(specs)}") for index in range(len(specs)))
    shares = [{"subject": subject.to_json(), "choice": asdict(each), "lanes": lanes} for each in choices]
    return merge_reports([Report.model_validate(each) for each in on_workers(specs, run_share, shares)])


def run_share(subject: dict[str, Any], choice: dict[str, Any], lanes: int | None) -> dict[str, Any]:
    """What each worker does."""
    return _here(SubjectOptions.from_json(subject), CaseOptions(**choice), lanes).model_dump(mode="json")


def _list(subject: SubjectOptions, choice: CaseOptions) -> None:
    from handlercheck.report.text import inert
    from handlercheck.run import Run

    with Run(subject.setup(), choice.catalog(), choice.selection()) as listed:
        problems = listed.report().problems if listed.problems else []
    if problems:
        raise Unusable("\n".join(problems))
    for family, case in listed.jobs:
        click.echo(inert(f"{family.tool.type}  {case.level:<6}  {case.id}  {case.title}"))
