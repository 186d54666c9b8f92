"""The JSON report. Every other form is made from it."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from handlercheck import __version__
from handlercheck.checks import Level
from handlercheck.problems import one_of
from handlercheck.spec import CONTRACTS

Verdict = Literal["pass", "fail", "warn", "gap", "waived"]
Contract = Annotated[str, one_of("contract", CONTRACTS)]

EXIT_STATUS = {"pass": 0, "fail": 1, "unusable": 2}

# Raised by each release that adds cases, which say `since` the new number.
REVISION = 1


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class ContractVerdict(Part):
    tool: str
    id: Contract
    verdict: Verdict
    cases: int = 0  # how many were observed
    reason: str | None = None  # of a gap


class Cause(Part):
    """What makes two sightings the same finding."""

    tool: str
    contract: Contract
    check: str
    cause: str = ""
    level: Level = "must"

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.tool, self.contract, self.check, self.cause


class Finding(Cause):
    """`case`, `given`, `calls` and `saw` come from the case that shows the cause best."""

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
    flaky: bool = False  # the fuzzer could not make it happen again
    preview: bool = False  # its cases are newer than the pinned revision
    waiver: str | None = None  # why it does not count
    beyond_baseline: list[str] = []  # the baseline knows the cause, but not in these cases

    @property
    def verdict(self) -> Verdict:
        return "waived" if self.waiver else "fail" if self.level == "must" else "warn"


class Waiver(Cause):
    """An entry of the baseline. It is `idle` if the run did not include its cases."""

    cases: list[str]
    reason: str
    expires: date | None = None  # the last day on which it holds
    state: Literal["used", "idle", "stale", "expired"] = "idle"

    @property
    def fails(self) -> bool:
        return self.state in ("stale", "expired")


class Gap(Part):
    """Something that could not be observed. `acknowledged`: the plan says so too, or the cases are a preview."""

    tool: str
    contract: Contract
    level: Level
    reason: str
    cases: list[str]
    acknowledged: bool


class CaseResult(Part):
    """`status` covers findings under any contract, waived or not. `observed`: it saw what its own contract needs."""

    tool: str
    id: str
    row: str
    contract: Contract
    status: Literal["pass", "fail", "warn", "gap"]
    observed: bool
    seconds: float
    place: int  # among the cases of all shards


class Stats(Part):
    cases: int = 0
    calls: int = 0
    seconds: float = 0.0
    counts: dict[str, int] = {}  # the fuzzer's own figures


class Scope(Part):
    """What was asked for. `planned` and `digest` cover all shards, so that they can be matched."""

    contracts: list[str] = []
    tools: list[str] = []
    cases: list[str] = []
    left_out: dict[str, int] | None = None  # by --quick: the number of cases under each contract
    shard: tuple[int, int] | None = None
    planned: int = 0
    digest: str = ""

    @property
    def has_whole_contracts(self) -> bool:
        return not self.cases and self.left_out is None and self.shard is None


class About(Part):
    suite: str = __version__
    revision: int = REVISION
    pinned: int | None = None  # cases of later revisions are shown, but do not count
    subject: list[str] = []
    subject_version: str | None = None
    runtime: str = ""
    confinement: str = ""
    unenforced: list[str] = []
    plan: dict[str, Any] = {}
    unverified: list[str] = []  # keys of the plan that are declared but drive no check
    seeds: list[int] = []  # only the fuzzer has any
    strict: bool = False
    scope: Scope = Field(default_factory=Scope)


class Report(Part):
    format: Literal[1] = Field(1, alias="schema")
    verdict: Literal["pass", "fail", "unusable"]
    problems: list[str]  # why the run is unusable
    contracts: list[ContractVerdict]
    findings: list[Finding]
    gaps: list[Gap]
    baseline: list[Waiver] = []
    stats: Stats
    about: About
    cases: list[CaseResult]

    @classmethod
    def unusable(cls, *problems: str) -> "Report":
        nothing: dict[str, Any] = {"contracts": [], "findings": [], "gaps": [], "cases": []}
        return cls(schema=1, verdict="unusable", problems=list(problems), stats=Stats(), about=About(), **nothing)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]
