"""Derives every verdict from a report's findings, gaps and cases."""

from collections import Counter, defaultdict

from handlercheck.report.model import ContractVerdict, Gap, Report, Verdict
from handlercheck.spec import CONTRACTS

NOTHING_CHECKED = "nothing was checked: no selected case could be observed on this subject"


def decide(report: Report) -> Report:
    """The same report with `contracts` and `verdict` worked out."""
    contracts = _contract_verdicts(report)
    problems = list(report.problems)
    if not problems and not report.findings and not any(each.cases for each in contracts):
        problems.append(NOTHING_CHECKED)
    failing = {"fail", "warn"} if report.about.strict else {"fail"}
    failed = any(each.verdict in failing for each in contracts)
    failed = failed or (report.about.strict and not all(gap.acknowledged for gap in report.gaps))
    verdict = "unusable" if problems else "fail" if failed else "pass"
    return report.model_copy(update={"contracts": contracts, "problems": problems, "verdict": verdict})


def _contract_verdicts(report: Report) -> list[ContractVerdict]:
    observed = Counter[tuple[str, str]]()
    levels: dict[tuple[str, str], set[str]] = defaultdict(set)
    gaps: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for case in report.cases:
        observed[case.tool, case.contract] += case.observed
    for finding in report.findings:
        levels[finding.tool, finding.contract].add(finding.level)
    for gap in report.gaps:
        gaps[gap.tool, gap.contract].append(gap)
    order = list(CONTRACTS)
    verdicts = []
    for key in sorted({*observed, *levels, *gaps}, key=lambda key: (key[0], order.index(key[1]))):
        # An unseen piece of advice leaves the contract's verdict to the cases that were seen.
        unseen = [gap.reason for gap in gaps[key] if gap.level == "must" or not observed[key]]
        if not observed[key] and not unseen:
            unseen = ["the subject gave no answer in any of its cases"]
        verdict: Verdict = "fail" if "must" in levels[key] else "warn" if levels[key] else "gap" if unseen else "pass"
        reason = "; ".join(unseen) if verdict == "gap" else None
        verdicts.append(ContractVerdict(tool=key[0], id=key[1], verdict=verdict, cases=observed[key], reason=reason))
    return verdicts
