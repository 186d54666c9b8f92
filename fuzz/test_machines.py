"""`pytest fuzz`: a brief, seeded run of the state machine on each subject, under the tables' oracle."""

import functools
import math

import pytest

from handlercheck.cli.subject import SubjectOptions
from handlercheck.gate import Gate
from handlercheck.report.build import build_report
from handlercheck.report.text import details
from handlercheck.testing.options import chosen_subjects
from handlercheck.trial import Outcome

from .grammar import grammar_for
from .machine import run_machine
from .player import Player
from .script import Script
from .walk import Known, Walk

_EXAMPLES = 10  # for each subject


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    subjects = chosen_subjects(metafunc.config)
    metafunc.parametrize("subject", subjects.values(), ids=list(subjects))


def test_generated_calls_break_no_contract(subject: SubjectOptions) -> None:
    with Gate(subject.setup()) as gate:
        for family in gate.families:
            _demand_no_failure(gate, gate.bind(family))
            player = Player(gate, grammar_for(family))
            for script in player.grammar.openers():
                _play(player, script)
            run_machine(player.grammar, functools.partial(_play, player), max(_EXAMPLES // len(gate.families), 3))
            assert player.calls, f"no call to {family.tool.type} could be judged"


def _play(player: Player, script: Script) -> None:
    if outcome := player.play(Walk(script.given, script.steps, Known(), math.inf)):
        _demand_no_failure(player.gate, outcome)


def _demand_no_failure(gate: Gate, outcome: Outcome) -> None:
    if any(each.violation.check.level == "must" for each in outcome.sightings):
        finding = build_report(gate.setup, [outcome]).findings[0]
        lines = [f"{label:<8}  {text}" for label, text in details(finding) if label != "replay"]
        pytest.fail("\n".join([f"{finding.contract}  {finding.tool}: {finding.title}", *lines]), pytrace=False)
