"""What a baseline excuses: a known cause, at a known level, in known cases, until a date."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime

from handlercheck.case import id_matches
from handlercheck.report.model import Finding, Report, Waiver
from handlercheck.report.verdicts import decide


def waive(report: Report, waivers: Sequence[Waiver], today: date | None = None) -> Report:
    today = today or _today()
    stated = [waiver.but(state=_state(report, waiver, today)) for waiver in waivers]
    used = [waiver for waiver in stated if waiver.state == "used"]
    return decide(report.but(baseline=stated, findings=[_excused(report, each, used) for each in report.findings]))


def updated(report: Report, waivers: Sequence[Waiver], reason: str | None = None) -> list[Waiver]:
    """The entries that fit `report`. Reasons, dates and what the run did not look at are kept."""
    findings = {finding.key: finding for finding in report.findings if not finding.preview}
    kept = []
    for waiver in waivers:
        if finding := findings.pop(waiver.key, None):
            kept.append(_refitted(report, waiver, finding))
        elif not _was_tried(report, waiver):
            kept.append(waiver)
    reason = reason or f"Known on {_today()}; not fixed yet."
    facts = {"tool", "contract", "check", "cause", "level"}
    added = (
        Waiver(**new.model_dump(include=facts), cases=_names(report, new), reason=reason) for new in findings.values()
    )
    return [*kept, *added]


def _state(report: Report, waiver: Waiver, today: date) -> str:
    if waiver.expires and waiver.expires < today:
        return "expired"
    if any(finding.key == waiver.key and not finding.preview for finding in report.findings):
        return "used"
    return "stale" if _was_tried(report, waiver) else "idle"


def _excused(report: Report, finding: Finding, waivers: Sequence[Waiver]) -> Finding:
    if finding.preview:
        return finding
    waiver = next((each for each in waivers if each.key == finding.key), None)
    if waiver is None or (waiver.level, finding.level) == ("should", "must"):
        return finding.but(waiver=None, beyond_baseline=[])
    # The fuzzer's cases differ from run to run, so there the cause alone decides.
    beyond = [] if report.about.seeds else [case for case in finding.cases if not id_matches(case, waiver.cases)]
    until = f" (until {waiver.expires})" if waiver.expires else ""
    return finding.but(waiver=None if beyond else waiver.reason + until, beyond_baseline=beyond)


def _was_tried(report: Report, waiver: Waiver) -> bool:
    """Whether the run would have shown the finding, were it still there. One file may serve several subjects."""
    scope = report.about.scope
    if report.about.seeds or report.problems or not scope.has_whole_contracts or not waiver.cases:
        return False
    if waiver.tool not in {contract.tool for contract in report.contracts}:
        return False
    if scope.tools and waiver.contract == "pairing":  # any tool's case may show it
        return False
    needed = {waiver.contract, *(name.partition("/")[0] for name in waiver.cases)}
    return not scope.contracts or needed <= set(scope.contracts)


def _refitted(report: Report, waiver: Waiver, finding: Finding) -> Waiver:
    if _was_tried(report, waiver):
        still = [name for name in waiver.cases if any(id_matches(case, [name]) for case in finding.cases)]
        waiver = waiver.but(level=finding.level, cases=[name for name in still if "*" in name])
    new = [name for name in _names(report, finding) if not id_matches(name, waiver.cases)]
    return waiver.but(level=min(waiver.level, finding.level), cases=sorted([*waiver.cases, *new]))


def _names(report: Report, finding: Finding) -> list[str]:
    """The cases that show it. A row stands for its cases if none that ran was free of it."""
    if report.about.seeds:
        return []
    if not report.about.scope.has_whole_contracts:
        return sorted(finding.cases)
    shown, rows = set(finding.cases), defaultdict(set)
    for case in report.cases:
        if finding.tool in (case.tool, "loop") and case.status != "gap":
            rows[case.row].add(case.id)
    whole = [row for row, cases in rows.items() if cases <= shown and _stands_alone(row, rows)]
    return sorted({*whole, *(case for case in shown if not id_matches(case, whole))})


def _stands_alone(row: str, rows: Iterable[str]) -> bool:
    return not any(other.startswith(f"{row}/") for other in rows)


def _today() -> date:
    return datetime.now(UTC).date()
