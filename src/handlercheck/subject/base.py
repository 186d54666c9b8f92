"""What every kind of subject provides. The kinds differ only in how a call is delivered."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from handlercheck.reply import Json, Reply
from handlercheck.spec import Tool
from handlercheck.world import World

if TYPE_CHECKING:
    from handlercheck.confine import Child
    from handlercheck.lane import Lane

Loss = Literal["hang", "exit", "cap", "protocol", "adapter"]


class Lost(Exception):
    """The subject gave no answer, and must be started again. The call is never resent."""

    def __init__(self, kind: Loss, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind


class Gap(Exception):
    """What the case exists to see could not be observed."""


class Inapplicable(Gap):
    """The case asks for something that cannot happen to this subject, so it is neither a pass nor a gap."""


class Again(Gap):
    """The subject, through no fault, gave no result. The case starts over in a fresh world, a few times."""


@dataclass(frozen=True)
class Offer:
    """One tool that a subject serves, and how to address it."""

    tool: Tool
    takes: str = "input"
    paths: str = "host"
    storage: str = "disk"
    # "worlds": several may be open at once. "batch", "together": those requests. "python": the worker's extras.
    can: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Opening:
    """What opening an adapter showed of it."""

    reads_user: bool = False
    attached: bool = False  # it lent the suite a shell where its work happens
    shared: bool = False  # earlier cases ran in this process, and may have left state


class Connection(ABC):
    """A running subject. Its methods raise `Lost`; `seconds` is how long an idle subject is waited for."""

    offers: Sequence[Offer]
    child: "Child"
    runtime: str = ""
    site: Path | None = None  # set if the subject cannot be told of a new root: every world is then laid here

    @abstractmethod
    def open(self, offer: Offer, world: World, seconds: float) -> Opening: ...

    @abstractmethod
    def call(self, offer: Offer, world: World, tool_use: Json, seconds: float) -> Reply: ...

    @abstractmethod
    def close(self, world: World, seconds: float) -> None: ...

    def release(self, world: World, seconds: float) -> None:
        """The case is over, and nothing will look at what closing leaves. A costly subject may stay up."""
        self.close(world, seconds)

    def request(self, op: str, fields: Json, seconds: float) -> Json:
        """Send a request that only subjects with the matching capability understand."""
        raise Lost("protocol", f"this kind of subject has no {op!r} request")

    def call_each(self, offer: Offer, world: World, tool_uses: Sequence[Json], seconds: float) -> list[Reply]:
        """Deliver the calls in order, in one exchange where the subject allows it."""
        return [self.call(offer, world, tool_use, seconds) for tool_use in tool_uses]

    def stop(self) -> None:  # noqa: B027
        """Release what the connection holds outside the sandbox."""


class Subject(ABC):
    """Something to test, not yet started."""

    @property
    @abstractmethod
    def arguments(self) -> list[str]:
        """How the command line names it."""

    @property
    def readable(self) -> Sequence[Path]:
        """Where its code and interpreter lie."""
        named = re.findall(r"/[^\s'\";:]+", " ".join(self.arguments))
        return (Path.cwd(), Path(__file__).parents[1], *map(Path, named))

    def mentions(self, text: str) -> bool:
        """A guess at what it will need, made before it starts. A wrong guess costs one restart."""
        return any(text in argument for argument in self.arguments)

    @abstractmethod
    def start(self, lane: "Lane") -> Connection:
        """Start it in the lane's sandbox, or raise `Unusable`."""


def payload(offer: Offer, tool_use: Json) -> Any:
    """What the adapter's callable takes."""
    if offer.takes == "tool_use":
        return tool_use
    if "toolset_name" in tool_use and isinstance(tool_use["input"], dict):
        return {"action": tool_use["name"], **tool_use["input"]}  # the input alone would not say which member
    return tool_use["input"]
