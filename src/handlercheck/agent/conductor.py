"""Keeps a conversation within the application's limits, and tells those limits from a loop that gives up."""

import contextlib
from collections.abc import Callable

from handlercheck.agent.dialogue import Dialogue
from handlercheck.agent.habits import Habits
from handlercheck.api.messages import assistant
from handlercheck.errors import Unusable
from handlercheck.lane import Lane
from handlercheck.loop.oracle import Judgement
from handlercheck.loop.probes import Probe, probe_for
from handlercheck.loop.targets import Target
from handlercheck.reply import Json
from handlercheck.subject import Again, Gap, Lost
from handlercheck.world import World

_MIN_MEASURED_STEPS = 32


class Dropped(Lost):
    """The application went on as if the calls had not been made."""

    def __init__(self) -> None:
        super().__init__("protocol", "its next request holds neither the call nor a result")


class Conductor:
    def __init__(self, lane: Lane, dialogue: Dialogue, habits: Habits, world: World) -> None:
        self._lane = lane
        self.dialogue = dialogue
        self.habits = habits
        self.world = world  # of the current case
        self.is_portable = False  # the case's state would outlive a new conversation
        self.is_alone = True  # no other case has had a turn in this conversation
        self.is_spoiled = False  # no other case should
        self.is_tainted = False  # the suite has repeated an id, so the history is no longer the application's fault

    @property
    def steps_left(self) -> float:
        return self.habits.steps_left(self.dialogue.steps, self.dialogue.errors)

    def renew(self, *, restart: bool = False) -> None:
        opening = self.dialogue.restart() if restart or self.is_tainted else self.dialogue.renew()
        self.is_alone, self.is_spoiled, self.is_tainted = True, False, False
        self.flag(opening)

    def flag(self, judgement: Judgement) -> None:
        for violation in () if self.is_tainted else judgement.violations:
            self.world.flag(violation)

    def make_room(self) -> None:
        if self.dialogue.pending and self.steps_left > 0:
            return
        if self.is_portable or not self.dialogue.steps:
            self.renew()
            return
        self.is_spoiled = True
        reason = f"the application ends a conversation after {self.dialogue.steps} steps, too few for this case"
        raise Gap(reason) if self.is_alone else Again(reason)

    def converse(self, message: Json, seconds: float, target: Target) -> Judgement:
        """Have the calls in `message` answered. Raises `Lost` only if they, and no limit, are why they were not."""
        self.make_room()
        steps, errors = self.dialogue.steps, self.dialogue.errors
        try:
            return self.step(message, seconds)
        except Lost as loss:
            if loss.kind == "cap":
                raise
            if not self.habits.knows_limits(target.name, steps + 1):
                self._measure_elsewhere(target, max(2 * (steps + 1), _MIN_MEASURED_STEPS), seconds)
            if self.habits.steps_left(steps, errors) <= 0:
                raise Again(f"the application ended the conversation at one of its limits: {loss}") from None
            raise

    def step(self, message: Json, seconds: float) -> Judgement:
        was_spoiled, self.is_spoiled = self.is_spoiled, True
        judgement = self.dialogue.say(message, seconds)
        if not judgement.acknowledged and not self.dialogue.latest.refusal:
            raise Dropped
        self.is_spoiled = was_spoiled
        self.habits.most_steps = max(self.habits.most_steps, self.dialogue.steps)
        return judgement

    def _measure_elsewhere(self, target: Target, steps: int, seconds: float) -> None:
        """In another sandbox, so that what has just happened in this one can still be examined."""
        lane = self._lane
        with contextlib.closing(Lane(lane.setup, lane.equipment, lane.wants_terminal, lane.cancelled)) as other:
            twin: Conductor = other.connection.conductor  # type: ignore[attr-defined]
            twin._measure(probe_for(target, twin.world, other, lambda call: None), steps, seconds)

    def _measure(self, probe: Probe, steps: int, seconds: float) -> None:
        habits, name = self.habits, probe.target.name
        errors = self._count_answers(probe.failing, steps, seconds)
        if errors < min(steps, habits.step_cap):
            self.renew()
            answered = self._count_answers(probe.harmless, steps, seconds)
            if not answered:
                self._require_a_fault()
            if 0 < answered < steps:
                habits.step_cap = answered
            if errors < answered or not errors:
                habits.error_caps[name] = errors
        habits.most_errors[name] = errors

    def _require_a_fault(self) -> None:
        """It is a fault to crash, or to go on without the result. It is none to stop after one step."""
        if not (self.habits.most_steps or self.dialogue.pending or self.dialogue.application.child.poll()):
            raise Unusable(
                "the application sends no result even for a first, harmless call, so nothing can be checked. "
                "If it caps its steps (stopWhen, max_iterations), let it take several"
            )

    def _count_answers(self, make_call: Callable[[], Json], steps: int, seconds: float) -> int:
        answered = 0
        with contextlib.suppress(Lost):
            while self.dialogue.pending and answered < steps:
                self.step(assistant([make_call()]), seconds)
                answered += 1
        return answered
