"""What an oracle can hold against a handler."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["must", "should"]


@dataclass(frozen=True)
class Check:
    """One property. `title` says what went wrong, `fix` what usually mends it."""

    id: str
    contract: str
    level: Level
    title: str
    fix: str

    def broken(self, expected: str, saw: str, cause: str = "", picture: bytes | None = None) -> "Violation":
        return Violation(self, expected, saw, cause, picture)


@dataclass(frozen=True)
class Violation:
    """One sighting of a broken check. Those with the same check and `cause` make one finding."""

    check: Check
    expected: str
    saw: str
    cause: str = ""  # a short stable word that tells separate mistakes under one check apart
    picture: bytes | None = None  # PNG

    @property
    def blames_loop(self) -> bool:
        """A fault of the loop may show during any tool's case."""
        return self.check.contract == "pairing"


def excerpt(text: str, limit: int = 200) -> str:
    """The two ends of a long text."""
    if len(text) <= limit:
        return text
    return f"{text[: limit * 3 // 4]}… [{len(text):,} characters] …{text[-limit // 4 :]}"
