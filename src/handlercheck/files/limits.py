"""Judges the length of a reply."""

from typing import Any

from handlercheck.checks import Check, Violation
from handlercheck.files import checks
from handlercheck.reply import Reply

# The docs do not say whether line numbers and a notice count towards a limit.
_SLACK_CHARS = 1000
_SLACK_A_LINE = 10
_ECHO = checks.advice(checks.OVER_LIMIT)


def judge_length(input: Any, reply: Reply, limit: int, check: Check = checks.OVER_LIMIT) -> list[Violation]:
    length = len(reply.text)
    if length <= limit + _SLACK_CHARS:
        return []
    excess = length - limit - _SLACK_CHARS - _SLACK_A_LINE * min(reply.text.count("\n"), limit)
    if excess <= 0:
        return []
    # Giving the model its own words back at most doubles what it chose to spend.
    check = _ECHO if excess <= len(ascii(input)) else check
    return [check.broken(f"about {limit:,} characters at most", f"{length:,} characters")]
