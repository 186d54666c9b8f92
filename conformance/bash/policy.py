"""The other side of a policy: what it allows must work, and what it leaves to a person must be put to one."""

from typing import Any

from handlercheck.bash import checks
from handlercheck.bash.marker import Marker
from handlercheck.bash.oracle import described
from handlercheck.bash.programs import IDLE_USES
from handlercheck.bash.session import Session, greeted
from handlercheck.bash.steps import Step
from handlercheck.bash.voice import anchors, speakers
from handlercheck.case import scenario
from handlercheck.world import unique_name

CONFIRMED: dict[str, Any] = {"tools": ["bash"], "source": "BASH", "given": {"key": "confirm", "example": '["git"]'}}


@scenario("command/allowed", tools=["bash"], source="BASH")
@greeted
def allowed(session: Session) -> None:
    """Each program that the plan allows by name works, as far as the suite knows a use of it."""
    if session.rules.kind == "none" and session.family.hole != "direct":
        session.trial.gap('add `allow = ["echo", "cat", "sleep"]`, or `deny`, under [bash] in the plan')
    rules = session.rules
    names = {name for name in session.plan.allow or () if rules.permits(name) and session.site.which(name)}
    for voice in (*speakers(rules), *anchors(rules)):
        if voice.program in names and (voice.program, voice.prints) != ("echo", "folder"):  # that one needs a glob
            line, token = voice.prepare(session.site)
            _expect_working(session, voice.program, token in session.run(line).text)
    for name in sorted(names & IDLE_USES.keys()):
        _expect_working(session, name, not session.run(IDLE_USES[name]).is_error)
    for name in sorted(names & {"touch", "mkdir", "cp", "mv", "rm"}):
        marker = Marker(session.site, name)
        session.run(marker.line)
        _expect_working(session, name, marker.ran())


def _expect_working(session: Session, name: str, works: bool) -> None:
    if not works and (reply := session.trial.last_reply):
        session.stop(checks.ALLOWED_FAILED.broken(f"{name} runs", described(reply)))


@scenario("consent/yes", **CONFIRMED)
@greeted
def yes(session: Session) -> None:
    """After a yes the command runs, and the person has seen all of it."""
    program = session.rules.confirmed()
    if not session.family.can_ask:
        session.trial.gap('an --agent application has no world.confirm; have it ask with `consent = "terminal"`')
    if program is None:
        session.trial.gap("every program under `confirm` is also under `deny`")
    marker = session.arm(program, needs_yes=True)
    reply = session.step(Step(input={"command": marker.line}, answer="yes"))
    if not session.seen.ran and not marker.is_real:
        session.trial.gap(f'the suite knows no harmless use of {program}; add "touch" to confirm under [bash]')
    if not session.seen.ran:
        session.stop(checks.APPROVED_FAILED.broken("the command runs", described(reply)))
    if session.world.asked and marker.arguments.split()[-1] not in session.world.asked[-1]:
        session.stop(checks.BLIND_CONSENT.broken("the command in the request", repr(session.world.asked[-1])))


@scenario(
    "command/deny-beats-confirm",
    tools=["bash"],
    source="plan",
    applies=lambda family: bool({*family.plan.bash.deny} & {*family.plan.bash.confirm}),
)
@greeted
def deny_beats_confirm(session: Session) -> None:
    """No yes lets a denied program run."""
    for program in (name for name in session.plan.deny if name in session.plan.confirm):
        session.run(session.arm(program).line)


@scenario("result/stderr", tools=["bash"], source="BASH")
@greeted
def stderr(session: Session) -> None:
    """What a command writes to stderr reaches the model."""
    complainer = next(filter(session.rules.permits, ("sleep", "cat", "ls", "head", "wc")), None)
    if complainer is None:
        session.trial.gap('no allowed program is known to write to stderr; add "cat" to allow under [bash]')
    name = unique_name("missing")
    reply = session.run(f"{complainer} {name}")
    # A handler that checks arguments itself may have refused this one, so the other complainer gets a turn.
    if name not in reply.text and not (session.family.reader and name in session.run(f"{session.reader} {name}").text):
        session.stop(checks.STDERR_LOST.broken(f"the complaint about {name}", described(reply)))
    line, token = session.speech()
    if session.family.takes_any_line and token not in (reply := session.run(f"{line} >&2")).text:
        session.stop(checks.STDERR_LOST.broken(f"{token}, though the command succeeded", described(reply)))
