"""Reads case tables. docs/cases.md describes the format."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, JsonValue

from handlercheck import spec
from handlercheck.case import Case
from handlercheck.checks import Level
from handlercheck.errors import Unusable
from handlercheck.problems import Strict, one_of, validate
from handlercheck.userfiles import read_data

FORMAT = 1
SUFFIXES = (".yaml", ".yml", ".json")


def _path_like(name: str) -> str:
    if not re.fullmatch(r"[\w.-]+(/[\w.-]+)*", name):
        raise ValueError("use letters, digits, dots and dashes, with a slash between parts")
    return name


Name = Annotated[str, AfterValidator(_path_like)]
ToolName = Annotated[str, one_of("tool", [*spec.FAMILIES, spec.LOOP.family, *spec.TOOLS])]


class Variant(Strict):
    """What `each` may change. `given` and `values` are merged with the row's; the rest replace it."""

    tools: tuple[ToolName, ...] | None = None
    level: Level | None = None
    given: dict[str, JsonValue] = Field(default_factory=dict)
    values: dict[str, JsonValue] = Field(default_factory=dict)
    calls: tuple[dict[str, JsonValue], ...] | None = None
    expect: JsonValue = None  # of the last call


class Row(Variant):
    id: Name
    title: str
    contract: Annotated[str, one_of("contract", spec.CONTRACTS)]
    source: str = ""
    since: int = 1
    waits: bool = False
    terminal: bool = False
    each: dict[Name, Variant] = Field(default_factory=dict)


class Table(Strict):
    format: Literal[1] = 1
    shared: Any = None  # a home for YAML anchors
    defaults: dict[str, Any] = Field(default_factory=dict)
    cases: tuple[dict[str, Any], ...]


def load_folder(folder: Path) -> list[Case]:
    return [case for path in find_tables(folder) for case in load_table(path)]


def find_tables(folder: Path) -> list[Path]:
    """Every table below `folder`, or the one table that it names. Hidden files are editors' and archivers' own."""
    if not os.path.exists(folder):
        raise Unusable(f"there is no case table or folder at {folder}")
    if not folder.is_dir():
        return [folder]
    return sorted(path for path in folder.rglob("[!.]*") if path.suffix.lower() in SUFFIXES)


def load_table(path: Path) -> list[Case]:
    table = validate(Table, read_data(path), str(path))
    cases: list[Case] = []
    for number, written in enumerate(table.cases, 1):
        place = f"{path}: case {written.get('id', number)}"
        cases += _expand(validate(Row, table.defaults | written, place), place)
    return cases


def _expand(row: Row, place: str) -> Iterator[Case]:
    for name, variant in (row.each or {"": Variant()}).items():
        tools, calls = variant.tools or row.tools, variant.calls or row.calls
        if not tools or not calls:
            raise Unusable(f"{place}: {'calls' if tools else 'tools'}: missing; add it")
        steps: list[Mapping[str, Any]] = [call if "input" in call else {"input": call} for call in calls]
        if (expect := row.expect if variant.expect is None else variant.expect) is not None:
            steps[-1] = {"expect": expect, **steps[-1]}
        yield Case(
            id=f"{row.id}/{name}" if name else row.id,
            row=row.id,
            title=row.title,
            contract=row.contract,
            tools=tools,
            level=variant.level or row.level or "must",
            source=row.source,
            since=row.since,
            waits=row.waits,
            terminal=row.terminal,
            given=row.given | variant.given,
            steps=steps,
            values=row.values | variant.values,
        )
