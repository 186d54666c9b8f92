"""What only an application's real requests show of `version`."""

from handlercheck.case import scenario
from handlercheck.declarations import judge_against_plan, judge_betas
from handlercheck.spec import FAMILIES
from handlercheck.trial import Trial


@scenario(
    "version/beta-headers",
    tools=FAMILIES,
    source="REF",
    applies=lambda family: "agent" in family.offer.can and bool(family.tool.beta or family.plan.api.betas is not None),
)
def beta_headers(trial: Trial) -> None:
    """The first request and the next carry the beta headers that the tool needs and the plan names."""
    from handlercheck.loop.talk import AgentTalk

    talk = AgentTalk(trial)
    target = next(each for each in talk.declared if each.tool == trial.tool)
    talk.make_room(float("inf"))
    first = talk.dialogue.latest
    talk.run(talk.probe(target).harmless())
    for betas in (first.betas, talk.dialogue.latest.betas):
        trial.flag_all([*judge_betas(target.entry, betas), *judge_against_plan(target.entry, trial.plan, betas)])
