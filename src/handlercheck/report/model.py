"""The JSON report. Every other form is made from it."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from handlercheck.checks import Level

Verdict = Literal["pass", "fail", "warn", "gap", "waived"]

EXIT_STATUS = {"pass": 0, "fail": 1, "unusable": 2}


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)


class ContractVerdict(Part):
    tool: str
    id: str
    verdict: Verdict
    cases: int = 0  # how many were observed
    reason: str | None = None  # of a gap


class Finding(Part):
    """One cause. `case`, `given`, `calls` and `saw` come from the first case that shows it."""

    tool: str
    contract: str
    level: Level
    check: str
    cause: str
    title: str
    case: str
    cases: list[str]
    source: str
    given: list[str]
    calls: list[Any]
    expected: str
    saw: str
    fix: str
    replay: str
    stderr: str = ""
    picture: str | None = None  # PNG, in base64

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.tool, self.contract, self.check, self.cause


class Gap(Part):
    """Something that could not be observed. `acknowledged`: the plan says so too."""

    tool: str
    contract: str
    level: Level
    reason: str
    cases: list[str]
    acknowledged: bool


class CaseResult(Part):
    """`status` covers findings under any contract. `observed`: the case saw what its own contract needs."""

    tool: str
    id: str
    contract: str
    status: Literal["pass", "fail", "warn", "gap"]
    observed: bool
    seconds: float


class Stats(Part):
    cases: int
    calls: int
    seconds: float


class About(Part):
    suite: str
    subject: list[str]
    runtime: str
    confinement: str
    unenforced: list[str]
    plan: dict[str, Any]
    unverified: list[str]  # keys of the plan that are declared but drive no check
    strict: bool


class Report(Part):
    format: Literal[1] = Field(1, alias="schema")
    verdict: Literal["pass", "fail", "unusable"]
    problems: list[str]  # why the run is unusable
    contracts: list[ContractVerdict]
    findings: list[Finding]
    gaps: list[Gap]
    stats: Stats
    about: About
    cases: list[CaseResult]

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]
