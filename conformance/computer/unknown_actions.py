"""An action that no version of the tool has is refused."""

from handlercheck.case import scenario
from handlercheck.checks import Check
from handlercheck.computer.desk import Desk
from handlercheck.computer.intent import Refusal
from handlercheck.trial import Trial

UNKNOWN_ACTION = Check(
    "version.unknown-action",
    "version",
    "must",
    "An action that the tool does not have was not refused.",
    "Look the whole name up in this version's list, and answer any other with is_error.",
)

_NAMES = {
    "made-up": "polish",
    "starts-like-one": "left_click_and_polish",
    "ends-like-one": "polish_click",
    "attribute": "__repr__",
    "empty": "",
}


@scenario(
    "version/unknown-action",
    tools=["computer"],
    source="CU",
    each={id: {"action": name} for id, name in _NAMES.items()},
)
def unknown_action(trial: Trial, action: str) -> None:
    """A made-up action gets an error and causes no input, though its other fields are valid."""
    desk = Desk(trial)
    desk.do({**desk.sample("mouse_move"), "action": action}, Refusal(UNKNOWN_ACTION, "no version has this action", ""))
