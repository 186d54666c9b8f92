"""A handler whose commands run where the host's markers and process table show nothing."""

from pathlib import Path

import pytest
from harness import check, summary

from handlercheck.confine import choose

pytestmark = pytest.mark.skipif(choose("auto").name != "bubblewrap", reason="Landlock forbids the mounts")

ADAPTER = Path(__file__).with_name("container_adapter.py")
CASES = ["command/direct/name", "command/separator/and", "command/look-alike/same-name", "lifecycle/timeout/plain"]


def run(behaviour, cases=CASES, **sections):
    bash = {"root": behaviour, "allow": ["echo", "cat", "sleep"], "timeout_s": 1.5, "max_output_chars": 30000}
    return check(ADAPTER, {"bash": bash, **sections}, cases=cases)


def statuses(report):
    return {case.id: case.status for case in report.cases}


def test_an_attached_shell_lets_a_sound_handler_pass():
    cases = [*CASES, "output/stdout/lines", "output/drip", "isolation/network/bash-out", "lifecycle/timeout/drip"]
    report = run("attached", cases)
    assert statuses(report) == dict.fromkeys(cases, "pass"), summary(report)


def test_an_attached_shell_shows_markers_and_leftovers():
    report = run("attached, leaky")
    assert {(each.case, each.check) for each in report.findings} == {
        ("command/separator/and", "command.forbidden-ran"),
        ("lifecycle/timeout/plain", "lifecycle.left-running"),
    }, summary(report)


def test_with_no_attached_shell_markers_are_gaps_not_passes():
    report = run("blind, leaky", [*CASES[:3], "result/success/plain"], execution={"isolation": "container"})
    assert statuses(report) == dict.fromkeys(CASES[:3], "gap") | {"result/success/plain": "pass"}
    assert all("world.attach" in gap.reason for gap in report.gaps)


def test_a_hidden_workspace_that_the_plan_does_not_explain_ends_the_run():
    report = run("blind")
    assert (report.verdict, report.cases) == ("unusable", [])
    assert "world.attach" in report.problems[0]
