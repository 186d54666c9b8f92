"""A whole application, given to `--agent`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from handlercheck.agent.connection import AgentConnection
from handlercheck.agent.habits import Habits
from handlercheck.errors import Unusable
from handlercheck.subject.base import Connection, Subject

if TYPE_CHECKING:
    from handlercheck.lane import Lane


@dataclass(frozen=True)
class AgentSubject(Subject):
    """Two shell commands. With a `trigger`, the first is a server."""

    command: str
    trigger: str | None = None
    habits: Habits = field(default_factory=Habits, compare=False)

    def __post_init__(self) -> None:
        for option, command in (("--agent", self.command), ("--trigger", self.trigger)):
            if command is not None and not command.strip():
                raise Unusable(f"{option} is empty; give it a shell command")

    @property
    def arguments(self) -> list[str]:
        return ["--agent", self.command, *(["--trigger", self.trigger] if self.trigger else [])]

    def start(self, lane: "Lane") -> Connection:
        return AgentConnection(lane, self.command, self.trigger, self.habits)
