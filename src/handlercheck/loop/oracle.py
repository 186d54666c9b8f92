"""Judges what a loop made of one assistant message. It needs nothing but that message and the next request."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from handlercheck.api import pairs
from handlercheck.api.problems import Json, Problem, brief
from handlercheck.api.requests import SEALS, THINKING, block_problems, tool_entries
from handlercheck.api.results import is_error
from handlercheck.api.turns import Turn, blocks_of, read_turns
from handlercheck.checks import Level, Violation
from handlercheck.loop.checks import NOT_HALTED, SWAPPED, broken_rule
from handlercheck.reply import Reply

_SERVER_TOOLS = ("web_", "code_execution", "tool_search", "advisor", "mcp_")
# For a broken rule, the others that break with it.
_FOLLOWS = {
    "message-shape": ("missing-result", "orphan-result", "result-after-text"),
    "missing-result": ("empty-message", "result-after-text"),
    "repeated-tool-use": ("duplicate-result", "missing-result", "thinking-altered"),
    "duplicate-result": ("split-results",),
}


@dataclass(frozen=True)
class Judgement:
    """`results` are by the id of their call. Their content is not judged here."""

    violations: list[Violation]
    results: dict[str, Json]
    acknowledged: bool  # the request shows some trace of the message's calls


def judge_turn(said: Json | None, request: Json, earlier: Sequence[Any] = ()) -> Judgement:
    """Judge `request`, which followed the message `said`. What it repeats of `earlier` messages is not judged again."""
    messages = request["messages"]
    calls = calls_in(said)
    start = _shared_length(messages, earlier)
    turns, problems = read_turns(messages, start)
    if not _is_plain_step(turns, calls):
        turns, problems = read_turns(messages)
    fresh = [Turn(turn.role, [block for block in turn.blocks if block.message >= start]) for turn in turns]
    problems += [*pairs.pair_problems(turns), *block_problems(fresh)]
    first_affected = start - (start < len(earlier))  # trimming can take the result from a call that stays
    problems = [problem for problem in problems if int(problem.where[1]) >= first_affected]
    echo, results = _find_answers(calls, fresh, earlier)
    if said and echo:
        problems += _lost_blocks(said, echo, results, problems)
    violations = [broken_rule(problem, _level(problem, said, request, fresh)) for problem in _root_causes(problems)]
    return Judgement(violations, results, bool(echo or results))


def judge_tokens(tokens: Mapping[str, str], results: Mapping[str, Json]) -> Iterator[Violation]:
    """`tokens` has, by id, a word that only that call's output can hold."""
    for id in filter(tokens.__contains__, results):
        text = Reply(results[id]).text
        if tokens[id] not in text and (other := next((each for each in tokens if tokens[each] in text), None)):
            yield SWAPPED.broken("each output under the id of its own call", f"that of {other} is under {id}")
            return


def calls_in(message: Json | None) -> list[Json]:
    return [block for block in blocks_of(message) if isinstance(block, dict) and block.get("type") == "tool_use"]


def _shared_length(messages: Sequence[Any], earlier: Sequence[Any]) -> int:
    """How many messages the request repeats. A cache marker that has moved on makes the last few differ."""
    if messages[: len(earlier)] == earlier:
        return len(earlier)
    pairings = enumerate(zip(messages, earlier, strict=False))
    return next((place for place, (new, old) in pairings if new != old), min(len(messages), len(earlier)))


def _is_plain_step(turns: Sequence[Turn], calls: Sequence[Json]) -> bool:
    """Whether the new messages are just the assistant's and the answer to it, and so can be judged alone."""
    if len(turns) != 2 or turns[0].role != "assistant":
        return False
    return [call.value["id"] for call in turns[0].of("tool_use")] == [call["id"] for call in calls]


