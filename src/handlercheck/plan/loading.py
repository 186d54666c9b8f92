"""From a file to a plan. A partial plan is welcome; a malformed one is refused."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from handlercheck.plan.model import Plan
from handlercheck.problems import validate
from handlercheck.userfiles import read_data


def load_plan(path: Path | None) -> Plan:
    """The plan in a file, or the empty plan."""
    return Plan() if path is None else parse_plan(read_data(path), str(path))


def parse_plan(data: Mapping[str, Any], source: str = "the plan") -> Plan:
    return validate(Plan, data, source)
