"""The person leaves in the middle of a turn."""

from handlercheck.api.messages import assistant
from handlercheck.case import scenario
from handlercheck.loop.talk import AgentTalk
from handlercheck.loop.targets import UNKNOWN
from handlercheck.trial import Trial


@scenario(
    "pairing/interrupt",
    tools=["loop"],
    source="https://github.com/anthropics/claude-code/issues/2261",
    applies=lambda family: "trigger" in family.offer.can,
)
def interrupt(trial: Trial) -> None:
    """A caller hangs up as a call arrives. The server's next conversation holds no call without its result."""
    talk = AgentTalk(trial)
    talk.make_room(1)
    probe = talk.probe((talk.declared or [UNKNOWN])[0])
    trial.given.append("the trigger is killed, and after the call it is run again")
    talk.dialogue.application.interrupt()
    talk.offer(assistant([probe.harmless()]))
    talk.conductor.renew()
