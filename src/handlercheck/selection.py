"""Which cases a run includes."""

import difflib
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from handlercheck.case import Case
from handlercheck.errors import Unusable, unknown
from handlercheck.report.model import REVISION, Scope
from handlercheck.schedule import Job
from handlercheck.spec import CONTRACTS, FAMILIES, LOOP, TOOLS, Tool

# A case that waits for a timeout weighs about as much as this many others.
_WAITING_WEIGHT = 20


@dataclass(frozen=True)
class Selection:
    """An empty field selects all."""

    contracts: Sequence[str] = ()
    tools: Sequence[str] = ()
    cases: Sequence[str] = ()
    quick: Callable[[Sequence[Job]], list[Job]] | None = None
    shard: tuple[int, int] | None = None  # the first is 1
    revision: int | None = None  # later cases run, but do not count

    def __post_init__(self) -> None:
        _demand_known("contract", self.contracts, list(CONTRACTS))
        _demand_known("tool", self.tools, [*FAMILIES, LOOP.type, *TOOLS])
        if self.revision is not None and not 1 <= self.revision <= REVISION:
            raise Unusable(f"there is no revision {self.revision}: this handlercheck has revisions up to {REVISION}")

    def has_tool(self, tool: Tool) -> bool:
        return not self.tools or tool.type in self.tools or tool.family in self.tools

    def has_contract(self, contract: str) -> bool:
        return not self.contracts or contract in self.contracts

    def has_case(self, case: Case) -> bool:
        return self.has_contract(case.contract) and (not self.cases or case.matches(self.cases))

    def demand_tools(self, served: Sequence[Tool]) -> None:
        for name in self.tools:
            if not any(name in (tool.type, tool.family) for tool in served):
                raise Unusable(f"the subject does not serve {name}, only {', '.join(tool.type for tool in served)}")

    def demand_cases(self, known: Sequence[Case]) -> None:
        """A pattern with a slip in it would quietly check less than was meant."""
        for pattern in self.cases:
            if not any(case.matches([pattern]) for case in known):
                raise Unusable(f"{no_such_case(pattern, known)} `handlercheck run --list` shows this subject's cases")

    def scope(self, selected: Sequence[Job], kept: Sequence[Job]) -> Scope:
        left_out = Counter(case.contract for _, case in selected) - Counter(case.contract for _, case in kept)
        names = "\n".join(f"{family.tool.type} {case.id}" for family, case in kept)
        return Scope(
            contracts=sorted(set(self.contracts)),
            tools=sorted(set(self.tools)),
            cases=sorted(set(self.cases)),
            left_out=dict(left_out) if self.quick else None,
            shard=self.shard,
            planned=len(kept),
            digest=f"{zlib.crc32(names.encode()):08x}",
        )

    def share(self, jobs: Sequence[Job]) -> list[Job]:
        """This shard's jobs. A row stays whole, as the schedule gives up on a row after it has hung."""
        if self.shard is None:
            return list(jobs)
        weights = Counter[tuple[str, str]]()
        for family, case in jobs:
            weights[family.tool.type, case.row] += _WAITING_WEIGHT if case.waits else 1
        loads, mine = [0] * self.shard[1], set()
        for row, weight in weights.most_common():
            lightest = loads.index(min(loads))
            loads[lightest] += weight
            if lightest == self.shard[0] - 1:
                mine.add(row)
        return [(family, case) for family, case in jobs if (family.tool.type, case.row) in mine]


def no_such_case(pattern: str, known: Iterable[Case]) -> str:
    names = {case.id.rsplit("/", cut)[0] for case in known for cut in range(case.id.count("/") + 1)}
    nearest = difflib.get_close_matches(pattern.lower()[:200], names, n=1, cutoff=0.4)
    return f"no case matches {pattern!r}" + (f"; did you mean {nearest[0]!r}?" if nearest else ".")


def _demand_known(kind: str, names: Iterable[str], valid: Sequence[str]) -> None:
    for name in names:
        if name not in valid:
            raise Unusable(unknown(kind, name, valid))
