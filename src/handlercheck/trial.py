"""One case, run once: its world, its open handlers, and what was found."""

import contextlib
import dataclasses
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NoReturn
from urllib.parse import unquote

from handlercheck.case import Case
from handlercheck.checks import Check, Level, Violation
from handlercheck.confine import blocked_path
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.handler import Handler
from handlercheck.lane import Lane
from handlercheck.reply import Reply
from handlercheck.spec import Tool
from handlercheck.subject import Again, Gap, Inapplicable, Lost, Offer
from handlercheck.world import World

_CALLS_SHOWN = 12
_MAX_ERROR_CHARS = 4000
_KERNEL_FOLDERS = ((), ("dev",), ("proc",), ("sys",))
_CLEAN_UP_SECONDS = 2.0
_FIRST_CALL_SECONDS = 20.0

_LOSSES = {
    "hang": ("The handler never answered.", "Bound every wait, and answer with is_error when the time is up."),
    "exit": (
        "The application's process ended.",
        "Catch the failure, and signal only processes that the handler began.",
    ),
    "cap": ("The handler went past the watchdog's cap.", "Bound what a call may hold, start and write."),
    "protocol": ("The subject broke the protocol.", "Write one JSON object a line to stdout, and all else to stderr."),
    "adapter": ("Opening or closing the handler failed.", "See the traceback."),
}


@dataclass(frozen=True)
class Sighting:
    """A violation, with what led up to it."""

    violation: Violation
    given: tuple[str, ...]
    calls: tuple[Any, ...]


@dataclass(frozen=True)
class Outcome:
    """With no `gap` and no `lost`, the case ran to its end, so its own contract was observed."""

    tool: Tool
    case: Case
    sightings: tuple[Sighting, ...] = ()
    gap: str | None = None
    lost: str | None = None
    stderr: str = ""
    calls: int = 0
    seconds: float = 0.0
    site: str = ""
    again: bool = False
    shared: bool = False
    inapplicable: bool = False  # reports leave it out


class Trial:
    def __init__(self, lane: Lane, family: Family, case: Case) -> None:
        self.lane = lane
        self.family = family
        self.case = case
        self.plan = family.plan
        self.offer = family.offer
        self.tool = family.tool
        self.given: list[str] = []  # the set-up, a line each, as a finding shows it
        self.sightings: list[Sighting] = []
        self.calls = 0
        self.slowest = 0.0
        self.last_reply: Reply | None = None
        self.stderr = ""
        self.prompt_seconds = family.prompt_seconds if family.latency else _FIRST_CALL_SECONDS
        self.cleanup = contextlib.ExitStack()  # unwound after the handlers have closed
        self.shown: deque[Any] = deque(maxlen=_CALLS_SHOWN)  # the calls that a finding would show
        self._handlers: list[Handler] = []
        self._shared = False
        self.world = self.new_world()

    def new_world(self) -> World:
        """A further world needs the offer's `worlds` capability."""
        world = self.lane.lay_world(self.tool.family)
        self.cleanup.callback(self.lane.clear_world, world)
        world.flag = self.flag
        return world

    def open(self, world: World | None = None, offer: Offer | None = None) -> Handler:
        """Run the adapter up to its `yield`. Closing a handler and opening its world again is a reopening."""
        self._handlers.append(Handler(self, offer or self.offer, world or self.world))
        self._shared = self._shared or self._handlers[-1].opening.shared
        return self._handlers[-1]

    def start_over(self) -> None:
        """Close every handler, and go on in a fresh world."""
        while self._handlers:
            self._handlers.pop().release()
        self.cleanup.close()
        self.given.clear()
        self.shown.clear()
        self.world = self.new_world()

    def abandon(self) -> str:
        """Give up on a subject that was `Lost`; the next `open` starts it again. Gives the end of its stderr."""
        while self._handlers:
            self._handlers.pop().is_open = False
        return self.lane.abandon()

    def record(self, call: Any) -> None:
        self.calls += 1
        self.shown.append(call)

    def flag(self, violation: Violation) -> None:
        check = violation.check
        if self.plan.delegation(self.tool.family, check.contract):
            return
        self.rule_out_blocked_write()
        if self.case.level == "should" and check.contract == self.case.contract:
            violation = dataclasses.replace(violation, check=dataclasses.replace(check, level="should"))
        self.sightings.append(Sighting(violation, tuple(self.given), tuple(self.shown)))

    def rule_out_blocked_write(self) -> None:
        """A call that failed because the confinement stopped a write of the handler's own shows no fault."""
        reply = self.last_reply
        if reply is None or not reply.is_error or not self.shown:
            return
        said = (
            "" if self.tool.family == "bash" else reply.text[:_MAX_ERROR_CHARS]
        )  # a shell relays its commands' errors
        path = blocked_path(f"{reply.detail}\n{said}", self.lane.box.scratch)
        if path and path.parts[1:2] not in _KERNEL_FOLDERS and path.name not in unquote(str(self.shown[-1])):
            raise Unusable(
                f"the confinement kept the handler from writing to {path}. Point it at world.evidence or $TMPDIR, "
                "or name a disposable folder in the plan under [subject] writable."
            )

    def flag_all(self, violations: Iterable[Violation]) -> None:
        for violation in violations:
            self.flag(violation)

    def gap(self, reason: str, level: Level | None = None) -> NoReturn:
        """End the case as not observed. The reason says what would close the gap. A `should` gap hides no pass."""
        self.case = dataclasses.replace(self.case, level=level or self.case.level)
        raise Gap(reason)

    def run(self, play: Callable[["Trial"], None]) -> Outcome:
        began = time.perf_counter()
        gap: Gap | None = None
        lost = None
        with self.cleanup:
            try:
                try:
                    play(self)
                except Gap as reason:
                    gap = reason
                for handler in reversed(self._handlers):
                    handler.release()
                if self.lane.box.breach:
                    raise Lost("cap", self.lane.box.breach)
            except Lost as loss:
                lost = self._lose(loss)
            except Exception:
                self._let_adapters_clean_up()
                raise
        return Outcome(
            self.tool,
            self.case,
            tuple(self.sightings),
            gap=None if gap is None else str(gap),
            lost=lost,
            stderr=self.stderr,
            calls=self.calls,
            seconds=time.perf_counter() - began,
            site=str(self.world.site),
            again=isinstance(gap, Again),
            shared=self._shared,
            inapplicable=isinstance(gap, Inapplicable) and not self.sightings,
        )

    def _lose(self, loss: Lost) -> str:
        detail = self.lane.explain(loss)
        kind = "cap" if self.lane.box.breach else loss.kind
        check = Check(f"subject.{kind}", self.family.blame(self.case, loss), "must", *_LOSSES[kind])
        self.flag(check.broken("an answer", detail.splitlines()[-1] if detail else kind))
        if kind == "adapter":
            self._let_adapters_clean_up()
        self.stderr = "\n".join(filter(None, (self.abandon(), detail if kind == "adapter" else "")))
        return detail

    def _let_adapters_clean_up(self) -> None:
        with contextlib.suppress(Lost):
            for handler in reversed(self._handlers):
                handler.close(_CLEAN_UP_SECONDS)
