"""A whole run: plan and subject in, report out."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.gate import Gate
from handlercheck.lane import Setup
from handlercheck.report.build import build_report
from handlercheck.report.model import Report
from handlercheck.schedule import Job, Schedule
from handlercheck.spec import CONTRACTS, Tool
from handlercheck.trial import Outcome

Catalog = Callable[[Tool], Iterable[Case]]


@dataclass(frozen=True)
class Selection:
    """Which cases to run. An empty field selects all."""

    contracts: Sequence[str] = ()
    tools: Sequence[str] = ()
    cases: Sequence[str] = ()

    def has_tool(self, tool: Tool) -> bool:
        return not self.tools or tool.type in self.tools or tool.family in self.tools

    def has_contract(self, contract: str) -> bool:
        return not self.contracts or contract in self.contracts

    def has_case(self, case: Case) -> bool:
        return self.has_contract(case.contract) and (not self.cases or case.matches(self.cases))


class Progress:
    """Hears of a run as it goes. This one ignores it."""

    def planned(self, cases: int) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...


def select_jobs(family: Family, catalog: Catalog, selection: Selection) -> list[Job]:
    rows = (row for row in catalog(family.tool) if row.is_for(family.tool) and row.applies(family))
    return [(family, case) for row in rows for case in family.expand(row) if selection.has_case(case)]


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
    selection, progress = selection or Selection(), progress or Progress()
    began = time.perf_counter()
    outcomes: list[Outcome] = []
    problems: list[str] = []
    expected: list[tuple[Tool, str]] = []
    jobs: list[Job] = []
    gate = Gate(setup)
    try:
        with gate:
            for family in (each for each in gate.families if selection.has_tool(each.tool)):
                try:
                    selected = select_jobs(family, catalog, selection)
                    outcomes.append(control := gate.bind(family))
                except Unusable as problem:
                    problems.append(str(problem))
                    continue
                if control.gap:
                    outcomes += (Outcome(family.tool, case, gap=control.gap) for _, case in selected)
                else:
                    jobs += selected
                contracts = (name for name, families in CONTRACTS.items() if family.tool.family in families)
                expected += ((family.tool, name) for name in contracts if selection.has_contract(name))
            progress.planned(len(jobs))
            for outcome in Schedule(gate, jobs, lanes):
                outcomes.append(outcome)
                progress.finished(outcome)
    except Unusable as problem:
        problems.append(str(problem))
    order = {(family.tool.type, case.id): place for place, (family, case) in enumerate(jobs)}
    outcomes.sort(key=lambda outcome: order.get((outcome.tool.type, outcome.case.id), len(order)))
    return build_report(
        setup,
        outcomes,
        expected=() if selection.cases else expected,
        contracts=selection.contracts,
        problems=problems,
        strict=strict,
        runtime=gate.runtime,
        seconds=time.perf_counter() - began,
    )
