"""Derives every verdict from a report's findings, gaps and cases."""

from collections import Counter, defaultdict

from handlercheck.report.model import ContractVerdict, Finding, Gap, Report, Verdict
from handlercheck.spec import CONTRACTS

NOTHING_CHECKED = "nothing was checked: no selected case could be observed on this subject"

_GRAVEST_FIRST: tuple[Verdict, ...] = ("fail", "warn", "waived")
_CONTRACT_ORDER = {name: place for place, name in enumerate(CONTRACTS)}


def decide(report: Report) -> Report:
    """The same report with `contracts` and `verdict` worked out, in an order that no schedule can change."""
    gaps = sorted(report.gaps, key=lambda gap: (gap.tool, _CONTRACT_ORDER[gap.contract], gap.reason, gap.acknowledged))
    report = report.but(findings=sorted(report.findings, key=_finding_order), gaps=gaps)
    contracts = _contract_verdicts(report)
    problems = list(report.problems)
    # One shard may rightly hold nothing but gaps; the merged report is held to this rule.
    is_share = report.about.scope.shard and report.about.scope.planned
    found = any(not finding.waiver for finding in report.findings)
    if not (problems or found or is_share or any(each.cases for each in contracts)):
        problems.append(NOTHING_CHECKED)
    failed = (
        any(finding_fails(report, finding) for finding in report.findings)
        or any(gap_fails(report, gap) for gap in gaps)
        or any(waiver.fails for waiver in report.baseline)
    )
    verdict = "unusable" if problems else "fail" if failed else "pass"
    return report.but(contracts=contracts, problems=problems, verdict=verdict)


def finding_fails(report: Report, finding: Finding) -> bool:
    return finding.verdict == "fail" or (finding.verdict == "warn" and report.about.strict)


def gap_fails(report: Report, gap: Gap) -> bool:
    return report.about.strict and not gap.acknowledged


def _finding_order(finding: Finding) -> tuple[int, str, int, str, str, bool]:
    gravity = _GRAVEST_FIRST.index(finding.verdict)
    return gravity, finding.tool, _CONTRACT_ORDER[finding.contract], finding.check, finding.cause, finding.preview


def _contract_verdicts(report: Report) -> list[ContractVerdict]:
    observed = Counter[tuple[str, str]]()
    found: dict[tuple[str, str], set[Verdict]] = defaultdict(set)
    gaps: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for case in report.cases:
        observed[case.tool, case.contract] += case.observed
    for finding in report.findings:
        found[finding.tool, finding.contract].add(finding.verdict)
    for gap in report.gaps:
        gaps[gap.tool, gap.contract].append(gap)
    verdicts = []
    for key in sorted({*observed, *found, *gaps}, key=lambda key: (key[0], _CONTRACT_ORDER[key[1]])):
        # An unseen piece of advice leaves the contract's verdict to the cases that were seen.
        unseen = [gap.reason for gap in gaps[key] if gap.level == "must" or not observed[key]]
        if not observed[key] and not unseen:
            unseen = ["the subject gave no answer in any of its cases"]
        otherwise: Verdict = "gap" if unseen else "pass"
        verdict = next((each for each in _GRAVEST_FIRST if each in found[key]), otherwise)
        reason = "; ".join(dict.fromkeys(unseen)) if verdict == "gap" else None
        verdicts.append(ContractVerdict(tool=key[0], id=key[1], verdict=verdict, cases=observed[key], reason=reason))
    return verdicts
