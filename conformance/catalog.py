"""Gathers the gate's cases: the tables in `cases` and the scenarios in this package."""

import functools
import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from handlercheck import cases as tables
from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import PACKAGES, family_class
from handlercheck.gate import CONTROL_ID
from handlercheck.spec import CONTRACTS, LOOP, TOOLS, Tool
from handlercheck.tables import SUFFIXES, find_tables, load_folder, load_table

COMMON = "common"

_SUITE = "the suite"


def cases_for(tool: Tool) -> list[Case]:
    return [case for folder in (PACKAGES[tool.family], COMMON) for case in _folder(folder) if case.is_for(tool)]


def all_cases() -> list[Case]:
    return [case for folder in (*dict.fromkeys(PACKAGES.values()), COMMON) for case in _folder(folder)]


def by_row(cases: Iterable[Case]) -> list[list[Case]]:
    """Two families may each have a row of one name."""
    rows = defaultdict(list)
    for case in cases:
        rows[case.row, case.title].append(case)
    return list(rows.values())


def with_tables(paths: Sequence[Path]) -> Callable[[Tool], list[Case]]:
    """The suite's cases and a team's own, which must make sense to each tool that they name."""
    if empty := next((path for path in paths if not find_tables(path)), None):
        raise Unusable(f"there is no case table in {empty}; a table's name ends in {', '.join(SUFFIXES)}")
    own: list[Case] = []
    known: dict[Tool, dict[str, str]] = {}
    for path in dict.fromkeys(table for each in paths for table in find_tables(each)):
        for case in load_table(path):
            for tool in filter(case.is_for, (*TOOLS.values(), LOOP)):
                if tool not in known:
                    known[tool] = {name: _SUITE for each in cases_for(tool) for name in (each.id, each.row)}
                    known[tool][CONTROL_ID] = _SUITE
                _vet(case, tool, known[tool], path)
                known[tool][case.id] = str(path)
            own.append(case)
    return lambda tool: [*cases_for(tool), *(case for case in own if case.is_for(tool))]


def _vet(case: Case, tool: Tool, taken: Mapping[str, str], path: Path) -> None:
    place = f"{path}: case {case.id}"
    if owner := taken.get(case.id) or (taken.get(case.row) == _SUITE and _SUITE):
        raise Unusable(f"{place}: id: {owner} already has a case of this name for {tool.type}; choose another")
    if tool.family not in CONTRACTS[case.contract]:
        raise Unusable(
            f"{place}: contract: {case.contract} binds {', '.join(CONTRACTS[case.contract])}, not {tool.family}"
        )
    try:
        family_class(tool.family).validate(case)
    except Unusable as problem:
        raise Unusable(f"{path}: {problem}" if case.id in str(problem) else f"{place}: {problem}") from None


@functools.cache
def _folder(name: str) -> list[Case]:
    rows = Path(tables.__file__).with_name(name)
    found = load_folder(rows) if rows.exists() else []
    for listed in pkgutil.iter_modules([str(Path(__file__).with_name(name))]):
        members = vars(importlib.import_module(f".{name}.{listed.name}", __package__)).values()
        found += (case for member in members if isinstance(member, tuple) for case in member if isinstance(case, Case))
    return found
