"""Plays the rows of `cases/loop` to a loop."""

import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.loop.discovery import Reach, discover
from handlercheck.loop.oracle import calls_in, judge_halting
from handlercheck.loop.script import CALLS, Given, Script, Step
from handlercheck.loop.talk import AgentTalk, Talk, open_talk
from handlercheck.loop.targets import Target
from handlercheck.problems import validate

if TYPE_CHECKING:
    from handlercheck.trial import Trial


class LoopFamily(Family):
    reach: Reach

    @classmethod
    def validate(cls, case: Case) -> None:
        _read(case)

    def expand(self, case: Case) -> Iterable[Case]:
        return (case,) if "agent" in self.offer.can or not case.given.get("application") else ()

    def bind(self, trial: "Trial") -> None:
        talk = open_talk(trial)
        began = time.perf_counter()
        self.reach = discover(talk)
        trial.slowest = (time.perf_counter() - began) / 2  # it took two calls or more

    def play(self, trial: "Trial") -> None:
        given, steps = _read(trial.case)
        talk = open_talk(trial)
        if isinstance(talk, AgentTalk) and any(step.repeat > 1 for step in steps) and talk.dialogue.steps:
            talk.conductor.renew()  # so that a replay trims at the same place
        for target in self.reach.targets[: 1 if given.tools == "first" else None]:
            if not self._play_steps(talk, target, steps):
                return

    def _play_steps(self, talk: Talk, target: Target, steps: Sequence[Step]) -> bool:
        """False once the conversation is over."""
        for step in steps:
            for count in range(step.repeat):
                if count and isinstance(talk, AgentTalk) and not (talk.conductor.steps_left and talk.dialogue.pending):
                    return False
                if not self._play_step(talk, target, step):
                    return False
        return True

    def _play_step(self, talk: Talk, target: Target, step: Step) -> bool:
        is_application = isinstance(talk, AgentTalk)
        if isinstance(talk, AgentTalk) and step.stop != "tool_use":
            talk.make_room(1)
            talk.offer(Script.write(step, talk.probe(target)).message)
            talk.carry_on()
            return False
        script = Script.write(step, talk.probe(target))
        if (results := talk.say(script.message)) is None:
            return False
        is_tested = is_application and target.tool is not None
        talk.trial.flag_all(script.judge(results, is_real=target in self.reach.real, tools_are_tested=is_tested))
        if target in self.reach.real and not any(peer.tool == target.tool for peer in self.peers):
            talk.trial.flag_all(judge_halting(calls_in(script.message), results))  # or the tool's own cases do
        if isinstance(talk, AgentTalk) and "pending-server-tool" in step.blocks:
            talk.conductor.is_spoiled = True  # the API would go on with that tool's result
            return False
        return True


def _read(case: Case) -> tuple[Given, list[Step]]:
    given = validate(Given, case.given, f"case {case.id}: given")
    steps = [validate(Step, step.get("input"), f"case {case.id}: calls") for step in case.steps]
    for step in steps:
        if step.stop == "tool_use" and not set(step.blocks) & set(CALLS):
            raise Unusable(f"case {case.id}: blocks: a message that stops for tool_use needs a call, such as 'short'")
        if step.stop != "tool_use" and not given.application:
            raise Unusable(f"case {case.id}: stop: only an application can stop; add given: {{application: true}}")
    return given, steps


FAMILY = LoopFamily
