"""A broken rule of the Messages API."""

from dataclasses import dataclass, replace
from typing import Any, Literal

DOCS = "https://platform.claude.com/docs/en"
HANDLE_TOOL_CALLS = f"{DOCS}/agents-and-tools/tool-use/handle-tool-calls"
THIRD_PARTY = "seen only in third-party code"

Json = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    """A rule, and what was seen that breaks it. Modules keep each rule as a constant and fill it in with `seen`."""

    rule: str
    level: Literal["must", "should"]
    message: str
    fix: str
    source: str
    detail: str = ""
    where: tuple[str | int, ...] = ()  # the path to the offending value, from the value that was checked

    def seen(self, detail: str, *where: str | int) -> "Problem":
        return replace(self, detail=detail, where=where)

    def under(self, *parents: str | int) -> "Problem":
        return replace(self, where=(*parents, *self.where))

    @property
    def location(self) -> str:
        """The path as the API's own errors write it, such as `messages.2.content.0`."""
        return ".".join(map(str, self.where))


def brief(value: object, limit: int = 80) -> str:
    """A value from a request, short and printable whatever it holds."""
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    return text if len(text) <= limit else f"{text[:limit]}..."
