"""Plays the rows of `cases/loop` to a loop."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from handlercheck.case import Case
from handlercheck.family import Family
from handlercheck.loop.discovery import Reach, discover
from handlercheck.loop.player import Player
from handlercheck.loop.script import Given, Step
from handlercheck.loop.talk import open_talk
from handlercheck.plan import Plan
from handlercheck.problems import validate
from handlercheck.subject import Offer

if TYPE_CHECKING:
    from handlercheck.trial import Trial


class LoopFamily(Family):
    reach: Reach

    def __init__(self, offer: Offer, plan: Plan) -> None:
        super().__init__(offer, plan)
        self.terminal = "terminal" in (plan.bash.consent, plan.computer.consent)

    @classmethod
    def validate(cls, case: Case) -> None:
        _given(case)
        for written in case.steps:
            _step(case, written)

    def expand(self, case: Case) -> Iterable[Case]:
        return (case,) if "agent" in self.offer.can or not case.given.get("application") else ()

    def bind(self, trial: "Trial") -> None:
        self.reach = discover(open_talk(trial))

    def play(self, trial: "Trial") -> None:
        given = _given(trial.case)
        player = Player(open_talk(trial), self.reach, {peer.tool for peer in self.peers})
        targets = self.reach.targets[: 1 if given.tools == "first" else None]
        for written in trial.case.steps:
            step = _step(trial.case, written)
            if not all(player.play(step, target) for target in targets):
                return


def _given(case: Case) -> Given:
    return validate(Given, case.given, f"case {case.id}: given")


def _step(case: Case, written: Mapping[str, Any]) -> Step:
    return validate(Step, written.get("input"), f"case {case.id}: calls")


FAMILY = LoopFamily
