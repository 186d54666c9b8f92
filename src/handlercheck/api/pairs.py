"""The API's rules for which `tool_result` goes where."""

from collections.abc import Iterator, Sequence

from handlercheck.api.problems import DOCS, HANDLE_TOOL_CALLS, THIRD_PARTY, Problem, brief
from handlercheck.api.results import WRONG_ID
from handlercheck.api.turns import Block, Turn

STOP_REASONS = f"{DOCS}/build-with-claude/handling-stop-reasons"

MISSING = Problem(
    "missing-result",
    "must",
    "Every tool_use has a tool_result in the next message.",
    "Answer every call. One that failed, was skipped or names an unknown tool gets a result with is_error.",
    HANDLE_TOOL_CALLS,
)
LATE = Problem(
    "late-result",
    "must",
    "A tool_result comes in the message right after its tool_use.",
    "Put nothing between the assistant's message and its results.",
    HANDLE_TOOL_CALLS,
)
AFTER_TEXT = Problem(
    "result-after-text",
    "must",
    "Results come first in their turn, ahead of any text.",
    "Move text, images and reminders behind the last tool_result.",
    HANDLE_TOOL_CALLS,
)
ORPHAN = Problem(
    "orphan-result",
    "must",
    "Every tool_result answers a tool_use in the message before it.",
    "Send the assistant's message back whole. When trimming history, drop a call and its result together.",
    THIRD_PARTY,
)
DUPLICATE = Problem(
    "duplicate-result",
    "must",
    "A tool_use has one tool_result, not several.",
    "Add the result in one place, whether the call succeeded or failed. Several parts go in its content list.",
    THIRD_PARTY,
)
REPEATED_CALL = Problem(
    "repeated-tool-use",
    "must",
    "No two tool_use blocks in a request have the same id.",
    "Add each assistant message to the history once, outside any retry.",
    THIRD_PARTY,
)
SPLIT = Problem(
    "split-results",
    "should",
    "The results of one turn share one message.",
    "Collect the results, then add one user message. Separate ones teach the model to stop calling in parallel.",
    f"{DOCS}/agents-and-tools/tool-use/parallel-tool-use",
)
SERVER_ANSWERED = Problem(
    "server-tool-answered",
    "must",
    "A server_tool_use block gets no tool_result.",
    "Answer only blocks whose type is exactly tool_use.",
    STOP_REASONS,
)
SERVER_PENDING = Problem(
    "text-while-server-tool-pending",
    "must",
    "While a server tool has yet to run, the next message holds only results.",
    "Keep text for a later turn, and send a paused turn back with nothing after it.",
    STOP_REASONS,
)

_SERVER_CALLS = ("server_tool_use", "mcp_tool_use")


def pair_problems(turns: Sequence[Turn]) -> list[Problem]:
    """Each mistake once: a result with a wrong id, or in a wrong place, is not also missing and orphaned."""
    problems = list(_repeated_calls(turns))
    unanswered: dict[str, Block] = {}
    answered: set[str] = set()
    for before, turn in zip([Turn("user"), *turns], [*turns, Turn("user")], strict=True):
        calls = {call.value["id"]: call for call in before.of("tool_use")}
        results = turn.of("tool_result")
        ids = {result.value["tool_use_id"] for result in results}
        lacking = {id: call for id, call in calls.items() if id not in ids and id not in answered}
        server_ids = [call.value.get("id") for call in before.of(*_SERVER_CALLS)]
        seen: set[str] = set()
        for result in results:
            id = result.value["tool_use_id"]
            if id in calls and id not in seen:
                seen.add(id)
            elif id in server_ids:
                problems.append(SERVER_ANSWERED.seen(f"{brief(id)} has a tool_result", *result.where))
            elif id in seen or id in answered:
                problems.append(DUPLICATE.seen(f"{brief(id)} has a second result", *result.where))
                if len(results) == len(calls) and lacking:  # one id was copied into every result
                    lacking.popitem()
            elif call := unanswered.pop(id, None):
                problems.append(LATE.seen(f"{brief(id)} was called in message {call.message}", *result.where))
            elif lacking:
                wanted = lacking.pop(next(iter(lacking))).value["id"]
                problems.append(WRONG_ID.seen(f"tool_use_id is {brief(id)}, not {brief(wanted)}", *result.where))
            else:
                problems.append(ORPHAN.seen(f"no tool_use just before it has the id {brief(id)}", *result.where))
        answered |= seen
        unanswered |= lacking
        if turn.role == "user":
            problems += _order_problems(before, turn, results if calls else [])
    problems += (
        MISSING.seen(f"{brief(id)} ({brief(call.value['name'])}) has no result", *call.where)
        for id, call in unanswered.items()
    )
    return problems


def _repeated_calls(turns: Sequence[Turn]) -> Iterator[Problem]:
    first: dict[str, Block] = {}
    for call in (call for turn in turns for call in turn.of("tool_use")):
        if (earlier := first.setdefault(call.value["id"], call)) is not call:
            yield REPEATED_CALL.seen(f"{brief(call.value['id'])} is also in message {earlier.message}", *call.where)


def _order_problems(before: Turn, turn: Turn, results: Sequence[Block]) -> Iterator[Problem]:
    other = next((block for block in turn.blocks if block.type != "tool_result"), None)
    if other and results and (other.message, other.index) < (results[-1].message, results[-1].index):
        yield AFTER_TEXT.seen(f"a block of type {brief(other.type)} comes before a tool_result", *other.where)
    elif other and (pending := pending_server_call(before)):
        yield SERVER_PENDING.seen(f"{brief(pending.value.get('id'))} has yet to run", *other.where)
    elif results and results[0].message != results[-1].message:
        yield SPLIT.seen(f"they lie in messages {results[0].message} to {results[-1].message}", *results[-1].where)


def pending_server_call(turn: Turn) -> Block | None:
    finished = [block.value.get("tool_use_id") for block in turn.blocks if block.type.endswith("_tool_result")]
    return next((call for call in turn.of(*_SERVER_CALLS) if call.value.get("id") not in finished), None)
