"""A whole run: plan and subject in, report out."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Self

from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.gate import Gate
from handlercheck.lane import Setup
from handlercheck.report.build import build_report
from handlercheck.report.model import Report
from handlercheck.schedule import Job, Schedule
from handlercheck.selection import Selection
from handlercheck.spec import CONTRACTS, Tool
from handlercheck.trial import Outcome

__all__ = ["Catalog", "Progress", "Run", "Selection", "run", "select_jobs"]

Catalog = Callable[[Tool], Iterable[Case]]


class Progress:
    """Hears of a run as it goes. This one ignores it."""

    def planned(self, cases: int) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...


def select_jobs(family: Family, catalog: Catalog, selection: Selection) -> list[Job]:
    rows = (row for row in catalog(family.tool) if row.is_for(family.tool) and row.applies(family))
    return [(family, case) for row in rows for case in family.expand(row) if selection.has_case(case)]


class Run:
    """Entering starts the subject and lists `jobs`. What makes the run unusable is kept in `problems`."""

    def __init__(self, setup: Setup, catalog: Catalog, selection: Selection) -> None:
        self.gate = Gate(setup)
        self.families: list[Family] = []
        self.jobs: list[Job] = []
        self.outcomes: dict[tuple[str, str], Outcome] = {}  # by tool and case; the controls too
        self.problems: list[str] = []
        self._catalog = catalog
        self._selection = selection
        self._scope = selection.scope((), ())
        self._places: dict[tuple[str, str], int] = {}
        self._uncovered: list[tuple[Tool, str]] = []
        self._controls: dict[Family, Outcome | None] = {}
        self._began = time.perf_counter()

    def __enter__(self) -> Self:
        try:
            self.gate.__enter__()
            self._list_jobs()
        except Unusable as problem:
            self.problems.append(str(problem))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.gate.__exit__()

    def _list_jobs(self) -> None:
        selection = self._selection
        selection.demand_tools([family.tool for family in self.gate.families])
        families = [family for family in self.gate.families if selection.has_tool(family.tool)]
        offered = [job for family in families for job in select_jobs(family, self._catalog, Selection())]
        rows = (row for family in families for row in self._catalog(family.tool))
        selection.demand_cases([*(case for _, case in offered), *rows])
        selected = [job for job in offered if selection.has_case(job[1])]
        kept = selection.quick(selected) if selection.quick else selected
        self.families, self.jobs = families, selection.share(kept)
        self._scope = selection.scope(selected, kept)
        self._places = {(family.tool.type, case.id): place for place, (family, case) in enumerate(kept)}
        covered = {(family, case.contract) for family, case in selected}
        self._uncovered = [
            (family.tool, name)
            for family in ([] if selection.cases else families)
            for name, bound in CONTRACTS.items()
            if family.tool.family in bound and selection.has_contract(name) and (family, name) not in covered
        ]

    def play(self, jobs: Sequence[Job], lanes: int | None = None, progress: Progress | None = None) -> None:
        """Run those of `jobs` that have not run yet, after each tool's control."""
        progress = progress or Progress()
        controls = {family: self.control(family) for family in self.families}
        due = []
        for family, case in jobs:
            if (control := controls[family]) and control.gap:
                self._keep(Outcome(family.tool, case, gap=control.gap))
            elif control and (family.tool.type, case.id) not in self.outcomes:
                due.append((family, case))
        if self.gate.cancelled.is_set():
            return
        progress.planned(len(due))
        try:
            for outcome in Schedule(self.gate, due, lanes):
                self._keep(outcome)
                progress.finished(outcome)
        except Unusable as problem:
            self.problems.append(str(problem))

    def control(self, family: Family) -> Outcome | None:
        """None if the handler failed it, so that nothing may be sent."""
        if family not in self._controls:
            try:
                self._controls[family] = self._keep(self.gate.bind(family))
            except Unusable as problem:
                self._controls[family] = None
                self.problems.append(str(problem))
        return self._controls[family]

    def _keep(self, outcome: Outcome) -> Outcome:
        self.outcomes[outcome.tool.type, outcome.case.id] = outcome
        return outcome

    def report(self, strict: bool = False, only: Outcome | None = None) -> Report:
        return build_report(
            self.gate.setup,
            [only] if only else list(self.outcomes.values()),
            scope=self._scope,
            places=self._places,
            uncovered=() if only else self._uncovered,
            served={family.tool.family for family in self.gate.families} or None,
            pinned=self._selection.revision,
            problems=self.problems,
            strict=strict,
            runtime=self.gate.runtime,
            seconds=time.perf_counter() - self._began,
        )


def run(
    setup: Setup,
    catalog: Catalog,
    selection: Selection | None = None,
    *,
    lanes: int | None = None,
    strict: bool = False,
    progress: Progress | None = None,
) -> Report:
    """A subject that cannot be tested gives a report whose verdict is `unusable`."""
    with Run(setup, catalog, selection or Selection()) as whole:
        whole.play(whole.jobs, lanes, progress)
    return whole.report(strict)
