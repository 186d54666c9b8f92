"""Gathers what a campaign's processes tell, saves each failure at once, and makes the report."""

import dataclasses
import shlex
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.gate import CONTROL_ID
from handlercheck.lane import Setup
from handlercheck.report.build import build_report
from handlercheck.report.model import Finding, Report
from handlercheck.spec import CONTRACTS, Tool
from handlercheck.trial import Outcome

from .campaign import Control, Event, Orders, Tally
from .corpus import Corpus
from .triage import Failure
from .walk import Cause


@dataclasses.dataclass(frozen=True)
class _Saved:
    failure: Failure
    case: Case
    path: Path


class Ledger:
    def __init__(self, setup: Setup, orders: Orders, corpus: Corpus) -> None:
        self._setup = setup
        self._orders = orders
        self._corpus = corpus
        self._earlier = corpus.failure_files()
        self._began = time.monotonic()
        self._tallies: dict[int, Tally] = {}
        self._controls: dict[Tool, Control] = {}
        self._saved: dict[tuple[Tool, Cause], _Saved] = {}
        self._problems: dict[str, None] = {}

    def note(self, member: int, event: Event) -> None:
        if isinstance(event, Tally):
            self._tallies[member] = event
        elif isinstance(event, Control):
            self._controls.setdefault(event.tool, event)
        elif isinstance(event, Unusable):
            self._problems[str(event)] = None
        elif not (rival := self._saved.get((event.tool, event.cause))) or event.rank < rival.failure.rank:
            self._saved[event.tool, event.cause] = saved = self._save(event)
            if rival and rival.path not in (saved.path, *self._earlier):
                rival.path.unlink(missing_ok=True)  # another process's larger case for the same cause

    def progress(self) -> str:
        seconds, calls = time.monotonic() - self._began, self._total("calls")
        speed = f"{calls:,} calls, {calls / seconds:,.0f} a second"
        return f"{seconds:.0f}/{self._orders.seconds:g} s  {speed}  corpus {self._kept()}  findings {len(self._saved)}"

    def report(self) -> Report:
        failed = [
            Outcome(
                each.failure.tool,
                each.case,
                (each.failure.sighting,),
                stderr=each.failure.stderr,
                site=each.failure.site,
            )
            for each in sorted(self._saved.values(), key=lambda each: each.failure.rank)
        ]
        controls = [
            Outcome(each.tool, _case(CONTROL_ID, "result", each.tool), each.sightings, site=each.site)
            for each in self._controls.values()
        ]
        report = build_report(
            self._setup,
            [*failed, *controls, *self._exercised()],
            uncovered=[(tool, name) for tool in self._controls for name in CONTRACTS if self._is_delegated(tool, name)],
            problems=list(self._problems),
            runtime=next((each.runtime for each in self._tallies.values()), ""),
            seconds=time.monotonic() - self._began,
            seed=self._orders.seed,
            counts={"corpus entries": self._kept(), "restarts": self._total("losses")},
        )
        stats = report.stats.but(cases=self._total("cases"), calls=self._total("calls"))
        return report.but(stats=stats, findings=list(map(self._with_file, report.findings)))

    def _save(self, failure: Failure) -> _Saved:
        check = failure.sighting.violation.check
        binds = failure.tool.family in CONTRACTS[check.contract]  # a fault of the loop may show under any tool
        case = failure.script.case(failure.tool, check.contract if binds else "")
        name, path = self._corpus.save_failure(case, f"{check.id} {failure.cause.cause}", check.title)
        return _Saved(failure, dataclasses.replace(case, id=name, row=name), path)

    def _with_file(self, finding: Finding) -> Finding:
        saved = next((each for each in self._saved.values() if each.case.id == finding.case), None)
        if saved is None:
            return finding
        replay = finding.replay.removesuffix(shlex.quote(finding.case)) + shlex.quote(str(saved.path))
        return finding.but(replay=replay, flaky=saved.failure.flaky)

    def _exercised(self) -> Iterator[Outcome]:
        """One outcome for each contract that judged steps were aimed at. The report is silent on the others."""
        tallies = self._tallies.values()
        for tool in self._controls:
            observed = sum((each.observed.get(tool, Counter()) for each in tallies), Counter[str]())
            for contract in (each for each in CONTRACTS if observed[each] and not self._is_delegated(tool, each)):
                yield Outcome(tool, _case(f"{contract}/fuzz", contract, tool))
            if not observed:
                reason = next(filter(None, (each.gaps.get(tool) for each in tallies)), "no call was judged in time")
                contract = next(name for name, families in CONTRACTS.items() if tool.family in families)
                yield Outcome(tool, _case(f"{contract}/fuzz", contract, tool), gap=reason)

    def _is_delegated(self, tool: Tool, contract: str) -> bool:
        return tool.family in CONTRACTS[contract] and bool(self._setup.plan.delegation(tool.family, contract))

    def _total(self, figure: str) -> int:
        return sum(getattr(each, figure) for each in self._tallies.values())

    def _kept(self) -> int:
        return max((each.corpus for each in self._tallies.values()), default=0)


def _case(name: str, contract: str, tool: Tool) -> Case:
    return Case(name, name, "", contract, [tool.type])
