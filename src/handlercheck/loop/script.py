"""Turns a row's steps into assistant messages, and judges the results against what each call was meant to do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field, model_validator

from handlercheck.api.messages import assistant, new_id, search_result, text, tool_use
from handlercheck.api.problems import Json, Problem
from handlercheck.api.results import is_error, result_problems
from handlercheck.api.standin import Fault
from handlercheck.checks import Violation, excerpt
from handlercheck.loop.checks import UNMARKED, broken_rule
from handlercheck.loop.probes import Probe
from handlercheck.loop.targets import UNKNOWN
from handlercheck.problems import Strict, one_of
from handlercheck.reply import Reply
from handlercheck.world import unique_name

# What the output of each kind of call holds, besides a token of its own.
_OUTPUTS = {
    "short": "",
    "page": "\nsome more of the page" * 150,
    "huge": "\na line of a very large file" * 40_000,
    "odd": '\n"quoted" \\ </tag> \t é 😀 \u2028',
}
CALLS = (*_OUTPUTS, "slow", "twin", "effect", "empty", "failing", "unknown")
OTHER_BLOCKS = ("text", "thinking", "redacted-thinking", "server-tool", "pending-server-tool")
STOP_REASONS = ("tool_use", "max_tokens", "pause_turn", "refusal")
FAULTS = get_args(Fault)


class Step(Strict):
    """One assistant message, said `repeat` times. With `fault`, the API first fails once where it was due."""

    blocks: Annotated[
        tuple[Annotated[str, one_of("block", (*CALLS, *OTHER_BLOCKS))], ...], Field(min_length=1, max_length=256)
    ]
    stop: Annotated[str, one_of("stop reason", STOP_REASONS)] = "tool_use"
    fault: Annotated[str, BeforeValidator(str), one_of("fault", FAULTS)] | None = None
    repeat: Annotated[int, Field(ge=1, le=1000)] = 1

    @model_validator(mode="after")
    def _has_a_point(self) -> "Step":
        if self.stop == "tool_use" and not self.fault and set(self.blocks).isdisjoint(CALLS):
            raise ValueError("a message that stops for tool_use needs a call among its blocks, such as 'short'")
        return self


class Given(Strict):
    tools: Literal["each", "first"] = "each"  # of those that the loop has
    application: bool = False  # the row needs a whole application, since an adapter sees no history


@dataclass
class Script:
    """An assistant message, and what was meant by each of its calls."""

    message: Json = field(default_factory=dict)
    calls: list[tuple[str, Json]] = field(default_factory=list)
    tokens: dict[str, str] = field(default_factory=dict)

    @classmethod
    def write(cls, step: Step, probe: Probe, effect: Callable[[], Json]) -> "Script":
        """`effect` makes a call whose runs are counted."""
        script = cls()
        content: list[Json] = []
        for kind in step.blocks:
            content += [script._call(kind, probe, effect)] if kind in CALLS else _other_blocks(kind)
        script.message = assistant(content, None if step.stop == "tool_use" else step.stop)
        return script

    def _call(self, kind: str, probe: Probe, effect: Callable[[], Json]) -> Json:
        token = unique_name("t")
        match kind:
            case "unknown":
                call = tool_use(UNKNOWN.name, {"query": token})
            case "effect":
                call = effect()
            case "twin":
                twins = [each for its_kind, each in self.calls if its_kind in _OUTPUTS]
                call = made_anew(twins[-1]) if twins else probe.showing(token)
            case "failing":
                call = probe.failing()
            case "empty":
                call = probe.showing("")
            case _:
                call = probe.slow(token) if kind == "slow" else probe.showing(token + _OUTPUTS[kind])
                self.tokens[call["id"]] = token
        self.calls.append((kind, call))
        return call

    def judge(self, results: dict[str, Json], *, is_real: bool, tools_are_tested: bool) -> Iterator[Violation]:
        """`is_real`: the tool was seen to work, so it is no stub that succeeds at everything.

        Where the tools have cases of their own, a flaw that their results show is filed there, and only there.
        """
        answered = [(kind, call, results[call["id"]]) for kind, call in self.calls if call["id"] in results]
        flaws = [(kind, flaw) for kind, call, result in answered for flaw in _flaws(kind, call, result, is_real)]
        elsewhere = {flaw.check for kind, flaw in flaws if tools_are_tested and kind != "unknown"}
        yield from (flaw for _, flaw in flaws if flaw.check not in elsewhere)


def made_anew(block: Json) -> Json:
    """A model that asks again does so under a new id."""
    return {**block, "id": new_id("toolu")}


def _flaws(kind: str, call: Json, result: Json, is_real: bool) -> Iterator[Violation]:
    problems: Sequence[Problem] = result_problems({**result, "tool_use_id": call["id"]}, call)
    yield from (broken_rule(problem.under("tool_result")) for problem in problems)
    if is_real and kind in ("failing", "unknown") and not is_error(result):
        yield UNMARKED.broken(f"is_error for the {kind} call", f"success: {excerpt(Reply(result).text)}")


def _other_blocks(kind: str) -> list[Json]:
    if kind == "text":
        return [text("I will look into that.")]
    if kind == "thinking":
        # Spaces at the ends, and text that a tidy-up or a wrong decoding would change.
        return [{"type": "thinking", "thinking": " First,  é 😀\n\nthen the call.\n", "signature": new_id("Eq")}]
    if kind == "redacted-thinking":
        return [{"type": "redacted_thinking", "data": new_id("Em")}]
    search = {"type": "server_tool_use", "id": new_id("srvtoolu"), "name": "web_search", "input": {"query": "news"}}
    return [search] if kind == "pending-server-tool" else [search, search_result(search)]
