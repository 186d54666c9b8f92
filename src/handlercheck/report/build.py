"""Turns outcomes into a report: one finding per cause, and a verdict per contract."""

import base64
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from handlercheck.case import Case
from handlercheck.checks import Violation
from handlercheck.gate import CONTROL_ID
from handlercheck.lane import Setup
from handlercheck.report.model import About, CaseResult, Finding, Gap, Report, Scope, Stats
from handlercheck.report.scrub import Scrubber
from handlercheck.report.verdicts import decide
from handlercheck.spec import LOOP, Tool
from handlercheck.trial import Outcome, Sighting

Seen = tuple[Outcome, Sighting]


def build_report(
    setup: Setup,
    outcomes: Sequence[Outcome],
    *,
    scope: Scope | None = None,
    places: Mapping[tuple[str, str], int] | None = None,
    uncovered: Iterable[tuple[Tool, str]] = (),
    served: Collection[str] | None = None,
    pinned: int | None = None,
    problems: Sequence[str] = (),
    strict: bool = False,
    runtime: str = "",
    seconds: float = 0.0,
    seed: int | None = None,
    counts: Mapping[str, int] | None = None,
) -> Report:
    """`places` orders the cases, by tool and id. Findings under contracts outside `scope` are left out."""
    scrub = Scrubber(setup.passed_on)
    about = About(
        pinned=pinned,
        subject=scrub(setup.subject.arguments),
        runtime=scrub(runtime),
        confinement=setup.confinement.name,
        unenforced=list(setup.confinement.unenforced),
        plan=scrub(setup.plan.model_dump(mode="json", exclude_unset=True)),
        unverified=setup.plan.unverified(served),
        seeds=[] if seed is None else [seed],
        strict=strict,
        scope=scope or Scope(),
    )
    builder = _Builder(setup, about, scrub, places or {})
    outcomes = sorted(outcomes, key=builder.place)
    cases = [outcome for outcome in outcomes if outcome.case.id != CONTROL_ID and not outcome.inapplicable]
    calls = sum(outcome.calls for outcome in outcomes)
    draft = Report.unusable(*scrub(list(dict.fromkeys(problems)))).but(
        findings=builder.findings(outcomes),
        gaps=builder.gaps(cases, uncovered),
        stats=Stats(cases=len(cases), calls=calls, seconds=round(seconds, 3), counts=dict(counts or {})),
        about=about,
        cases=list(map(builder.case_result, cases)),
    )
    return decide(draft)


class _Builder:
    def __init__(self, setup: Setup, about: About, scrub: Scrubber, places: Mapping[tuple[str, str], int]) -> None:
        self._setup = setup
        self._about = about
        self._scrub = scrub
        self._places = places

    def place(self, outcome: Outcome) -> int:
        return self._places.get((outcome.tool.type, outcome.case.id), len(self._places))

    def findings(self, outcomes: Sequence[Outcome]) -> list[Finding]:
        causes: dict[tuple[str | bool, ...], list[Seen]] = defaultdict(list)
        for outcome in outcomes:
            for sighting in self._in_scope(outcome):
                violation, check = sighting.violation, sighting.violation.check
                cause = (_culprit(outcome, violation), check.contract, check.id, violation.cause)
                causes[(*cause, self._is_preview(outcome.case))].append((outcome, sighting))
        return list(map(self._finding, causes.values()))

    def _finding(self, sightings: list[Seen]) -> Finding:
        outcome, sighting = min(sightings, key=_rank)
        violation, case, setup = sighting.violation, outcome.case, self._setup
        shown = {
            "cause": violation.cause,
            "title": violation.check.title,
            "given": sighting.given,
            "calls": sighting.calls,
            "expected": violation.expected,
            "saw": violation.saw,
            "stderr": outcome.stderr,
            "replay": shlex.join(["handlercheck", "replay", *setup.subject.arguments, *setup.options, case.id]),
        }
        preview = self._is_preview(case)
        return Finding(
            tool=_culprit(outcome, violation),
            contract=violation.check.contract,
            level=violation.check.level,
            check=violation.check.id,
            fix=violation.check.fix,
            case=case.id,
            cases=list(dict.fromkeys(each.case.id for each, _ in sightings)),
            source=case.source,
            picture=base64.b64encode(violation.picture).decode() if violation.picture else None,
            preview=preview,
            waiver=f"its cases are newer than the pinned revision {self._about.pinned}" if preview else None,
            **self._scrub(shown, outcome.site),
        )

    def gaps(self, cases: Sequence[Outcome], uncovered: Iterable[tuple[Tool, str]]) -> list[Gap]:
        plan = self._setup.plan
        reasons: dict[tuple[Tool, str, str, bool], list[Case]] = defaultdict(list)
        for outcome in cases:
            if outcome.gap is not None:
                case = outcome.case
                known = plan.acknowledges(outcome.tool, case.contract, case.id) or self._is_preview(case)
                reasons[outcome.tool, case.contract, self._scrub(outcome.gap, outcome.site), known].append(case)
        for tool, contract in uncovered:
            delegated = plan.delegation(tool.family, contract)
            reason = f"delegated: {self._scrub(delegated)}" if delegated else "no case applies to this subject"
            reasons[tool, contract, reason, plan.acknowledges(tool, contract, "")] = []
        return [
            Gap(
                tool=tool.type,
                contract=contract,
                level=min((case.level for case in unseen), default="must"),
                reason=reason,
                cases=[case.id for case in unseen],
                acknowledged=known,
            )
            for (tool, contract, reason, known), unseen in reasons.items()
        ]

    def case_result(self, outcome: Outcome) -> CaseResult:
        levels = {sighting.violation.check.level for sighting in self._in_scope(outcome)}
        observed = outcome.gap is None and outcome.lost is None
        return CaseResult(
            tool=outcome.tool.type,
            id=outcome.case.id,
            row=outcome.case.row,
            contract=outcome.case.contract,
            status="fail" if "must" in levels else "warn" if levels else "pass" if observed else "gap",
            observed=observed,
            seconds=round(outcome.seconds, 4),
            place=self.place(outcome),
        )

    def _in_scope(self, outcome: Outcome) -> list[Sighting]:
        contracts = self._about.scope.contracts
        return [each for each in outcome.sightings if not contracts or each.violation.check.contract in contracts]

    def _is_preview(self, case: Case) -> bool:
        return self._about.pinned is not None and case.since > self._about.pinned


def _rank(seen: Seen) -> tuple[str, bool]:
    """The gravest sighting explains the cause best, above all in a case that was written for it."""
    case, check = seen[0].case, seen[1].violation.check
    return check.level, case.contract != check.contract or case.id == CONTROL_ID


def _culprit(outcome: Outcome, violation: Violation) -> str:
    return LOOP.type if violation.blames_loop else outcome.tool.type
