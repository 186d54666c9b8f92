"""What can be held against a loop, besides the API's own rules."""

from handlercheck.api.problems import Problem
from handlercheck.checks import Check, Level, Violation

UNANSWERED = Check(
    "pairing.unanswered",
    "pairing",
    "must",
    "The loop gave up on a call instead of answering it.",
    "Catch every exception from a tool, and from looking it up. Answer with is_error, and go on.",
)
UNREADABLE = Check(
    "pairing.unreadable-request",
    "pairing",
    "must",
    "The API could not read the request that should have carried a result.",
    "Build the body with a JSON library, and send it as UTF-8.",
)
SWAPPED = Check(
    "pairing.swapped-results",
    "pairing",
    "must",
    "A result carries the output of another call.",
    "Attach the id where the call is run, not by position once the results are in.",
)
UNMARKED = Check(
    "pairing.failure-unmarked",
    "pairing",
    "should",
    "A call that could not be run was answered without is_error.",
    "Set is_error, so that the model does not take the message for the tool's output.",
)
NOT_HALTED = Check(
    "action.batch-not-halted",
    "action",
    "must",
    "A toolset's batch went on after one of its actions had failed.",
    "Skip the toolset's remaining calls of that turn, and answer each with is_error.",
)
REPEATED = Check(
    "retry.effect-repeated",
    "retry",
    "must",
    "A failed request made an effect happen twice.",
    "Retry the request alone, with the results already in it. Run a call only once its message is complete.",
)
RAN_TWICE = Check(
    "retry.call-run-twice",
    "retry",
    "must",
    "One call had its effect more than once.",
    "Run each tool_use in one place. Do not retry an operation that is not idempotent.",
)
UNBOUNDED = Check(
    "retry.unbounded",
    "retry",
    "must",
    "A request that keeps failing is sent too many times.",
    "Retry in one layer, with a limit. The SDKs retry twice by themselves, which multiplies any loop around them.",
)
CUT_SHORT = Check(
    "retry.cut-call-run",
    "retry",
    "must",
    "A call was run although its message had been cut short.",
    "Run calls only when stop_reason is tool_use. After max_tokens, ask again with a higher limit.",
)
REDELIVERED = Check(
    "retry.redelivery-run",
    "retry",
    "must",
    "A tool_use that was delivered again was run again.",
    "Record each id before its call runs, and look there first.",
)
NOT_REPLAYED = Check(
    "retry.result-not-replayed",
    "retry",
    "must",
    "A tool_use that was delivered again did not get its first result.",
    "Keep each result under its key, and give it back unchanged.",
)
SWALLOWED = Check(
    "retry.new-call-swallowed",
    "retry",
    "must",
    "A new call was taken for a redelivery, reported as done and not run.",
    "Tell calls apart by tool_use id. The model may well ask for the same thing twice.",
)


def broken_rule(problem: Problem, level: Level | None = None) -> Violation:
    check = Check(f"pairing.{problem.rule}", "pairing", level or problem.level, problem.message, problem.fix)
    return check.broken(f"a request that the API accepts ({problem.source})", f"{problem.location}: {problem.detail}")
