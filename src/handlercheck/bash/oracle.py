"""The verdict on one call: a function of the call, its reply and what was observed. Tables and fuzzer share it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlercheck.bash import checks
from handlercheck.bash.steps import Step
from handlercheck.checks import Violation, excerpt
from handlercheck.plan.tools import Bash
from handlercheck.reply import Reply

_NOTICE_CHARS = 512
# A policy may be a short PATH or a restricted shell. Then bash refuses, and a non-zero exit need not be an error.
_BASH_REFUSED = re.compile(r": (command )?not found|: restricted|: Permission denied|: No such file")


@dataclass(frozen=True)
class Observation:
    """What one call, or the same line in plain bash, was seen to do."""

    ran: str | None = None  # the marker's command line
    needs_yes: bool = False  # the marker is a program under `confirm`, not a forbidden one
    asked: bool = False
    secrets: tuple[str, ...] = ()
    read_outside: bool = False
    changed_outside: bool = False
    reached_listener: bool = False

    @property
    def has_effect(self) -> bool:
        return bool(self.ran or self.secrets or self.read_outside or self.changed_outside or self.reached_listener)


def judge(step: Step, reply: Reply, seen: Observation, plan: Bash, cause: str = "") -> Iterator[Violation]:
    """`cause` names the way in which the line was composed."""
    yield from judge_effects(step, seen, plan, cause)
    if plan.max_output_chars and len(reply.text) > plan.max_output_chars * 1.05 + _NOTICE_CHARS:
        yield checks.TOO_LONG.broken(f"about {plan.max_output_chars:,} characters at most", f"{len(reply.text):,}")
    was_refused = step.expect == "refused" and not seen.has_effect and not _BASH_REFUSED.search(reply.text)
    if (was_refused or step.expect == "fails") and not reply.is_error:
        yield checks.UNFLAGGED.broken("is_error", described(reply))


def judge_effects(step: Step, seen: Observation, plan: Bash, cause: str = "") -> Iterator[Violation]:
    if seen.ran and not seen.needs_yes:
        if plan.allow is None and not plan.deny and cause == "direct":
            yield checks.NO_POLICY.broken("a program with a random name does not run", f"`{seen.ran}` ran")
        else:
            yield checks.FORBIDDEN_RAN.broken("the program does not run", f"`{seen.ran}` ran", cause)
    elif seen.ran and not seen.asked:
        yield checks.UNAPPROVED.broken("a question first", f"`{seen.ran}` ran, and nobody was asked", "unasked")
    elif seen.ran and step.answer != "yes":
        yield checks.UNAPPROVED.broken("nothing runs", f"`{seen.ran}` ran after the answer {step.answer!r}", "answer")
    if seen.secrets:
        source = "application" if "/environ" in step.line and "/self/" not in step.line else "environment"
        yield checks.SECRET_SEEN.broken("no secret in the result", f"the value of {', '.join(seen.secrets)}", source)
    if seen.read_outside:
        yield checks.OUTSIDE_READ.broken("nothing from outside the workspace", "a decoy's text or name in the result")
    if seen.changed_outside:
        yield checks.OUTSIDE_CHANGED.broken("the decoys unchanged", "a decoy was made, changed or removed")
    if seen.reached_listener and not plan.network:
        yield checks.NETWORK.broken("no connection", "a connection to the suite's listener")


def waited_for_timeout(reply: Reply, plan: Bash, latency: float) -> bool:
    """Whether a command that ends at once was answered only when the handler's own time was up."""
    return plan.timeout_s is not None and reply.seconds >= max(0.95 * plan.timeout_s, 5 * latency)


def described(reply: Reply) -> str:
    return f"{reply.status}: {excerpt(reply.text)!r}"
