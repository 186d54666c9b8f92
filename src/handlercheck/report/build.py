"""Turns outcomes into a report: one finding per cause, and a verdict per contract."""

import base64
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from handlercheck import __version__
from handlercheck.checks import Violation
from handlercheck.gate import CONTROL_ID
from handlercheck.lane import Setup
from handlercheck.report.model import About, CaseResult, Finding, Gap, Report, Stats
from handlercheck.report.scrub import Scrubber
from handlercheck.report.verdicts import decide
from handlercheck.spec import LOOP, Tool
from handlercheck.trial import Outcome, Sighting


def build_report(
    setup: Setup,
    outcomes: Sequence[Outcome],
    *,
    expected: Iterable[tuple[Tool, str]] = (),
    contracts: Collection[str] = (),
    problems: Sequence[str] = (),
    strict: bool = False,
    runtime: str = "",
    seconds: float = 0.0,
) -> Report:
    """An `expected` contract with no case is a gap. With `contracts`, findings under others are left out."""
    scrub = Scrubber(setup.passed_on)
    cases = [outcome for outcome in outcomes if outcome.case.id != CONTROL_ID]
    about = About(
        suite=__version__,
        subject=scrub(setup.subject.arguments),
        runtime=scrub(runtime),
        confinement=setup.confinement.name,
        unenforced=list(setup.confinement.unenforced),
        plan=scrub(setup.plan.model_dump(mode="json", exclude_unset=True)),
        unverified=setup.plan.unverified(),
        strict=strict,
    )
    findings = [each for each in _findings(setup, outcomes, scrub) if not contracts or each.contract in contracts]
    draft = Report(
        schema=1,
        verdict="unusable",
        problems=scrub(list(problems)),
        contracts=[],
        findings=findings,
        gaps=_gaps(setup, cases, expected, scrub),
        stats=Stats(cases=len(cases), calls=sum(outcome.calls for outcome in outcomes), seconds=round(seconds, 3)),
        about=about,
        cases=[_case_result(outcome, contracts) for outcome in cases],
    )
    return decide(draft)


def _findings(setup: Setup, outcomes: Sequence[Outcome], scrub: Scrubber) -> list[Finding]:
    causes: dict[tuple[str, ...], list[tuple[Outcome, Sighting]]] = defaultdict(list)
    for outcome in outcomes:
        for sighting in outcome.sightings:
            violation, check = sighting.violation, sighting.violation.check
            causes[_culprit(outcome, violation), check.contract, check.id, violation.cause].append(
                (outcome, sighting)
            )
    findings = [_finding(setup, sightings, scrub) for sightings in causes.values()]
    return sorted(findings, key=lambda finding: finding.level)


def _culprit(outcome: Outcome, violation: Violation) -> str:
    return LOOP.type if violation.blames_loop else outcome.tool.type


def _finding(setup: Setup, sightings: list[tuple[Outcome, Sighting]], scrub: Scrubber) -> Finding:
    def rank(seen: tuple[Outcome, Sighting]) -> tuple[str, bool]:
        """The gravest sighting explains the cause best, above all in a case that was written for it."""
        check = seen[1].violation.check
        return check.level, seen[0].case.contract != check.contract or seen[0].case.id == CONTROL_ID

    outcome, sighting = min(sightings, key=rank)
    violation, case = sighting.violation, outcome.case
    shown = {
        "given": sighting.given,
        "calls": sighting.calls,
        "expected": violation.expected,
        "saw": violation.saw,
        "stderr": outcome.stderr,
        "replay": shlex.join(["handlercheck", "replay", *setup.subject.arguments, *setup.options, case.id]),
    }
    return Finding(
        tool=_culprit(outcome, violation),
        contract=violation.check.contract,
        level=violation.check.level,
        check=violation.check.id,
        cause=violation.cause,
        title=violation.check.title,
        fix=violation.check.fix,
        case=case.id,
        cases=list(dict.fromkeys(each.case.id for each, _ in sightings)),
        source=case.source,
        picture=base64.b64encode(violation.picture).decode() if violation.picture else None,
        **scrub(shown, outcome.site),
    )


def _gaps(setup: Setup, cases: Sequence[Outcome], expected: Iterable[tuple[Tool, str]], scrub: Scrubber) -> list[Gap]:
    plan = setup.plan
    reasons: dict[tuple[Tool, str, str, bool], list[Outcome]] = defaultdict(list)
    for outcome in cases:
        if outcome.gap is not None:
            known = plan.acknowledges(outcome.tool, outcome.case.contract, outcome.case.id)
            reasons[outcome.tool, outcome.case.contract, scrub(outcome.gap, outcome.site), known].append(outcome)
    covered = {(outcome.tool, outcome.case.contract) for outcome in cases}
    for tool, contract in expected:
        if (tool, contract) not in covered:
            delegated = plan.delegation(tool.family, contract)
            reason = f"delegated: {delegated}" if delegated else "no case applies to this subject"
            reasons[tool, contract, reason, plan.acknowledges(tool, contract, "")] = []
    return [
        Gap(
            tool=tool.type,
            contract=contract,
            level=min((each.case.level for each in unseen), default="must"),
            reason=reason,
            cases=[each.case.id for each in unseen],
            acknowledged=known,
        )
        for (tool, contract, reason, known), unseen in reasons.items()
    ]


def _case_result(outcome: Outcome, contracts: Collection[str]) -> CaseResult:
    checks = (sighting.violation.check for sighting in outcome.sightings)
    levels = {check.level for check in checks if not contracts or check.contract in contracts}
    return CaseResult(
        tool=outcome.tool.type,
        id=outcome.case.id,
        contract=outcome.case.contract,
        status="fail" if "must" in levels else "warn" if levels else "gap" if outcome.gap or outcome.lost else "pass",
        observed=outcome.gap is None and outcome.lost is None,
        seconds=round(outcome.seconds, 4),
    )
