"""Plays steps to a loop as a model would, and keeps count of every effect that it has asked for."""

import dataclasses
from collections.abc import Collection
from dataclasses import dataclass
from typing import cast

from handlercheck.api.messages import assistant
from handlercheck.api.problems import Json
from handlercheck.api.standin import Fault
from handlercheck.checks import Check
from handlercheck.loop.checks import CUT_SHORT, RAN_TWICE, REPEATED
from handlercheck.loop.discovery import Reach
from handlercheck.loop.oracle import calls_in, judge_halting, judge_tokens
from handlercheck.loop.probes import Effect
from handlercheck.loop.script import Script, Step, made_anew
from handlercheck.loop.talk import NOT_SEEN_TO_END, AgentTalk, Talk
from handlercheck.loop.targets import Target
from handlercheck.spec import Tool

_STEPS_AROUND_A_FAULT = 2


@dataclass(frozen=True)
class Asked:
    call: Json
    effect: Effect
    unit: int  # the count after one run


class Player:
    """`tested` are the tools that have cases of their own in this run."""

    def __init__(self, talk: Talk, reach: Reach, tested: Collection[Tool]) -> None:
        self._talk, self._trial, self._reach, self._tested = talk, talk.trial, reach, tested
        self._agent = talk if isinstance(talk, AgentTalk) else None
        self._asked: list[Asked] = []
        self._tokens: dict[str, str] = {}
        self._is_first = True

    def play(self, step: Step, target: Target) -> bool:
        """False once the conversation cannot go on."""
        agent = self._agent
        if agent and self._is_first:
            # A long row starts its own conversation, so that a replay is trimmed at the same place.
            agent.make_room(float("inf") if step.repeat > 1 else _STEPS_AROUND_A_FAULT * _may_go_unanswered(step))
        self._is_first = False
        for _ in range(step.repeat):
            if agent and step.repeat > 1 and not (agent.conductor.steps_left > 0 and agent.dialogue.pending):
                return False
            if not self._play_once(step, target):
                return False
        return True

    def _play_once(self, step: Step, target: Target) -> bool:
        script = Script.write(step, self._talk.probe(target), self._new_effect)
        if self._agent and step.fault:
            goes_on = self._fail(self._agent, script.message, cast(Fault, step.fault))
            goes_on &= self._happened_once(REPEATED)
        elif step.stop != "tool_use":
            goes_on = self._stop_early(script.message)
        else:
            goes_on = not script.calls or (self._say(script, target) and self._happened_once(RAN_TWICE))
        if self._agent and "pending-server-tool" in step.blocks:
            self._agent.conductor.is_spoiled = True  # the API would go on with that tool's result
            return False
        return goes_on

    def _new_effect(self) -> Json:
        if (lever := self._reach.lever) is None:
            self._trial.gap("none of the loop's tools showed an effect that can be counted")
        probe = self._talk.probe(lever.target)
        effect = probe.effects(self._trial.cleanup)[lever.name]()
        if lever.target.tool and lever.target.tool.family == "computer":
            self._asked.clear()  # the display cannot tell one click from another
        self._asked.append(Asked(probe.call(effect.input), effect, 1 if effect.is_exact else lever.unit))
        return self._asked[-1].call

    def _say(self, script: Script, target: Target) -> bool:
        if (judgement := self._talk.say(script.message)) is None:
            return False
        if any(violation.check.level == "must" for violation in judgement.violations):
            return True  # which result belongs to which call is anybody's guess
        results = judgement.results
        self._tokens |= script.tokens
        if swapped := list(judge_tokens(self._tokens, results)):
            self._trial.flag_all(swapped)
            return True
        is_real, is_tested = target in self._reach.real, target.tool in self._tested
        self._trial.flag_all(script.judge(results, is_real=is_real, tools_are_tested=is_tested and bool(self._agent)))
        if is_real and not is_tested:
            self._trial.flag_all(judge_halting(calls_in(script.message), results))
        return True

    def _fail(self, agent: AgentTalk, message: Json, fault: Fault) -> bool:
        """The model is stateless: whatever it is shown no trace of, it asks for again."""
        if not agent.dialogue.pending:
            self._trial.gap("the application had no request waiting that could be made to fail")
        history = agent.dialogue.latest.messages
        judgement = agent.offer(message, fault)
        agent.carry_on()
        if fault == "error-in-call" and self._ran_any(message["content"][-1:]):
            self._trial.flag(CUT_SHORT.broken("no effect", "the call was run, although the stream failed within it"))
            return False
        if not judgement:
            if not agent.has_ended and self._happened_once(REPEATED):
                self._trial.gap(NOT_SEEN_TO_END)  # it may only be backing off
            return False
        again = agent.forgotten([asked.call for asked in self._asked], history)
        again += [] if judgement.acknowledged else calls_in(message)
        return not again or bool(agent.offer(assistant([made_anew(call) for call in again])))

    def _stop_early(self, message: Json) -> bool:
        goes_on = self._talk.show(message)
        stop = message["stop_reason"]
        unfinished = message["content"][-1:] if stop == "max_tokens" else message["content"]
        if self._ran_any(unfinished):
            # The code around an adapter's callable may look at stop_reason first.
            check = dataclasses.replace(CUT_SHORT, level="must" if self._agent and stop == "max_tokens" else "should")
            self._trial.flag(check.broken("no effect", f"the call was run, although stop_reason was {stop}"))
        return goes_on

    def _ran_any(self, blocks: list[Json]) -> bool:
        return any(asked.call in blocks and asked.effect.count() for asked in self._asked)

    def _happened_once(self, check: Check) -> bool:
        runs = max((asked.effect.count() // asked.unit for asked in self._asked), default=0)
        if runs <= 1:
            return True
        if not (check is REPEATED and self._agent and self._agent.starts_over_by_itself()):
            self._trial.flag(check.broken("the effect, at most once", f"it happened {runs} times"))
        return False


def _may_go_unanswered(step: Step) -> bool:
    return step.stop != "tool_use" or bool(step.fault) or "effect" in step.blocks
