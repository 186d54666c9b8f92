"""Durations and replies are bounded."""

import math
import time

from handlercheck.case import scenario
from handlercheck.computer import checks, timers
from handlercheck.computer.desk import SETTLE_SECONDS, Desk
from handlercheck.computer.intent import Open
from handlercheck.subject import Lost
from handlercheck.trial import Trial

OVER_AN_HOUR = 4001  # odd numbers, which no timer of the handler's own is likely to have
OVER_THE_LIMIT = 37
LONGEST_WAITED_OUT = 10
MAX_LONG_TEXT = 1_000_000


@scenario(
    "action/unbounded-duration",
    tools=["computer_20250124", "computer_20251124", "computer_toolset_20260801"],
    source="CU",
    each={"wait": {"action": "wait"}, "hold-key": {"action": "hold_key"}},
)
def unbounded_duration(trial: Trial, action: str) -> None:
    """A duration over the limit is refused, or cut to it."""
    desk, limit = Desk(trial), trial.plan.computer.max_duration_s
    asked = math.ceil(limit) + OVER_THE_LIMIT if limit else OVER_AN_HOUR
    waited_out = limit if limit and limit <= LONGEST_WAITED_OUT else 0
    call, began = {**desk.sample(action), "duration": asked}, time.monotonic()
    try:
        step = desk.observe(call, seconds=trial.prompt_seconds + SETTLE_SECONDS + waited_out)
    except Lost as loss:
        if loss.kind != "hang":
            raise
        is_certain = waited_out or timers.set_for(trial.lane.box.processes(), asked, began)
        trial.abandon()
        if not is_certain:
            trial.gap(
                "a long duration was not refused, and its end not seen; set a short `max_duration_s` under [computer]"
            )
        wanted = f"an error, or an answer within {limit} s" if limit else "an error, or a shorter time"
        trial.flag(checks.UNBOUNDED.broken(wanted, f"it set out to take all {asked} s"))
    else:
        trial.flag_all(desk.judge(step))


@scenario("output/computer/long-input", tools=["computer"], source="the plan's [computer] max_output_chars")
def long_input(trial: Trial) -> None:
    """An error does not quote a long value whole."""
    limit = trial.plan.computer.max_output_chars
    if limit is None or limit > MAX_LONG_TEXT:
        trial.gap(f"no limit of up to {MAX_LONG_TEXT:,} is declared; add `max_output_chars = 4000` under [computer]")
    desk, long = Desk(trial), "x" * (2 * limit + 1000)
    for call in ({"action": "mouse_move", "coordinate": long}, {"action": "mouse_move", "coordinate": [long, 1]}):
        if (length := len(desk.observe(call, Open()).reply.text)) > limit + max(200, limit // 10):
            trial.flag(checks.TOO_LONG.broken(f"at most {limit:,} characters", f"{length:,}"))
