"""From a file to a plan. A partial plan is welcome; a malformed one is refused."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from handlercheck.plan.contradictions import contradictions
from handlercheck.plan.model import Plan
from handlercheck.problems import MAX_SHOWN, Location, Problem, problems, refusal
from handlercheck.userfiles import read_data

MAX_PLAN_BYTES = 256 * 1024


def load_plan(path: Path | None) -> Plan:
    """The plan in a file, or the empty plan."""
    return Plan() if path is None else parse_plan(read_plan(path), str(path))


def read_plan(path: Path) -> Any:
    return read_data(path, max_bytes=MAX_PLAN_BYTES)


def parse_plan(data: Mapping[str, Any], source: str = "the plan") -> Plan:
    plan, found = salvage(data)
    if plan is None or found:
        raise refusal(source, found)
    return plan


def salvage(data: Any) -> tuple[Plan | None, list[Problem]]:
    """What is malformed in `data`, and the plan that is left without it, so that one mistake hides no other."""
    try:
        plan, found = Plan.model_validate(data), []
    except ValidationError as error:
        found = [_explained(problem) for problem in problems(Plan, error)]
        rest = _without(data, {holder(problem.location) for problem in found}) if isinstance(data, Mapping) else data
        try:
            plan = Plan.model_validate(rest)
        except ValidationError:
            return None, found
    return plan, [*found, *contradictions(plan)][:MAX_SHOWN]


def holder(location: Location) -> Location:
    """The key whose value is set aside for a problem at `location`: a key of a section, or of the top level."""
    return location[:2] if len(location) > 1 and isinstance(location[1], str) else location[:1]


def _without(table: Mapping[Any, Any], dropped: set[Location], at: Location = ()) -> dict[Any, Any]:
    return {
        key: _without(value, dropped, (key,)) if not at and isinstance(value, Mapping) else value
        for key, value in table.items()
        if isinstance(key, str) and (*at, key) not in dropped
    }


def _explained(problem: Problem) -> Problem:
    if problem.location[-1:] == ("input_schema",):
        return Problem(problem.location, "Anthropic defines this tool's schema, and the API rejects another; remove it")
    return problem
