"""One process's share of a campaign: every tool of one subject, until the time is up."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.gate import Gate
from handlercheck.lane import Setup
from handlercheck.selection import Selection
from handlercheck.spec import Tool
from handlercheck.subject.patience import Cancelled
from handlercheck.trial import Sighting

from .corpus import Corpus
from .dice import Dice
from .explorer import Explorer
from .grammar import grammar_for
from .triage import Failure

# Past the budget, for a failure that has just been seen. Then whatever is under way is cut off.
GRACE_SECONDS = 1.5

_TALLY_SECONDS = 0.2
# Hypothesis takes a second or two to load and to write its scripts, which a short campaign cannot spare.
_SECONDS_TO_SEED = 120
_MAX_SEEDS = 200


@dataclass(frozen=True)
class Orders:
    seconds: float
    seed: int
    corpus: Path
    tools: Sequence[str] = ()


@dataclass(frozen=True)
class Control:
    """What a tool's harmless control showed."""

    tool: Tool
    sightings: tuple[Sighting, ...]
    site: str


@dataclass
class Tally:
    """A process's figures so far."""

    cases: int = 0
    calls: int = 0
    corpus: int = 0
    losses: int = 0
    runtime: str = ""
    observed: dict[Tool, Counter[str]] = field(default_factory=dict)
    gaps: dict[Tool, str] = field(default_factory=dict)


Event = Tally | Failure | Control | Unusable


class Campaign:
    def __init__(self, setup: Setup, orders: Orders, tell: Callable[[Event], None], member: int = 0) -> None:
        self.gate = Gate(setup)
        self.explorers: list[Explorer] = []
        self.orders = orders
        self._tell = tell
        self._member = member
        self._deadline = time.monotonic() + orders.seconds
        self._gaps: dict[Tool, str] = {}

    def run(self) -> None:
        try:
            with contextlib.suppress(Cancelled), self.gate:
                self._prepare()
                # Start-up counts against the budget, but may take no more than half of it.
                self._deadline = max(self._deadline, time.monotonic() + self.orders.seconds / 2)
                self.explore()
        except Unusable as problem:
            self._tell(problem)
        finally:
            self._tell(self.tally())

    def stop(self) -> None:
        """End after the call that is under way. Safe from a signal handler."""
        self._deadline = 0
        self.gate.cancelled.set()

    def tally(self) -> Tally:
        return Tally(
            cases=sum(each.player.cases for each in self.explorers),
            calls=sum(each.player.calls for each in self.explorers),
            corpus=sum(len(each.pool) for each in self.explorers),
            losses=sum(each.losses for each in self.explorers),
            runtime=self.gate.runtime,
            observed={each.tool: each.observed for each in self.explorers},
            gaps=self._gaps | {each.tool: each.gap for each in self.explorers},
        )

    def explorer_for(self, family: Family) -> Explorer:
        dice = Dice(f"{self.orders.seed}/{self._member}/{family.tool.type}")
        return Explorer(self.gate, grammar_for(family), dice, Corpus(self.orders.corpus), self._tell)

    def _prepare(self) -> None:
        selection = Selection(tools=self.orders.tools)
        selection.demand_tools([family.tool for family in self.gate.families])
        for family in (each for each in self.gate.families if selection.has_tool(each.tool)):
            try:
                control = self.gate.bind(family)
            except Unusable as problem:
                self._tell(problem)
                continue
            self._tell(Control(family.tool, control.sightings, control.site))
            if control.gap:
                self._gaps[family.tool] = control.gap
            else:
                self.explorers.append(self.explorer_for(family))
                self.explorers[-1].recall()
        for explorer in self.explorers:
            if (share := self.orders.seconds / len(self.explorers)) >= _SECONDS_TO_SEED:
                explorer.seed(min(int(share / 3), _MAX_SEEDS))

    def explore(self) -> None:
        cut_off = threading.Timer(self._deadline - time.monotonic() + GRACE_SECONDS, self.gate.cancelled.set)
        cut_off.daemon = True
        cut_off.start()
        due = 0.0
        try:
            while self.explorers and (now := time.monotonic()) < self._deadline and not self.gate.cancelled.is_set():
                if now >= due:
                    due = now + _TALLY_SECONDS
                    self._tell(self.tally())
                min(self.explorers, key=lambda each: each.seconds).advance(self._deadline)
        finally:
            cut_off.cancel()
