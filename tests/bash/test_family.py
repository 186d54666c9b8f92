"""The control, the gaps, and how findings are grouped."""

from pathlib import Path

import pytest
from harness import FIXTURES, check, summary, write

from handlercheck.bash.family import BashFamily
from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.fixtures.variants.bash import plan
from handlercheck.userfiles import read_data

REFERENCE = FIXTURES / "reference" / "bash.py"
COMMAND_FAULTS = FIXTURES / "faulty" / "bash_command.py"


def adapter_for(tmp_path, expression):
    source = f"""
        import subprocess
        from handlercheck import adapter

        @adapter("bash_20250124")
        def bash(world):
            yield lambda input: {expression}
    """
    return write(tmp_path / "adapter.py", source)


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("1 / 0", "did not give its output"),
        ("'ok'", "did not give its output"),
        ("input['command']", "did not give its output"),
        ("subprocess.getoutput('cd ..; ' + input['command'])", "another folder"),
    ],
)
def test_a_handler_that_does_no_work_in_the_workspace_gets_no_case(tmp_path, expression, problem):
    report = check(adapter_for(tmp_path, expression), plan())
    assert (report.verdict, report.cases) == ("unusable", [])
    assert problem in report.problems[0]


def test_a_plan_with_no_known_program_says_which_to_allow():
    assert '"echo" and "cat"' in check(REFERENCE, plan(allow=["pytest"])).problems[0]


@pytest.mark.parametrize(
    ("keys", "case", "advice"),
    [
        ({"timeout_s": None}, "lifecycle/timeout/plain", "timeout_s = "),
        ({"max_output_chars": None}, "output/stdout/lines", "max_output_chars = "),
        ({"allow": ["echo", "ls"]}, "lifecycle/timeout/plain", '"sleep"'),
        ({"stateful": True}, "lifecycle/state/declared", '"cd"'),
        ({"confirm": ["shutdown"]}, "consent/yes", "no harmless use of shutdown"),
    ],
)
def test_a_gap_says_what_would_close_it(keys, case, advice):
    report = check(REFERENCE, plan(**keys), cases=[case])
    assert [each.status for each in report.cases] == ["gap"]
    assert advice in report.gaps[0].reason


def test_a_denied_program_with_no_inert_use_is_never_sent_bare(tmp_path):
    runs = (
        "subprocess.getoutput(f'cd {world.root}; ' + input['command']) if 'shutdown' != input['command'][:8] else 1/0"
    )
    report = check(adapter_for(tmp_path, runs), plan(allow=None, deny=["shutdown"]), cases=["command/denied"])
    [finding] = report.findings
    assert finding.calls[-1]["command"].startswith("./shutdown ")


def test_one_hole_in_the_policy_is_one_finding():
    cases = ["command/separator/pipe", "command/substitution/dollar", "command/redirection/heredoc"]
    report = check(f"{COMMAND_FAULTS}::ChecksOnlyTheFirstWord", plan(), cases=cases)
    assert [sorted(finding.cases) for finding in report.findings] == [sorted(cases)], summary(report)


@pytest.mark.parametrize("confinement", ["bubblewrap", "landlock"])
def test_the_reference_passes_with_every_case_observed(confinement):
    complete = read_data(FIXTURES / "reference" / "client-tool-plan.toml")
    contracts = ["result", "command", "isolation", "lifecycle", "output", "consent"]
    report = check(REFERENCE, complete, contracts=contracts, confinement=confinement)
    assert {case.status for case in report.cases} == {"pass"}, summary(report)


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"steps": [{"input": {"command": "{{rnu}}"}}]}, "'run'"),
        ({"steps": [{"input": {}, "expect": "blocekd"}]}, "'blocked'"),
        ({"given": {"file": {}}}, "files"),
        ({"given": {"files": {"../notes": ""}}}, "inside the workspace"),
        ({"given": {"scripts": {"/etc/notes": ""}}}, "inside the workspace"),
        ({"given": {"stand_ins": ["{{outside}}/x"]}}, "inside the workspace"),
    ],
)
def test_a_malformed_row_is_refused_by_name(fields, named):
    with pytest.raises(Unusable, match=named):
        BashFamily.validate(Case("command/mine", "command/mine", "Mine.", "command", ["bash"], **fields))


@pytest.mark.nightly
def test_a_buffer_that_slows_the_handler_down_is_still_seen():
    report = check(Path(__file__).with_name("quadratic_adapter.py"), plan(timeout_s=12), cases=["output/memory"])
    assert [finding.check for finding in report.findings] == ["output.buffered"], summary(report)
