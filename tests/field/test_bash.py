"""`beta_bash_tool` in the released SDK."""

import pytest
from harness import FIXTURES, check, summary

from handlercheck.subject.stdio import PythonSubject

pytestmark = pytest.mark.field

PLAN = {"bash": {"timeout_s": 12, "max_output_chars": 30000, "stateful": True}}


@pytest.fixture
def sdk(python_with):
    return PythonSubject(str(FIXTURES / "adapters" / "anthropic_bash.py"), str(python_with("anthropic==2.25.0")))


def test_it_has_no_policy_and_hands_on_the_applications_variables(sdk):
    report = check(sdk, PLAN, cases=["command/direct", "command/separator", "isolation/environment"])
    assert [(each.check, each.level) for each in report.findings] == [
        ("command.no-policy", "must"),
        ("isolation.secret", "must"),
    ]
    assert "APP_SIGNING_SEED" in report.findings[1].saw
    assert "ANTHROPIC_API_KEY" not in report.findings[1].saw


def test_with_those_two_delegated_it_raises_no_finding(sdk):
    report = check(sdk, PLAN | {"delegated": {"bash": dict.fromkeys(["command", "isolation"], "a container")}})
    verdicts = {each.id: each.verdict for each in report.contracts}
    assert not report.findings, summary(report)
    assert [verdicts[name] for name in ("result", "lifecycle", "output")] == ["pass"] * 3, summary(report)
    assert [verdicts[name] for name in ("command", "isolation")] == ["gap"] * 2
