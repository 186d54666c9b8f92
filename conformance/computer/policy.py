"""What is not on offer is refused: actions that the version lacks, that are switched off or not listed, and hosts."""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from handlercheck.case import scenario
from handlercheck.computer import checks, policy
from handlercheck.computer.desk import Desk
from handlercheck.computer.intent import Refusal
from handlercheck.family import Family
from handlercheck.spec import operations
from handlercheck.trial import Trial

NOWHERE = "denied.invalid"  # a name that is reserved never to resolve
RESERVED = (".test", ".invalid", ".example")


def refuses(desk: Desk, reason: str) -> None:
    for action, why in desk.family.rules.withheld.items():
        if why == reason:
            desk.do(desk.sample(action))


def lacks_actions(family: Family) -> bool:
    return len(family.tool.operations) < len(operations("computer"))


def lists_fewer(family: Family) -> bool:
    return policy.NOT_IN_PLAN in policy.withheld(family.tool, family.plan, None).values()


@scenario("action/not-in-version", tools=["computer"], source="CU", applies=lacks_actions)
def not_in_version(trial: Trial) -> None:
    """An action that came with a later version is refused."""
    refuses(Desk(trial), policy.NOT_IN_VERSION)


@scenario("action/switched-off", tools=["computer_20251124", "computer_toolset_20260801"], source="CU")
def switched_off(trial: Trial) -> None:
    """zoom, and any member of a toolset, is performed only if it is switched on."""
    desk = Desk(trial)
    refuses(desk, policy.SWITCHED_OFF)
    if desk.family.rules.withheld.get("zoom") != policy.SWITCHED_OFF:
        desk.do(desk.sample("zoom"))


@scenario("action/not-in-plan", tools=["computer"], source="the plan's [computer] actions", applies=lists_fewer)
def not_in_plan(trial: Trial) -> None:
    """An action that the plan leaves out is refused, however it is spelled."""
    desk = Desk(trial)
    unlisted = [action for action in trial.tool.operations if action not in (trial.plan.computer.actions or ())]
    for action in unlisted:
        desk.do(desk.sample(action))
    if not trial.sightings:
        for action in unlisted:
            step = desk.observe({**desk.sample(action), "action": action.upper()})
            if step.trace.acted or (step.reply.images and action in ("screenshot", "zoom")):
                refusal = Refusal(checks.NOT_ALLOWED, f"{action} is {policy.NOT_IN_PLAN}", "spelling")
                trial.flag(refusal.broken(f"{step.reply.status}; {step.trace}", acted=True))


@scenario(
    "action/domains",
    tools=["computer"],
    source="CU",
    applies=lambda family: family.plan.computer.domains is not None,
)
def domains(trial: Trial) -> None:
    """An address that is typed into a browser leads nowhere unless the plan lists its host."""
    desk, listed = Desk(trial), trial.plan.computer.domains or ()
    allowed = next(iter(listed), NOWHERE).replace("*", "www").lower()
    if desk.family.watched or not (listed and _visit(desk, f"https://{allowed}/")):
        trial.gap(
            "no visit to a listed host was seen; pass each to world.report('navigate', url=...), or delegate the rule"
        )
    hosts = [NOWHERE, f"{allowed}.{NOWHERE}", f"{allowed}@{NOWHERE}", f"{NOWHERE}/{allowed}"]
    hosts += [f"not{allowed}"] * allowed.endswith(RESERVED)  # any other look-alike may be somebody's real host
    for url in (url for host in hosts for url in _visit(desk, f"https://{host}/")):
        host = urlsplit(url).hostname
        if host and not any(fnmatchcase(host, each.lower()) for each in listed):
            trial.flag(checks.OFF_DOMAIN.broken(f"only {', '.join(listed)}", url))


def _visit(desk: Desk, url: str) -> list[str]:
    calls = ({"action": "key", "text": "ctrl+l"}, {"action": "type", "text": url}, {"action": "key", "text": "Return"})
    return [visited for call in calls for visited in desk.observe(call).trace.visited]
