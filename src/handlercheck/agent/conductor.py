"""Keeps a conversation within the application's limits, and tells those limits from a loop that gives up."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from handlercheck.agent.dialogue import Dialogue
from handlercheck.api.messages import assistant
from handlercheck.errors import Unusable
from handlercheck.loop.oracle import Judgement
from handlercheck.loop.probes import Probe
from handlercheck.reply import Json
from handlercheck.subject import Again, Gap, Lost
from handlercheck.world import World


@dataclass
class Habits:
    """What any lane has learned of an application. A step is one assistant message whose calls it answers."""

    most_steps: int = 0  # seen in one conversation
    step_cap: float = math.inf
    answers_failures: dict[str, bool] = field(default_factory=dict)  # by the tool's name
    give_ups: int = 0


class Dropped(Lost):
    """The application went on as if the calls had not been made."""

    def __init__(self) -> None:
        super().__init__("protocol", "its next request holds neither the call nor a result")


class Conductor:
    def __init__(self, dialogue: Dialogue, habits: Habits, world: World) -> None:
        self.dialogue = dialogue
        self.habits = habits
        self.world = world  # of the current case
        self.is_portable = False  # the case's state would outlive a new conversation
        self.is_alone = True  # no other case has had a turn in this conversation
        self.is_spoiled = False  # no other case should

    @property
    def steps_left(self) -> float:
        return self.habits.step_cap - self.dialogue.steps

    def renew(self, *, restart: bool = False) -> None:
        opening = self.dialogue.restart() if restart else self.dialogue.renew()
        self.is_alone, self.is_spoiled = True, False
        self.flag(opening)

    def flag(self, judgement: Judgement) -> None:
        for violation in judgement.violations:
            self.world.flag(violation)

    def make_room(self, steps: int = 1) -> None:
        if self.dialogue.pending and self.steps_left >= steps:
            return
        if self.is_portable or not self.dialogue.steps:
            self.renew()
            return
        self.is_spoiled = True
        reason = f"the application ends a conversation after {self.dialogue.steps} steps, too few for this case"
        raise Gap(reason) if self.is_alone else Again(reason)

    def converse(self, message: Json, seconds: float, probe: Probe) -> Judgement:
        """Have the calls in `message` answered. Raises `Lost` only if they, and no limit, are why they were not."""
        self.make_room()
        step = self.dialogue.steps + 1
        try:
            return self.step(message, seconds)
        except Lost as loss:
            if loss.kind != "cap" and self._may_be_a_limit(loss, step, probe):
                self._learn_limits(step, seconds, probe)
                raise Again(f"the application ended the conversation: {loss}") from None
            raise

    def step(self, message: Json, seconds: float) -> Judgement:
        was_spoiled, self.is_spoiled = self.is_spoiled, True
        judgement = self.dialogue.say(message, seconds)
        if not judgement.acknowledged and not self.dialogue.latest.refusal:
            raise Dropped
        self.is_spoiled = was_spoiled
        self.habits.most_steps = max(self.habits.most_steps, self.dialogue.steps)
        return judgement

    def _may_be_a_limit(self, loss: Lost, step: int, probe: Probe) -> bool:
        """Applications cap their steps, and some their errors in a row, which other cases may have used up."""
        answers_failures = self.habits.answers_failures.get(probe.target.name)
        if answers_failures is None or self.habits.most_steps < step <= self.habits.step_cap:
            return True
        return answers_failures and loss.kind != "hang" and not self.is_alone

    def _learn_limits(self, step: int, seconds: float, probe: Probe) -> None:
        habits = self.habits
        if step > habits.most_steps:
            answered = self._count_answers([probe.harmless() for _ in range(step)], seconds)
            if 0 < answered < step:
                habits.step_cap = answered
            elif answered == 0:
                self._never_answers()
        if probe.target.name not in habits.answers_failures:
            habits.answers_failures[probe.target.name] = self._count_answers([probe.failing()], seconds) == 1
        self.is_spoiled = True

    def _never_answers(self) -> None:
        """It is a fault to crash, or to go on without the result. It is none to stop after one step."""
        self.habits.most_steps = max(self.habits.most_steps, 1)
        if self.dialogue.pending is None and not self.dialogue.application.child.poll():
            raise Unusable(
                "the application sends no result even for a first, harmless call, so nothing can be checked. "
                "If it caps its steps (stopWhen, max_iterations), let it take several"
            )

    def _count_answers(self, calls: Sequence[Json], seconds: float) -> int:
        """How many of the calls are answered, a step each, in a conversation of their own."""
        self.renew()
        answered = 0
        with contextlib.suppress(Lost):
            while self.dialogue.pending and answered < len(calls):
                self.step(assistant([calls[answered]]), seconds)
                answered += 1
        return answered
