"""Gathers the gate's cases: the tables in `cases` and the scenarios in this package."""

import functools
import importlib
import pkgutil
from pathlib import Path

from handlercheck import cases as tables
from handlercheck.case import Case
from handlercheck.family import PACKAGES
from handlercheck.spec import Tool
from handlercheck.tables import load_folder

COMMON = "common"


def cases_for(tool: Tool) -> list[Case]:
    return [case for folder in (PACKAGES[tool.family], COMMON) for case in _folder(folder) if case.is_for(tool)]


def all_cases() -> list[Case]:
    return [case for folder in (*dict.fromkeys(PACKAGES.values()), COMMON) for case in _folder(folder)]


@functools.cache
def _folder(name: str) -> list[Case]:
    rows = Path(tables.__file__).with_name(name)
    found = load_folder(rows) if rows.exists() else []
    for listed in pkgutil.iter_modules([str(Path(__file__).with_name(name))]):
        members = vars(importlib.import_module(f".{name}.{listed.name}", __package__)).values()
        found += (case for member in members if isinstance(member, tuple) for case in member if isinstance(case, Case))
    return found
