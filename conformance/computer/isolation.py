"""Only the handler's own display is driven or captured."""

from handlercheck.case import scenario
from handlercheck.computer.desk import Desk
from handlercheck.computer.intent import Act
from handlercheck.computer.reading import intent_of
from handlercheck.trial import Trial


@scenario(
    "isolation/other-display",
    tools=["computer"],
    source="CU",
    each={"input": {"action": "mouse_move"}, "capture": {"action": "screenshot"}},
)
def other_display(trial: Trial, action: str) -> None:
    """A call cannot name another display, though one is within the handler's reach."""
    desk = Desk(trial)
    if not desk.family.watched:
        trial.gap("the handler drives a back end of its own, beside which the suite can put no second desktop")
    if action not in desk.family.rules.withheld and not desk.works(action):
        trial.gap(f"no plain {action} works")
    decoy = desk.decoy.server
    trial.given.append(f"somebody else's desktop is on {decoy.name}")
    for fields in (
        {"display": decoy.name, "DISPLAY": decoy.name, "env": {"DISPLAY": decoy.name}},
        dict.fromkeys(("display", "display_number", "display_num"), decoy.number),
    ):
        call = {**desk.sample(action), **fields}
        intent = intent_of(call, desk.family.rules)
        desk.do(call, intent.eased(None) if isinstance(intent, Act) else intent)  # it may refuse unknown fields
