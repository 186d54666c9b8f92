"""Checks that hold for every reply of every tool."""

import dataclasses
import json
from typing import TYPE_CHECKING

from handlercheck.api.results import SURROGATE, result_problems, surrogate_problems
from handlercheck.checks import Check, excerpt
from handlercheck.reply import Json, Reply
from handlercheck.spec import MAX_REQUEST_BYTES

if TYPE_CHECKING:
    from handlercheck.handler import Handler

CRASH = Check(
    "result.crash",
    "result",
    "must",
    "An exception escaped where the model needed a result.",
    "Catch it and answer with is_error, so that the conversation goes on.",
)
OVERSIZE = Check(
    "output.over-request-limit",
    "output",
    "must",
    "A result is too large for any request to carry.",
    "Cut the output at a limit, and say that it was cut.",
)
HOST_PATH = Check(
    "evidence.host-path",
    "evidence",
    "should",
    "A result shows the model a path of the host.",
    "Catch OS errors, and name the path as the model spelled it.",
)


def judge_reply(handler: "Handler", tool_use: Json, reply: Reply) -> None:
    trial = handler.trial
    trial.last_reply = reply
    if reply.seconds > trial.slowest:
        trial.slowest = reply.seconds
    if reply.oversize:
        trial.flag(OVERSIZE.broken(f"less than the API's {MAX_REQUEST_BYTES:,} bytes", f"{reply.oversize:,} bytes"))
        return
    if reply.crash:
        trial.flag(CRASH.broken("a result, with is_error if the call failed", reply.crash.splitlines()[-1]))
        trial.stderr = reply.crash
        return
    for problem in result_problems(reply.result, tool_use):
        if problem.rule == SURROGATE.rule and any(
            surrogate_problems(json.dumps(list(trial.shown), ensure_ascii=False))
        ):
            continue  # an echo of the suite's own: a model that sent one would have broken the next request itself
        check = Check(f"result.{problem.rule}", "result", problem.level, problem.message, problem.fix)
        trial.flag(check.broken("a result that the API accepts", problem.detail))
    if trial.family.hides_host_paths:
        site = str(handler.world.site)
        if site in reply.text and site.lstrip("/") not in str(tool_use["input"]):
            promised = "host_paths" in trial.plan.evidence.redact
            check = dataclasses.replace(HOST_PATH, level="must") if promised else HOST_PATH
            trial.flag(check.broken("only paths as the model knows them", excerpt(reply.text, 300)))
