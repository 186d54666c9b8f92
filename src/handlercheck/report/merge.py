"""Joins the reports of shards or workers into the report that one process would have made."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

from handlercheck.errors import Unusable
from handlercheck.report.model import About, CaseResult, Finding, Gap, Report, Scope, Stats
from handlercheck.report.verdicts import NOTHING_CHECKED, decide
from handlercheck.report.waiving import waive

Item = TypeVar("Item")

_STATUSES = ("fail", "warn", "pass", "gap")
_AGREED: dict[str, Callable[[About], Any]] = {
    "versions of handlercheck": lambda about: about.suite,
    "commands": lambda about: "fuzz" if about.seeds else "run",
    "subjects": lambda about: about.subject,
    "subject versions": lambda about: about.subject_version,
    "plans": lambda about: about.plan,
    "pinned revisions": lambda about: about.pinned,
    "numbers of shards": lambda about: about.scope.shard and about.scope.shard[1],
    "selections of cases": lambda about: about.scope.but(shard=None).model_dump(exclude_defaults=True),
}


def merge_reports(reports: Sequence[Report]) -> Report:
    """The result is unusable if a part is, or if a shard is missing. Baselines are judged again, on the whole."""
    problems = [problem for report in reports for problem in report.problems if problem != NOTHING_CHECKED]
    # A part that never got as far as listing its cases cannot be compared with the others.
    parts = [report for report in reports if report.about.scope.planned or not report.problems]
    if not parts:
        return reports[0].but(problems=list(dict.fromkeys(problems)) or reports[0].problems)
    for what, read in _AGREED.items():
        first = read(parts[0].about)
        if (other := next((part for part in parts if read(part.about) != first), None)) is not None:
            raise Unusable(f"the reports come from different {what}: {first} and {read(other.about)}")
    problems += _shard_problems([part.about.scope for part in parts])
    cases = sorted(
        _joined((c for p in parts for c in p.cases), lambda c: (c.tool, c.id), _worst), key=lambda c: c.place
    )
    order = _Order(cases)
    findings = _joined((f for p in parts for f in p.findings), lambda f: (f.key, f.preview), order.finding)
    gaps = _joined(
        (g for p in parts for g in p.gaps), lambda g: (g.tool, g.contract, g.reason, g.acknowledged), order.gap
    )
    whole = Report.unusable(*dict.fromkeys(problems)).but(
        findings=findings, gaps=gaps, cases=cases, stats=_stats([part.stats for part in parts]), about=_about(parts)
    )
    return waive(decide(whole), list({waiver.key: waiver for part in parts for waiver in part.baseline}.values()))


def _shard_problems(scopes: Sequence[Scope]) -> list[str]:
    shards = Counter(scope.shard for scope in scopes if scope.shard)
    total = max((of for _, of in shards), default=0)
    missing = [f"{index}/{total}" for index in range(1, total + 1) if (index, total) not in shards]
    problems = [f"shard {index}/{total} is given {times} times" for (index, _), times in shards.items() if times > 1]
    return [*problems, f"no report for shard {', '.join(missing)}, so its cases are missing"] if missing else problems


def _joined(items: Iterable[Item], key: Callable[[Item], Hashable], join: Callable[[list[Item]], Item]) -> list[Item]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(map(join, groups.values()))


def _worst(results: list[CaseResult]) -> CaseResult:
    return min(results, key=lambda result: _STATUSES.index(result.status))


class _Order:
    """Puts cases back where a single run has them, and picks the same one to show."""

    def __init__(self, cases: Sequence[CaseResult]) -> None:
        self._last = max((case.place for case in cases), default=0) + 1
        # A finding of the loop names cases of any tool.
        self._cases = {(tool, case.id): case for case in reversed(cases) for tool in (case.tool, "loop")}

    def _place(self, tool: str, name: str) -> int:
        return case.place if (case := self._cases.get((tool, name))) else self._last

    def _names(self, parts: Sequence[Finding | Gap]) -> list[str]:
        names = dict.fromkeys(name for part in parts for name in part.cases)
        return sorted(names, key=lambda name: self._place(parts[0].tool, name))

    def finding(self, parts: list[Finding]) -> Finding:
        def rank(part: Finding) -> tuple[str, bool, bool, int]:
            case = self._cases.get((part.tool, part.case))
            return part.level, part.flaky, not case or case.contract != part.contract, self._place(part.tool, part.case)

        return min(parts, key=rank).but(cases=self._names(parts))

    def gap(self, parts: list[Gap]) -> Gap:
        return min(parts, key=lambda part: part.level).but(cases=self._names(parts))


def _stats(parts: Sequence[Stats]) -> Stats:
    return Stats(
        cases=sum(part.cases for part in parts),
        calls=sum(part.calls for part in parts),
        seconds=max(part.seconds for part in parts),
        counts={name: sum(each.counts.get(name, 0) for each in parts) for part in parts for name in part.counts},
    )


def _about(parts: Sequence[Report]) -> About:
    abouts = [part.about for part in parts]
    return abouts[0].but(
        runtime=", ".join(dict.fromkeys(about.runtime for about in abouts)),
        confinement=", ".join(dict.fromkeys(about.confinement for about in abouts)),
        unenforced=list(dict.fromkeys(limit for about in abouts for limit in about.unenforced)),
        seeds=list(dict.fromkeys(seed for about in abouts for seed in about.seeds)),
        strict=any(about.strict for about in abouts),
        scope=abouts[0].scope.but(shard=None),
    )
