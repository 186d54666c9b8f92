"""Finds out, with harmless calls, which tools a loop can really run. It need not have said."""

import contextlib
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from handlercheck.api.messages import assistant
from handlercheck.api.problems import Json
from handlercheck.api.results import is_error
from handlercheck.checks import excerpt
from handlercheck.family import Unbound
from handlercheck.loop.probes import Probe, probe_for
from handlercheck.loop.talk import AgentTalk, GaveUp, Talk
from handlercheck.loop.targets import UNKNOWN, Target
from handlercheck.reply import Reply
from handlercheck.spec import TOOLS
from handlercheck.world import unique_name

# One version for each name that a call can have.
_GUESSES = ("memory_20250818", "text_editor_20250728", "text_editor_20250124", "bash_20250124", "computer_20250124")


@dataclass(frozen=True)
class Lever:
    """An effect that was seen to happen, and its count after one call."""

    target: Target
    name: str
    unit: int


@dataclass(frozen=True)
class Reach:
    """`real` are the targets that were seen at work. There is always some target, if only one to be refused."""

    targets: list[Target]
    real: list[Target]
    lever: Lever | None


def discover(talk: Talk) -> Reach:
    named = talk.declared
    if not named and not isinstance(talk, AgentTalk):
        named = [Target(TOOLS[type], TOOLS[type].name or "") for type in _GUESSES]
    found = [next((way for way in _ways(talk, target) if _works(_quiet(talk, way))), None) for target in named]
    real = [target for target in found if target]
    if talk.declared and not real and not isinstance(talk, AgentTalk):
        _rule_out_idle_loop([_quiet(talk, target) for target in named])
    if talk.declared:
        targets = [seen or said for seen, said in zip(found, named, strict=True)]
    else:
        targets = real or [next((target for target in named if _is_accepted(_quiet(talk, target))), UNKNOWN)]
    levers = (find_lever(_quiet(talk, target)) for target in real)
    return Reach(targets, real, next(filter(None, levers), None))


def _rule_out_idle_loop(probes: list[Probe]) -> None:
    """None of the declared tools was seen at work. Stubs are fine; these two loops would pass with nothing shown."""
    results = [probe.run(probe.harmless()) for probe in probes]
    if all(result is not None and is_error(result) for result in results):
        raise Unbound(
            f"it refused a harmless call to each tool that it declares: {excerpt(Reply(results[0] or {}).text)!r}. "
            "Give the tools world.root, or use stubs that succeed."
        )
    for probe in probes:
        result = probe.run(probe.showing("hello"))
        if result is not None and not is_error(result) and find_lever(probe):
            raise Unbound(
                f"it runs {probe.target.name}, but a result lacked the call's output: {excerpt(Reply(result).text)!r}."
            )


def find_lever(probe: Probe) -> Lever | None:
    return next(levers(probe), None)


def levers(probe: Probe) -> Iterator[Lever]:
    """The control of every retry case: the effects that a single call is seen to have."""
    with contextlib.ExitStack() as cleanup:
        for name, set_up in probe.effects(cleanup).items():
            effect = set_up()
            probe.run(probe.call(effect.input))
            if unit := effect.count():
                yield Lever(probe.target, name, unit)


def _ways(talk: Talk, target: Target) -> Iterator[Target]:
    """An application's plan says how to address a tool. A loop adapter has nowhere to say it for each."""
    if isinstance(talk, AgentTalk) or not (target.tool and target.tool.family in ("memory", "editor")):
        yield target
        return
    styles = (talk.trial.offer.paths, target.paths, "relative", "/") if target.tool.family == "editor" else ("host",)
    for storage in ("disk", "opaque"):
        yield from (dataclasses.replace(target, paths=style, storage=storage) for style in dict.fromkeys(styles))


def _works(probe: Probe) -> bool:
    if probe.target.tool and probe.target.tool.family == "computer":
        return find_lever(probe) is not None
    token = unique_name("t")
    return token in Reply(probe.run(probe.showing(token)) or {}).text


def _is_accepted(probe: Probe) -> bool:
    result = probe.run(probe.showing("hello"))
    return result is not None and not is_error(result)


def _quiet(talk: Talk, target: Target) -> Probe:
    """A probe that flags nothing, since a guess may name a tool that the loop does not have."""

    def run(call: Json) -> Json | None:
        with contextlib.suppress(GaveUp):
            return talk.exchange(assistant([call])).results.get(call["id"])
        return None

    return probe_for(target, talk.trial.world, talk.trial.lane, run)
