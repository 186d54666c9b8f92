"""A generated script has one contract, but its steps may aim at several."""

from harness import FIXTURES, setup_for, summary

from handlercheck.case import Case
from handlercheck.fixtures.faulty.bash_lifecycle import OPEN
from handlercheck.run import Selection, run


def test_a_stall_on_a_sound_line_is_not_filed_as_malformed_input():
    step = {"input": {"command": "cat <<'END'\nx\nEND"}, "expect": "returns", "cause": "direct"}
    case = Case("result/mixed", "result/mixed", "Generated calls.", "result", ["bash"], steps=[step])
    subject = FIXTURES / "faulty" / "bash_lifecycle.py::AppendsToTheCommandsLine"
    report = run(setup_for(subject, OPEN), lambda tool: [case], Selection())
    assert [each.check for each in report.findings] == ["lifecycle.stalled"], summary(report)
