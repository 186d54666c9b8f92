"""Runs the suite from a test: in this process, or through its command line."""

import subprocess
import sys
import textwrap
from pathlib import Path

from handlercheck.confine import choose
from handlercheck.conformance.catalog import cases_for
from handlercheck.lane import Setup
from handlercheck.plan import parse_plan
from handlercheck.run import Selection, run
from handlercheck.subject import Subject
from handlercheck.subject.stdio import PythonSubject

REPO = Path(__file__).resolve().parents[1]
FIXTURES = REPO / "fixtures"


def setup_for(subject, plan=None, confinement="auto"):
    """`subject` is a Subject, or the path of an adapter."""
    subject = subject if isinstance(subject, Subject) else PythonSubject(str(subject))
    return Setup(subject, parse_plan(plan or {}), choose(confinement))


def check(subject, plan=None, *, cases=(), contracts=(), tools=(), confinement="auto", **options):
    selection = Selection(contracts=contracts, tools=tools, cases=cases)
    return run(setup_for(subject, plan, confinement), cases_for, selection, **options)


def check_fixture(fixture, **options):
    if fixture.agent:
        from handlercheck.subject.agent import AgentSubject

        return check(AgentSubject(fixture.agent, fixture.trigger), fixture.plan, tools=[fixture.tool], **options)
    return check(fixture.subject, fixture.plan, **options)


def cli(*arguments, **options):
    command = [sys.executable, "-m", "handlercheck", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def write(path, source):
    path.write_text(textwrap.dedent(source))
    return path


def summary(report):
    """What went wrong, for an assertion's message."""
    lines = [f"{each.level} {each.check} [{each.cause}] in {each.case}: {each.saw}" for each in report.findings]
    return "\n".join([*report.problems, *lines, *(f"gap: {gap.reason}" for gap in report.gaps)])
