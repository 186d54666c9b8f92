"""Plays scripts through the gate, and counts the calls that were judged."""

import math

from handlercheck.gate import Gate
from handlercheck.subject import Lost
from handlercheck.trial import Outcome, Sighting, Trial

from .grammar import Grammar
from .guide import tracer
from .script import Script
from .walk import Cause, Known, Walk

_IMPATIENT_SECONDS = 0.3


class Player:
    def __init__(self, gate: Gate, grammar: Grammar) -> None:
        self.gate = gate
        self.grammar = grammar
        self.family = grammar.family
        self.cases = 0
        self.calls = 0

    def play(self, walk: Walk, hurried: bool = False, impatient: bool = False) -> Outcome | None:
        """None if the script does not apply to this subject."""
        case = next(iter(self.family.expand(walk.script.case(self.family.tool))), None)
        if case is None:
            return None

        def play(trial: Trial) -> None:
            walk.enter(trial)
            if impatient:
                trial.prompt_seconds += _IMPATIENT_SECONDS - self.family.seconds_for(0)
            try:
                if walk.traced:
                    self._trace(trial)
                elif hurried:
                    self.grammar.hurry(walk)
                else:
                    self.family.play(trial)
            finally:
                self.cases += 1
                self.calls += trial.calls

        return self.gate.play(self.family, case, play)

    def _trace(self, trial: Trial) -> None:
        tracer(trial, "start")
        try:
            self.family.play(trial)
        except Exception as error:
            if not isinstance(error, Lost):
                tracer(trial, "stop")
            raise
        tracer(trial, "stop")

    def show(
        self, script: Script, cause: Cause, known: Known, hurried: bool = False, impatient: bool = False
    ) -> tuple[Script, Sighting, Outcome] | None:
        """If the script shows `cause`: the script up to the step that does, and what was seen."""
        walk = Walk(script.given, script.steps, known, math.inf)
        outcome = self.play(walk, hurried, impatient)
        for number, sighting in enumerate(outcome.sightings if outcome else ()):
            if outcome and Cause.of(sighting.violation).explains(cause):
                return script.up_to(walk.step_of(number) + 1), sighting, outcome
        return None
