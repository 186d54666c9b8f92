"""Audit a plan with no handler."""

from dataclasses import dataclass, field
from typing import Any

from handlercheck.plan.cautions import gaps, warnings
from handlercheck.plan.loading import holder, salvage
from handlercheck.plan.soundness import unsound
from handlercheck.problems import Problem


@dataclass(frozen=True)
class Audit:
    """A plan is sound if it has no `problems`."""

    problems: list[Problem]
    warnings: list[Problem] = field(default_factory=list)
    gaps: list[Problem] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)


def audit(data: Any) -> Audit:
    plan, malformed = salvage(data)
    if plan is None:
        return Audit(malformed)
    # A key that was set aside as malformed must not be reported again as missing.
    reported = {holder(problem.location) for problem in malformed}
    fresh = [each for each in unsound(plan) if not reported & {each.location[:1], each.location[:2]}]
    return Audit([*malformed, *fresh], list(warnings(plan)), list(gaps(plan)), plan.unverified())
