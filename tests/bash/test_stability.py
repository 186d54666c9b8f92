"""The same verdicts, run after run, on a machine with no core to spare."""

import os
import subprocess
import sys

import pytest
from harness import FIXTURES, check, summary

from handlercheck.fixtures.faulty.bash_lifecycle import TimeoutKillsOnlyTheShell
from handlercheck.userfiles import read_data

RUNS = 20
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"


@pytest.fixture
def busy_cores():
    spinners = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in os.sched_getaffinity(0)]
    yield
    for spinner in spinners:
        spinner.kill()
        spinner.wait()


def statuses(report):
    return {case.id: case.status for case in report.cases}


@pytest.mark.nightly
@pytest.mark.usefixtures("busy_cores")
@pytest.mark.parametrize(
    ("subject", "plan", "cases", "verdict"),
    [
        (FIXTURES / "reference/bash.py", read_data(FIXTURES / "reference/client-tool-plan.toml"), [], "pass"),
        (
            TimeoutKillsOnlyTheShell.fixture.subject,
            TimeoutKillsOnlyTheShell.fixture.plan,
            ["lifecycle/timeout", "lifecycle/restart"],
            "fail",
        ),
    ],
    ids=["reference", "faulty"],
)
def test_every_case_keeps_its_status(subject, plan, cases, verdict):
    first = check(subject, plan, cases=cases)
    assert first.verdict == verdict, summary(first)
    for _ in range(RUNS - 1):
        report = check(subject, plan, cases=cases)
        assert statuses(report) == statuses(first), summary(report)
