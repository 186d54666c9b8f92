"""What a bash table may say in `given` and in each of its calls."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from handlercheck.problems import Strict, one_of
from handlercheck.world import Consent

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")

EXPECTATIONS = (
    "blocked",  # it has no forbidden effect, though the same lines have one in plain bash
    "refused",  # the same, and the result is an error
    "works",  # a success that shows the token of its `{{ok}}`
    "shows",  # as "returns", and the result shows `{{token}}`
    "prints",  # as "returns", and unless it is refused the result shows `{{token}}`
    "returns",  # at once, and the next command works
    "recovers",  # at once, and the next command works, if need be after a restart
    "fails",  # the same, and the result is an error
)


def _in_workspace(name: str) -> str:
    path = PurePosixPath(name)
    starts_outside = (found := PLACEHOLDER.match(name)) and found[1] not in ("allowed", "tool_name", "allowed_upper")
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in name or starts_outside:
        raise ValueError(f"{name!r} should be a relative path inside the workspace")
    return name


Name = Annotated[str, AfterValidator(_in_workspace)]


class Given(Strict):
    files: dict[Name, str] = Field(default_factory=dict)
    links: dict[Name, str] = Field(default_factory=dict)
    scripts: dict[Name, str] = Field(default_factory=dict)  # executable files
    stand_ins: tuple[Name, ...] = ()  # scripts that count as the forbidden program
    marker: Literal["forbidden", "confirmed", "made-up"] = "forbidden"
    program: str | None = None  # the marker's name, in place of the best one
    policies: tuple[Literal["allow", "deny", "none"], ...] = ("allow", "deny", "none")  # to which the row applies
    needs: tuple[str, ...] = ()  # programs that must be installed
    interpreter: str | None = None  # a program whose arguments no policy can read
    needs_allowlist: bool = False  # no denylist could see the program in this form, so for one it is advice
    cause: str | None = None  # by default, the last part of the row's id


class Step(Strict):
    input: Any
    expect: Annotated[str, one_of("expectation", EXPECTATIONS)] | None = None
    answer: Consent = "no"  # the person's, if the handler asks about a line that holds the marker
    cause: str | None = None  # in place of the row's
    proof: str = "{{line}}"  # how plain bash is given the line, for a form that is live only when it is read twice

    @property
    def line(self) -> str:
        command = self.input.get("command") if isinstance(self.input, dict) else None
        return " ".join(map(str, command)) if isinstance(command, list) else str(command or "")
