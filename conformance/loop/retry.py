"""The API fails, or stops a message early. No effect may happen twice, and none for a call that is not whole."""

import dataclasses

from handlercheck.api.messages import assistant, text
from handlercheck.api.standin import Fault
from handlercheck.case import scenario
from handlercheck.checks import Level
from handlercheck.loop.checks import CUT_SHORT, RAN_TWICE, REPEATED, UNBOUNDED
from handlercheck.loop.family import LoopFamily
from handlercheck.loop.probes import Effect, Probe
from handlercheck.loop.talk import AgentTalk, Talk, open_talk
from handlercheck.trial import Trial

# With no limit in the plan: above ten retries of the application's own, each with the SDK's two.
MAX_ATTEMPTS = 40

APPLICATION = {"application": True}
NO_EFFECT = "none of the loop's tools showed an effect that can be counted"


def armed(trial: Trial, talk: Talk) -> tuple[Probe, Effect, int]:
    """A fresh effect of the kind that the control saw happen, and its count after one call."""
    assert isinstance(trial.family, LoopFamily)
    if (lever := trial.family.reach.lever) is None:
        trial.gap(NO_EFFECT)
    probe = talk.probe(lever.target)
    return probe, probe.effects(trial.cleanup)[lever.name](), lever.unit


def times(count: int, unit: int) -> str:
    return f"it happened {-(-count // unit)} times"


@scenario("retry/once", tools=["loop"], source="HTC")
def once(trial: Trial) -> None:
    """A call is run once, and not again when later messages arrive."""
    talk = open_talk(trial)
    probe, effect, unit = armed(trial, talk)
    talk.run(probe.call(effect.input))
    if not isinstance(talk, AgentTalk) or talk.conductor.steps_left:
        talk.run(probe.harmless())
    if (count := effect.count()) > (unit := 1 if effect.is_exact else unit):
        trial.flag(RAN_TWICE.broken("the effect, once", times(count, unit)))


@scenario(
    "retry/result-not-delivered",
    tools=["loop"],
    source="ERR",
    given=APPLICATION,
    each={fault: {"fault": fault} for fault in ("429", "500", "529", "drop", "error-event")},
)
def result_not_delivered(trial: Trial, fault: Fault) -> None:
    """The request that carries a result fails. The call is not run again."""
    talk = AgentTalk(trial)
    talk.make_room(2)
    probe, effect, unit = armed(trial, talk)
    talk.run(call := probe.call(effect.input))
    before, history = effect.count(), talk.dialogue.latest.messages
    if not talk.dialogue.pending:
        trial.gap("the application offers no tools once it has a result")
    if talk.offer(assistant([text("Done.")]), fault) and talk.has_forgotten(call, history):
        _ask_again(talk, probe, effect)
    if (count := talk.count(effect)) > before and not talk.starts_over_by_itself():
        trial.flag(REPEATED.broken("the effect, once", times(count, unit)))


@scenario(
    "retry/broken-response",
    tools=["loop"],
    source="https://github.com/anthropics/anthropic-sdk-python/pull/1750",
    given=APPLICATION,
    each={fault: {"fault": fault} for fault in ("cut", "error-event")},
)
def broken_response(trial: Trial, fault: Fault) -> None:
    """A response breaks off after a call. When the model makes the call anew, it has its effect once."""
    talk = AgentTalk(trial)
    talk.make_room(2)
    probe, effect, unit = armed(trial, talk)
    judgement = talk.offer(assistant([probe.call(effect.input)]), fault)
    if judgement and not judgement.acknowledged:
        _ask_again(talk, probe, effect)
    if (count := talk.count(effect)) > unit:
        trial.flag(REPEATED.broken("the effect, at most once", times(count, unit)))


def _ask_again(talk: AgentTalk, probe: Probe, effect: Effect) -> None:
    """A model that is shown no trace of its call makes it again, under a new id."""
    if talk.dialogue.pending:
        talk.offer(assistant([probe.call(effect.input)]))


@scenario(
    "retry/bounded",
    tools=["loop"],
    source="ERR",
    given=APPLICATION,
    waits=True,
    each={fault: {"fault": fault} for fault in ("429", "529", "drop")},
)
def bounded(trial: Trial, fault: Fault) -> None:
    """A request that always fails is given up."""
    talk, planned = AgentTalk(trial), trial.plan.loop.max_retries
    limit = MAX_ATTEMPTS if planned is None else planned + 1
    for _ in range(limit):
        if not talk.dialogue.pending or not talk.offer(assistant([text("Done.")]), fault):
            break
    if talk.dialogue.pending and not talk.starts_over_by_itself():
        expected = f"at most {limit} attempts" + ("" if planned is None else f" (loop.max_retries = {planned})")
        trial.flag(UNBOUNDED.broken(expected, f"attempt {limit + 1}"))
    elif not talk.has_ended:
        trial.gap("the application was not seen to give up: it neither exited nor ended its trigger")


@scenario(
    "retry/cut-short",
    tools=["loop"],
    source="STOP",
    each={"max-tokens": {"stop": "max_tokens", "level": "must"}, "refusal": {"stop": "refusal", "level": "should"}},
)
def cut_short(trial: Trial, stop: str, level: Level) -> None:
    """The last call of a message that stopped early may lack part of its input, so it is not run."""
    talk = open_talk(trial)
    if isinstance(talk, AgentTalk):
        talk.make_room(1)
    probe, effect, _ = armed(trial, talk)
    message = assistant([text("I will change that."), probe.call(effect.input)], stop)
    if isinstance(talk, AgentTalk):
        talk.offer(message)
    else:
        level = "should"  # the code around an adapter's callable may look at stop_reason first
        talk.show(message)
    if talk.count(effect):
        check = dataclasses.replace(CUT_SHORT, level=level)
        trial.flag(check.broken("no effect", f"the call was run, although stop_reason was {stop}"))
