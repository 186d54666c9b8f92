"""A call reaches a handler twice, as after a reconnect, a resumed job or a queue's redelivery."""

import dataclasses

from handlercheck.api.problems import Json
from handlercheck.api.results import is_error
from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.loop.checks import NOT_REPLAYED, RAN_TWICE, REDELIVERED, SWALLOWED
from handlercheck.loop.probes import BashProbe, Effect, Probe, probe_for
from handlercheck.loop.targets import Target
from handlercheck.reply import Reply
from handlercheck.trial import Trial

NO_MODE = 'the plan does not say what becomes of a redelivered call; add [retry] mode = "never" or "replay_safe_key"'


@scenario(
    "retry/redelivery",
    tools=["memory", "editor", "bash", "computer", "loop"],
    source="the plan's [retry]",
    # Each tool of an application has this case, and its loop would only show the same again.
    applies=lambda family: family.tool.family != "loop" or "agent" not in family.offer.can,
)
def redelivery(trial: Trial) -> None:
    """A tool_use that arrives again is not run again, and a new one with the same input is."""
    if trial.tool.family != "loop" and trial.offer.takes != "tool_use":
        trial.gap('the adapter is given no ids; let it take whole blocks with takes="tool_use"')
    if "agent" in trial.offer.can and trial.plan.retry.mode is None:
        trial.gap(NO_MODE)  # the API itself never repeats an id
    probe = _loop_probe(trial) if trial.tool.family == "loop" else _tool_probe(trial)
    idempotent = trial.plan.section(probe.target.tool.family).idempotent if probe.target.tool else ()
    if "command" in idempotent:
        trial.gap("the plan calls every command idempotent")
    seen = False
    for name, set_up in probe.effects(trial.cleanup).items():
        if (effect := None if name in idempotent else set_up()) and (effect.is_exact or not seen):
            seen |= _redeliver(trial, probe, effect)
    if not seen:
        trial.gap("no operation that is not idempotent showed an effect that can be counted")


def _redeliver(trial: Trial, probe: Probe, effect: Effect) -> bool:
    """False if the effect cannot be seen."""
    mode = trial.plan.retry.mode
    first = probe.run(call := probe.call(effect.input)) or {}
    if not (unit := effect.count()):
        return False
    # A call in between shows that a repeat would be seen, and catches a handler that knows only the last id.
    twin = probe.run(probe.call(effect.input)) or {}
    if (before := effect.count()) == unit and not is_error(twin) and trial.plan.retry.key in (None, "tool_use_id"):
        trial.flag(SWALLOWED.broken("the effect, a second time", "success, and no effect"))
    again = probe.run(call) or {}
    if effect.count() > before:
        check = dataclasses.replace(REDELIVERED, level="must" if mode else "should")
        trial.flag(check.broken("no further effect", f"{call['id']} had its effect again"))
    elif mode == "replay_safe_key" and _gist(again) != _gist(first):
        trial.flag(NOT_REPLAYED.broken(excerpt(repr(_gist(first))), excerpt(repr(_gist(again)))))
    return True


def _gist(result: Json) -> tuple[str, str]:
    reply = Reply(result)
    return reply.status, reply.text


@scenario("retry/failed-command", tools=["bash"], source="BASH")
def failed_command(trial: Trial) -> None:
    """A command that fails, or takes its shell down, has had its effect and is not run again."""
    probe = _tool_probe(trial)
    assert isinstance(probe, BashProbe)
    counts = {}
    for ending in ("", " no-such-file", "; exit 1"):
        effect = probe.watched_read(trial.cleanup)
        probe.run(probe.call({"command": effect.input["command"] + ending}))
        counts[ending] = effect.count()
    if not counts[""]:
        trial.gap("cat did not run in the workspace, so the runs of a command cannot be counted")
    if (most := max(counts.values())) > counts[""]:
        trial.flag(RAN_TWICE.broken("one run", f"{most // counts['']} runs"))


def _tool_probe(trial: Trial) -> Probe:
    handler, tool = trial.open(), trial.tool
    target = Target(tool, tool.name or tool.family, trial.offer.paths, trial.offer.storage)
    return probe_for(target, trial.world, trial.lane, lambda call: handler.deliver(call).result)


def _loop_probe(trial: Trial) -> Probe:
    from handlercheck.loop.family import LoopFamily
    from handlercheck.loop.talk import open_talk

    assert isinstance(trial.family, LoopFamily)
    reach = trial.family.reach
    return open_talk(trial).probe(reach.lever.target if reach.lever else reach.targets[0])
