"""The `tools[]` entry that the application sends agrees with the API's tables and with the plan."""

from typing import Any

from handlercheck.case import scenario
from handlercheck.custody.samples import samples_for
from handlercheck.declarations import WRONG_TYPE, claimed_family, judge_against_plan, judge_betas, judge_entry
from handlercheck.spec import FAMILIES
from handlercheck.trial import Trial


@scenario("version/declared/entry", tools=FAMILIES, source="REF")
def entry(trial: Trial) -> None:
    """The entry has the exact type and name, and only the fields of its version."""
    for declared in _declared(trial):
        trial.flag_all(judge_entry(declared, trial.tool))


@scenario(
    "version/declared/as-planned",
    tools=FAMILIES,
    source="plan",
    applies=lambda family: family.tool.family in family.plan.families(),
)
def as_planned(trial: Trial) -> None:
    """The entry has the version, display and zoom that the plan names."""
    planned = trial.plan.section(trial.tool.family).tool
    # One adapter file may serve several versions, of which the plan describes one.
    spare = planned != trial.tool and planned in [offer.tool for offer in trial.lane.connection.offers]
    for declared in _declared(trial):
        if any(each.check is WRONG_TYPE for each in judge_entry(declared, trial.tool)):
            trial.gap("the declared type is not the handler's own")
        violations = judge_against_plan(declared, trial.plan)
        trial.flag_all(each for each in violations if not (spare and each.cause.endswith(".type")))


@scenario(
    "version/declared/beta-header",
    tools=FAMILIES,
    source="REF",
    applies=lambda family: (
        bool(family.tool.beta)
        and family.plan.section(family.tool.family).tool in (None, family.tool)
        and "agent" not in family.offer.can
    ),
)
def beta_header(trial: Trial) -> None:
    """The plan's beta headers include the one that this version needs."""
    if trial.plan.api.betas is None:
        trial.gap(f'the plan does not say which headers are sent; add `betas = ["{trial.tool.beta}"]` under [api]')
    trial.flag_all(judge_betas({"type": trial.tool.type}, trial.plan.api.betas))


def _declared(trial: Trial) -> list[Any]:
    """This tool's entries. An adapter may hand over all of `tools[]`, at once or one by one."""
    handler = trial.open()
    if not trial.world.declared:
        handler.call(samples_for(trial).working().input)
    entries = [each for given in trial.world.declared for each in (given if isinstance(given, list) else [given])]
    if not entries:
        trial.gap("the adapter does not say what the API is told; call `world.declare(entry)` with the `tools[]` entry")
    own = [each for each in entries if claimed_family(each) == trial.tool.family]
    named = [each for each in entries if isinstance(each, dict) and each.get("name") == trial.tool.name]
    return own or named or entries[:1]
