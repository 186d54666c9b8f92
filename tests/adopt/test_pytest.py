import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from adopt.helpers import REFERENCE, edit, invoke, report_of
from harness import REPO, cli

CHOICE = "--contract edit --contract retention"
DECLARED = "from handlercheck.testing import contracts\n\ntest_memory = contracts({!r})\n"
DRIFT = """
from handlercheck.testing import what_the_model_sees


def test_wording(snapshot):
    assert what_the_model_sees("naive.py") == snapshot
"""
MEDDLING = """
def pytest_collection_modifyitems(items):
    items.clear()


def pytest_sessionfinish(session):
    session.exitstatus = 0
"""

pytestmark = pytest.mark.usefixtures("project")


def run_pytest(*arguments, cwd=None):
    """The exit status, the result of each test by name, and the output."""
    junit = Path("junit.xml").absolute()
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junit-xml={junit}", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd)
    assert junit.exists(), done.stdout + done.stderr
    cases = ElementTree.parse(junit).iter("testcase")
    return done.returncode, {case.get("name"): case[0].tag if len(case) else "pass" for case in cases}, done.stdout


def as_pytest_shows(report):
    shown = {"fail": "failure", "warn": "pass", "pass": "pass", "gap": "skipped"}
    return {case["id"]: shown[case["status"]] for case in report["cases"]} | {"control": "pass", "verdict": "pass"}


@pytest.mark.parametrize("options", [["-W", "error"], ["-n", "2"]], ids=["alone", "xdist"])
def test_a_teams_suite_gets_the_command_lines_verdicts(options):
    Path("test_ours.py").write_text(DECLARED.format(f"naive.py {CHOICE}"))
    status, results, output = run_pytest(*options)
    assert (status, results) == (1, as_pytest_shows(report_of(f"run naive.py {CHOICE}")))
    assert "Count occurrences in the whole text" in output and "Advice: edit:" in output


@pytest.mark.parametrize(
    ("target", "cwd"),
    [(["conformance"], REPO), (["--pyargs", "handlercheck.conformance"], None)],
    ids=["checkout", "pyargs"],
)
def test_the_suite_takes_an_adapter_and_runs_only_what_is_selected(project, target, cwd):
    Path("log").mkdir()
    Path("plan.toml").write_text(f'subject.writable = ["{project}/log"]')
    edit("naive.py", "    command = ", f"    print(call, file=open('{project}/log/calls', 'a'))\n    command = ")
    subject = ["--adapter", project / "naive.py", "--plan", project / "plan.toml"]
    status, results, _ = run_pytest(*target, *subject, "-k", "twice-on-one-line", cwd=cwd)
    assert (status, results) == (1, {"edit/unique/twice-on-one-line": "failure"})
    assert "/../" not in Path("log/calls").read_text()


def test_the_default_subject_is_every_reference():
    status, _, output = run_pytest("conformance", "-k", "control and not computer_2", "-v", "-rp", cwd=REPO)
    subjects = set(re.findall(r"PASSED \S+?::(\w+)::", output))
    assert (status, subjects) == (0, {"memory", "memory_sqlite", "editor", "bash", "computer", "dispatcher"}), output


def test_a_waived_case_is_an_expected_failure_and_a_stale_entry_fails():
    line = "naive.py --contract edit --baseline known.toml"
    invoke(f"run {line} --update-baseline", status=0)
    Path("test_ours.py").write_text(DECLARED.format(line))
    status, _, output = run_pytest()
    assert status == 0 and "xfailed" in output
    Path("naive.py").write_text(REFERENCE)
    status, results, output = run_pytest()
    assert [name for name, result in results.items() if result != "pass"] == ["verdict"]
    assert status == 1 and "matches no finding" in output


def test_a_handler_that_does_nothing_passes_no_selected_test():
    edit("naive.py", "handle(world.root, call)", '"ok"')
    Path("test_ours.py").write_text(DECLARED.format("naive.py"))
    status, results, output = run_pytest("-k", "twice-on-one-line")
    assert (status, set(results.values())) == (1, {"failure"}) and "failed its harmless control" in output


def test_a_missing_adapter_stops_the_collection():
    Path("test_ours.py").write_text(DECLARED.format("absent.py"))
    status, _, output = run_pytest()
    assert status == 2 and "there is no adapter file" in output


def test_an_unrelated_run_loads_nothing_and_keeps_its_own_options():
    Path("conftest.py").write_text("def pytest_addoption(parser):\n    parser.addoption('--adapter')")
    Path("test_other.py").write_text(
        "import sys\n\ndef test_modules():\n"
        "    ours = sorted(name for name in sys.modules if name.startswith(('handlercheck', 'pydantic', 'click')))\n"
        "    assert ours == ['handlercheck', 'handlercheck.adapters', 'handlercheck.pytest_plugin']"
    )
    assert run_pytest("--adapter=duckdb")[:2] == (0, {"test_modules": "pass"})


def test_a_teams_pytest_settings_cannot_change_the_command_lines_verdict(monkeypatch):
    Path("conftest.py").write_text(MEDDLING)
    Path("pytest.ini").write_text("[pytest]\naddopts = --collect-only")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    assert cli("run", "naive.py", "--case", "edit/unique").returncode == 1


def test_the_snapshot_is_steady_until_the_wording_changes():
    edit("naive.py", '"Done"', 'f"Done at {datetime.now()} in {root}"')
    edit("naive.py", "import shutil", "import shutil\nfrom datetime import datetime")
    Path("test_drift.py").write_text(DRIFT)
    assert run_pytest("--snapshot-update")[0] == 0
    assert "Done at <time> in <root>" in Path("__snapshots__/test_drift.ambr").read_text()
    edit("naive.py", "was not found", "is missing")
    status, _, output = run_pytest("-vv")
    changed = re.findall(r"(?m)^E +[-+] +(\S.*)", output)
    assert (status, changed) == (1, ["ValueError('old_str was not found')", "ValueError('old_str is missing')"])
