"""The kinds of value that a plan's keys take."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PlainSerializer, StrictBool

from handlercheck import spec
from handlercheck.problems import one_of

_UNVERIFIED = "x-unverified"
_LONE_SURROGATE = r"[\ud800-\udfff]"  # JSON can spell one, and no report could hold it


def checked(description: str, default: Any = None) -> Any:
    """A key that drives a check."""
    return Field(default, description=description)


def note(description: str, default: Any = None) -> Any:
    """A key for reviewers, which no check can verify. Reports list it as such."""
    return Field(default, description=description, json_schema_extra={_UNVERIFIED: True})


def is_note(field: Any) -> bool:
    return _UNVERIFIED in (field.json_schema_extra or {})


def _shaped(pattern: str, wanted: str) -> AfterValidator:
    def matching(value: str) -> str:
        if not re.fullmatch(pattern, value, re.DOTALL) or re.search(_LONE_SURROGATE, value):
            raise ValueError(f"should be {wanted}, not {value[:60]!r}")
        return value

    return AfterValidator(matching)


def _whole_if_possible(value: float) -> float:
    return int(value) if value == int(value) else value


def _with_port(address: str) -> str:
    if not 0 < int(address.rpartition(":")[2]) < 65536:
        raise ValueError(f"the port of {address!r} should be from 1 to 65535")
    return address


_AS_IT_IS = PlainSerializer(lambda number: number)  # a handler that is configured with `2` must not get `2.0`

Flag = StrictBool
Count = Annotated[int, Field(strict=True, ge=0, le=2**53)]
Limit = Annotated[int, Field(strict=True, gt=0, le=2**53)]
Seconds = Annotated[float, Field(strict=True, gt=0, le=86_400), AfterValidator(_whole_if_possible), _AS_IT_IS]
Days = Annotated[float, Field(strict=True, ge=0, le=10_000), AfterValidator(_whole_if_possible), _AS_IT_IS]
Pixels = Annotated[int, Field(strict=True, gt=0, le=16_384)]
Size = tuple[Pixels, Pixels]

Text = Annotated[str, _shaped(r"\s*\S.*", "some text")]
Program = Annotated[str, _shaped(r"[^\s\0;&|<>()$`'\"\\*?]+", 'the name of one program, such as "git"')]
Variable = Annotated[str, _shaped(r"[A-Za-z_][A-Za-z0-9_]*", "the name of an environment variable, with no value")]
Address = Annotated[
    str,
    _shaped(r"([\w.-]+|\[[0-9A-Fa-f:.]+\]):[0-9]{1,5}", 'a host and port, such as "127.0.0.1:5432"'),
    AfterValidator(_with_port),
]
Folder = Annotated[str, _shaped(r"[^\0\n]+", "a path")]
Domain = Annotated[str, _shaped(r"(\*\.)?[\w-]+(\.[\w-]+)*", 'a host name, such as "example.com" or "*.example.com"')]
Beta = Annotated[str, _shaped(r"[\w.-]+", 'one beta header, such as "computer-use-2025-11-24"')]
PathStyle = Annotated[str, _shaped(r"host|relative|/[^\0\n]*", '"host", "relative" or a prefix such as "/workspace"')]

Contract = Annotated[str, one_of("contract", spec.CONTRACTS)]
ToolOrFamily = Annotated[str, one_of("tool", [*spec.FAMILIES, spec.LOOP.type, *spec.TOOLS])]
MemoryCommand = Annotated[str, one_of("command", spec.operations("memory"))]
EditorCommand = Annotated[str, one_of("command", spec.operations("editor"))]
BashOperation = Annotated[str, one_of("operation", spec.operations("bash"))]
Action = Annotated[str, one_of("action", spec.operations("computer"))]
Platform = Annotated[str, one_of("platform", ["linux", "macos", "windows"])]
Storage = Annotated[str, one_of("storage", ["disk", "opaque"])]
Consent = Annotated[str, one_of("way to ask", ["callback", "terminal"])]
