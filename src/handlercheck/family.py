"""What the runner needs from each family of tools."""

import contextlib
import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handlercheck import spec
from handlercheck.case import Case
from handlercheck.plan import Plan
from handlercheck.subject import Lost, Offer

if TYPE_CHECKING:
    from handlercheck.handler import Handler
    from handlercheck.trial import Trial

# The package that holds each family's logic. Its tables and scenarios lie in folders of the same name.
PACKAGES = {"memory": "files", "editor": "files", "bash": "bash", "computer": "computer", "loop": "loop"}

_BASE_SECONDS = 3.0
_LATENCY_FACTOR = 10


class Unbound(Exception):
    """The harmless control did not show the handler at work in the world, so nothing else may be sent."""


@dataclass(frozen=True)
class Equipment:
    """What a family needs in a sandbox before the subject starts."""

    env: Mapping[str, str] = field(default_factory=dict)
    sockets: Sequence[Path] = ()
    resource: Any = None  # cases reach it as `trial.lane.equipment[family].resource`


class Family(ABC):
    """Examines one tool of one subject. What `bind` learns is kept here, and only read afterwards."""

    peers: Sequence[Offer] = ()  # everything that the subject serves; the gate sets it
    terminal = False  # whether the subject needs a terminal in every case
    hides_host_paths = False  # whether the model addresses files by other paths than the host's

    def __init__(self, offer: Offer, plan: Plan) -> None:
        self.offer = offer
        self.tool = offer.tool
        self.plan = plan
        self.latency = 0.0  # of the control's slowest call; the runner sets it

    @classmethod
    def equip(cls, plan: Plan, cleanup: contextlib.ExitStack) -> Equipment:
        """Called for each sandbox, if the family is listed in `lane.EQUIPPED`."""
        return Equipment()

    @classmethod  # noqa: B027
    def validate(cls, case: Case) -> None:
        """Raise `Unusable`, naming the key, if a table's `given` or steps make no sense or are not inert."""

    @abstractmethod
    def bind(self, trial: "Trial") -> None:
        """Prove with harmless calls that the handler works in the world, or raise `Unbound`."""

    @abstractmethod
    def play(self, trial: "Trial") -> None:
        """Run the table row `trial.case`."""

    def expand(self, case: Case) -> Iterable[Case]:
        """The cases that a row stands for under this offer and plan; none if it does not apply. Precedes `bind`."""
        return (case,)

    def opened(self, handler: "Handler") -> None:  # noqa: B027
        """Called each time that the adapter has been opened."""

    def blame(self, case: Case, loss: Lost) -> str:
        """The contract that a subject breaks by giving no answer."""
        return case.contract

    @property
    def prompt_seconds(self) -> float:
        """How long to wait for a call that should return at once."""
        return self.seconds_for(self.latency)

    @staticmethod
    def seconds_for(latency: float) -> float:
        return _BASE_SECONDS + _LATENCY_FACTOR * latency


def family_class(name: spec.Family) -> type[Family]:
    """Each package has a module `family` with a class `FAMILY`. It is imported only for a subject that needs it."""
    found: type[Family] = importlib.import_module(f"handlercheck.{PACKAGES[name]}.family").FAMILY
    return found
