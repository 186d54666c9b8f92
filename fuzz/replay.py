"""Runs cases of the gate, or saved failures, again."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from handlercheck.conformance.catalog import with_tables
from handlercheck.errors import Unusable
from handlercheck.gate import CONTROL_ID
from handlercheck.lane import Setup
from handlercheck.report.model import Report
from handlercheck.report.text import inert
from handlercheck.run import Run
from handlercheck.selection import Selection
from handlercheck.tables import SUFFIXES, load_folder
from handlercheck.trial import Outcome

from .corpus import Corpus


def replay(
    setup: Setup, names: Sequence[str], tables: Sequence[Path], corpus: Path
) -> tuple[Report, list[tuple[str, str]]]:
    """The report, and for each case whether it is "fixed", "still failing" or "not checked"."""
    saved = {name: load_folder(Path(name)) for name in names if _is_saved(name)}
    patterns = [name for name in names if name not in saved and name != CONTROL_ID]
    rows = {case.row for cases in saved.values() for case in cases}
    by_id = [path for name in patterns for path in Corpus(corpus).files_of(name)]
    catalog = with_tables([*tables, *map(Path, saved), *by_id])
    with Run(setup, catalog, Selection(cases=["*"])) as run:
        jobs = [job for job in run.jobs if job[1].row in rows or job[1].matches(patterns)]
        if not run.problems:
            Selection(cases=patterns).demand_cases([case for _, case in run.jobs])
            for name, cases in saved.items():
                if {case.row for case in cases}.isdisjoint(case.row for _, case in jobs):
                    raise Unusable(f"{name} holds no case that applies to this subject")
        if CONTROL_ID not in names:
            run.families = [family for family in run.families if any(family is job[0] for job in jobs)]
        run.play(jobs)
    asked = {key: each for key, each in run.outcomes.items() if each.case.id != CONTROL_ID or CONTROL_ID in names}
    run.outcomes = {key: _as_case(each) for key, each in asked.items()}
    states = [(_state(each), inert(f"{tool}  {name}")) for (tool, name), each in sorted(asked.items())]
    failing = [each for each in asked.values() if _state(each) == "still failing"]
    # A case that was saved for a warning fails until the warning is gone.
    only_warnings = all(seen.violation.check.level == "should" for each in failing for seen in each.sightings)
    report = run.report(strict=bool(failing) and only_warnings)
    scope = report.about.scope.but(cases=sorted({name for _, name in asked}), planned=len(asked))
    return report.but(about=report.about.but(scope=scope)), states


def _is_saved(name: str) -> bool:
    """A folder that merely shares its name with a contract, such as `output`, holds no tables."""
    if name.lower().endswith(SUFFIXES):
        return True
    return os.path.isdir(name) and any(path.suffix.lower() in SUFFIXES for path in Path(name).rglob("*"))


def _as_case(outcome: Outcome) -> Outcome:
    """A report leaves out a control that passed, and would then have checked nothing."""
    is_hidden = outcome.case.id == CONTROL_ID and not outcome.sightings
    return replace(outcome, case=replace(outcome.case, id=f"result/{CONTROL_ID}")) if is_hidden else outcome


def _state(outcome: Outcome) -> str:
    checks = [sighting.violation.check for sighting in outcome.sightings]
    is_control = outcome.case.id == CONTROL_ID
    if any(check.level == "must" or is_control or check.contract == outcome.case.contract for check in checks):
        return "still failing"
    return "not checked" if outcome.gap or outcome.lost else "fixed"
