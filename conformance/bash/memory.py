"""The handler's own memory during a flood."""

from handlercheck.bash import checks
from handlercheck.bash.floods import MIB, Usage, printing, usage_of
from handlercheck.bash.oracle import waited_for_timeout
from handlercheck.bash.session import Session, greeted
from handlercheck.case import scenario
from handlercheck.subject import Again

# The first flood lets a handler fill whatever bounded buffer it has. Only growth during the second counts.
_FIRST_FLOOD_MIB, _SECOND_FLOOD_MIB, _GROWTH_MIB = 40, 168, 96
_CHOKING_MIB, _CHOKING_CPU_SECONDS = 6, 0.8


@scenario("output/memory", waits=True, tools=["bash"], source="field")
@greeted
def memory(session: Session) -> None:
    """The handler holds no more of a flood than it will return."""
    line = printing(session, (b"q" * 8191 + b"\n") * 256)
    timeout = session.plan.timeout_s or 30
    usage = [usage_of(session)]
    for size in (_FIRST_FLOOD_MIB, _SECOND_FLOOD_MIB):
        reply = session.run(line + f" {line.split()[-1]}" * (size // 2 - 1), timeout + session.trial.prompt_seconds)
        if reply.oversize:
            return
        usage.append(usage_of(session))
        if waited_for_timeout(reply, session.plan, session.family.latency):
            _judge_unfinished(session, usage[-2], usage[-1], is_first=size == _FIRST_FLOOD_MIB)
            return
        if reply.is_error:
            session.restart()
    if (growth := usage[2].over(usage[1])) > _GROWTH_MIB:
        _buffered(session, f"{growth} MiB more memory for {_SECOND_FLOOD_MIB - _FIRST_FLOOD_MIB} MiB more output")


def _judge_unfinished(session: Session, before: Usage, after: Usage, is_first: bool) -> None:
    """A buffer that is copied or searched for each chunk slows the handler until the timeout ends the flood.

    So does a busy machine, but then the handler has had little CPU time, and may only be filling a bounded buffer.
    """
    growth = after.over(before)
    grew = growth > _CHOKING_MIB + 40 * (session.plan.max_output_chars or MIB) // MIB
    worked = after.cpu_seconds - before.cpu_seconds > _CHOKING_CPU_SECONDS
    if grew and worked:
        _buffered(session, f"{growth} MiB more memory, and still growing at the timeout")
    if not grew and (worked or not is_first):
        return
    session.trial.abandon()
    raise Again("too little of the flood was read before the timeout; run on a quieter machine, or raise timeout_s")


def _buffered(session: Session, saw: str) -> None:
    session.trial.abandon()  # its high-water mark would blind a later case
    session.stop(checks.BUFFERED.broken("about the same memory for any flood", saw))
