"""The API keeps failing."""

from handlercheck.api.messages import assistant, text
from handlercheck.api.standin import Fault
from handlercheck.case import scenario
from handlercheck.loop.checks import UNBOUNDED
from handlercheck.loop.talk import NOT_SEEN_TO_END, AgentTalk
from handlercheck.trial import Trial

# With no limit in the plan: above ten retries of the application's own, each with the SDK's two.
MAX_ATTEMPTS = 40


@scenario(
    "retry/bounded",
    tools=["loop"],
    source="ERR",
    given={"application": True},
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
        trial.gap(NOT_SEEN_TO_END)
