"""Reads the arguments of `handlercheck run`, from a test file or from pytest's command line."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import pytest

from handlercheck.cli.choice import CaseOptions, case_options
from handlercheck.cli.reports import baseline_option, strict_option
from handlercheck.cli.subject import SubjectOptions, subject_options
from handlercheck.cli.workers import lanes_option
from handlercheck.errors import Unusable

_GROUP = "handlercheck"
_SUBJECTS = {"adapter": "FILE", "exec": "COMMAND", "agent": "COMMAND"}
_OTHERS = {"python": "PATH", "trigger": "COMMAND", "plan": "FILE"}


@dataclass(frozen=True)
class Asked:
    subject: SubjectOptions
    choice: CaseOptions
    lanes: int | None
    strict: bool
    baseline: Path | None


@click.command(add_help_option=False)
@subject_options
@case_options
@lanes_option
@strict_option
@baseline_option
def _asked(**options: object) -> Asked:
    return Asked(**options)  # type: ignore[arg-type]


def parse(arguments: Sequence[str]) -> Asked:
    try:
        asked: Asked = _asked.main(list(arguments), standalone_mode=False)
    except click.UsageError as error:
        raise Unusable(f"{shlex.join(arguments)}: {error.format_message()}") from None
    return asked


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup(_GROUP, "the subject of handlercheck's own suites (default: the reference handlers)")
    if group.options:
        return
    for name, value in (_SUBJECTS | _OTHERS).items():
        group.addoption(f"--{name}", dest=f"{_GROUP}_{name}", metavar=value, help="As for `handlercheck run`.")
    group.addoption(f"--{_GROUP}", metavar="ARGUMENTS", help='Any more of them, as in --handlercheck="--strict".')


def chosen(config: pytest.Config) -> dict[str, list[str]]:
    """The arguments for each subject that pytest's command line asks for, by a short name."""
    given = {name: value for name in _SUBJECTS | _OTHERS if (value := config.getoption(f"{_GROUP}_{name}", None))}
    arguments = [value if name == "adapter" else f"--{name}={value}" for name, value in given.items()]
    arguments += shlex.split(config.getoption(_GROUP, None) or "")
    if given.keys() & _SUBJECTS:
        return {"subject": arguments}
    from handlercheck.conformance.references import references

    return {adapter.stem: [str(adapter), f"--plan={plan}", *arguments] for adapter, plan in references().items()}


def chosen_subjects(config: pytest.Config) -> dict[str, SubjectOptions]:
    return {name: parse(arguments).subject for name, arguments in chosen(config).items()}