def _find_answers(
    calls: Sequence[Json], turns: Sequence[Turn], earlier: Sequence[Any]
) -> tuple[Turn | None, dict[str, Json]]:
    """The turn that repeats the calls, and the first result for each."""
    ids = {call["id"]: call["id"] for call in calls}
    spoken = [turn for turn in turns if turn.of("tool_use")]
    echo = next((turn for turn in reversed(spoken) if any(c.value["id"] in ids for c in turn.of("tool_use"))), None)
    if echo is None and spoken and (renamed := _renamed(calls, spoken[-1], earlier)):
        echo, ids = spoken[-1], renamed
    later = turns[next((place for place, turn in enumerate(turns) if turn is echo), 0) :]
    given = [result.value for turn in later for result in turn.of("tool_result")]
    results = {ids[result["tool_use_id"]]: result for result in reversed(given) if result["tool_use_id"] in ids}
    if echo and len(calls) == len(given) == 1:
        results = {calls[0]["id"]: given[0]}  # even under a wrong id, it can answer nothing else
    return echo, results


def _renamed(calls: Sequence[Json], turn: Turn, earlier: Sequence[Any]) -> dict[str, str]:
    """Some frameworks give calls ids of their own, which the API accepts."""
    echoed = [block.value for block in turn.of("tool_use")]
    known = [call.get("id") for message in earlier for call in calls_in(message)]
    if [(each["name"], each["input"]) for each in echoed] != [(each["name"], each["input"]) for each in calls]:
        return {}
    return {new["id"]: old["id"] for new, old in zip(echoed, calls, strict=True) if new["id"] not in known}


def _lost_blocks(said: Json, echo: Turn, results: Mapping[str, Json], known: Sequence[Problem]) -> Iterator[Problem]:
    """What only the sender of the message can miss."""
    where = ("messages", echo.blocks[0].message)
    thought = [_sealed(block) for block in said["content"] if block["type"] in SEALS]
    returned = [_sealed(block.value) for block in echo.of(*SEALS)]
    if returned != thought:
        change = "changed" if len(returned) == len(thought) else f"{len(returned)} came back"
        yield THINKING.seen(f"of {len(thought)} thinking blocks, {change}", *where)
    calls = calls_in(said)
    if len(echo.of("tool_use")) < len(calls) and len(results) < len(calls) and not known:
        lost = next(call for call in calls if call["id"] not in results)
        yield pairs.MISSING.seen(
            f"{brief(lost['id'])} was left out of the assistant's message, and got no result", *where
        )


def _sealed(block: Json) -> tuple[Any, ...]:
    return block["type"], block.get("thinking"), block.get(SEALS[block["type"]])


def _root_causes(problems: Sequence[Problem]) -> list[Problem]:
    """The first sighting of each rule, less those that only follow from another."""
    first = {problem.rule: problem for problem in reversed(problems)}
    for cause, effects in _FOLLOWS.items():
        if cause in first:
            first = {rule: problem for rule, problem in first.items() if rule not in effects}
    return list(first.values())


def _level(problem: Problem, said: Json | None, request: Json, turns: Sequence[Turn]) -> Level:
    """An application that has asked for neither thinking nor a server tool may never meet their blocks."""
    if problem.rule == THINKING.rule:
        thinking = request.get("thinking")
        asked = isinstance(thinking, dict) and thinking.get("type") != "disabled"
        carried = any(block.value.get("thinking") for turn in turns for block in turn.of("thinking"))
        return "must" if asked or carried else "should"
    if problem.rule == pairs.SERVER_PENDING.rule and not (said and said["stop_reason"] == "pause_turn"):
        types = (str(tool.get("type")) for tool in tool_entries(request))
        return "must" if any(kind.startswith(_SERVER_TOOLS) for kind in types) else "should"
    return problem.level


def judge_halting(calls: Sequence[Json], results: Mapping[str, Json]) -> Iterator[Violation]:
    """Once a member of a toolset has failed, the rest of its batch is skipped."""
    failed: dict[str, str] = {}
    for call in calls:
        if (toolset := call.get("toolset_name")) and (result := results.get(call["id"])):
            if is_error(result):
                failed.setdefault(toolset, call["name"])
            elif toolset in failed:
                yield NOT_HALTED.broken(f"an error, as {failed[toolset]} had failed", f"{call['name']} succeeded")
                return
