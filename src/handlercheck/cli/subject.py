"""The options that name a subject, shared by every command that runs one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handlercheck.cli.groups import option_group
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.lane import Setup
    from handlercheck.subject import Subject

PLAN_NAMES = ("client-tool-plan.toml", "client-tool-plan.json")

_OPTIONS = (
    click.argument("adapter", required=False),
    click.option("--python", metavar="PATH", help="The application's own interpreter, for ADAPTER."),
    click.option("--exec", "exec_command", metavar="COMMAND", help="A handler in any language, over JSON lines."),
    click.option("--agent", metavar="COMMAND", help="A whole application; the suite plays the Messages API."),
    click.option("--trigger", metavar="COMMAND", help="Starts each conversation, if --agent is a server."),
    click.option("--plan", type=Path, metavar="FILE", help=f"What the handler promises. [default: {PLAN_NAMES[0]}]"),
    click.option(
        "--confinement",
        type=click.Choice(["auto", "bubblewrap", "landlock"]),
        default="auto",
        help="How the kernel confines the subject. [default: the first that works]",
    ),
    click.option("--unconfined", is_flag=True, help="Do not confine the subject: this machine is disposable."),
)


@dataclass(frozen=True)
class SubjectOptions:
    """Plain values, so that another process can make the same setup from them."""

    adapter: str | None = None
    python: str | None = None
    exec_command: str | None = None
    agent: str | None = None
    trigger: str | None = None
    plan: Path | None = None
    confinement: Any = "auto"
    unconfined: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"plan": self.plan and str(self.plan)}

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "SubjectOptions":
        return replace(cls(**values), plan=values["plan"] and Path(values["plan"]))

    @property
    def is_named(self) -> bool:
        return (self.adapter, self.exec_command, self.agent) != (None, None, None)

    @property
    def files(self) -> list[Path | None]:
        return [Path(self.adapter.partition("::")[0]) if self.adapter else None, self.plan, *map(Path, PLAN_NAMES)]

    @property
    def plan_file(self) -> Path | None:
        present = [path for name in PLAN_NAMES if (path := Path(name)).exists()]
        if not self.plan and len(present) > 1:
            raise Unusable(f"both {' and '.join(PLAN_NAMES)} are here; name one with --plan")
        return self.plan or next(iter(present), None)

    def setup(self, tables: Sequence[str] = ()) -> "Setup":
        """`tables` are a team's own, which a command that repeats a case must name too."""
        from handlercheck.confine import choose
        from handlercheck.lane import Setup
        from handlercheck.plan import load_plan

        subject = self._subject()
        plan = load_plan(self.plan_file)
        options = [*(["--plan", str(self.plan)] if self.plan else []), *["--unconfined"] * self.unconfined]
        options += (word for table in tables for word in ("--cases", table))
        return Setup(subject, plan, choose("none" if self.unconfined else self.confinement), options)

    def _subject(self) -> "Subject":
        from handlercheck.subject.stdio import ExecSubject, PythonSubject

        if [self.adapter, self.exec_command, self.agent].count(None) != 2:
            raise Unusable('name one subject: ADAPTER.py, --exec "COMMAND" or --agent "COMMAND"')
        if self.python and not self.adapter:
            raise Unusable("--python goes with ADAPTER.py; put the interpreter in the command instead")
        if self.trigger and not self.agent:
            raise Unusable("--trigger goes with --agent")
        if self.agent is not None:
            from handlercheck.subject.agent import AgentSubject

            return AgentSubject(self.agent, self.trigger)
        if self.exec_command is not None:
            return ExecSubject(self.exec_command)
        return PythonSubject(str(self.adapter), self.python)


subject_options = option_group("subject", SubjectOptions, _OPTIONS)


def announce(setup: "Setup") -> None:
    """Say, before the first call, what this kernel cannot enforce."""
    for limit in setup.confinement.unenforced:
        click.echo(f"note: {setup.confinement.name}: {limit}", err=True)
