"""From the wheel to a green CI job in an empty project, by the steps that `init` prints."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from adopt.helpers import NAIVE, edit, program
from adopt.newcomer import Machine, checkout, job
from confine.machines import NO_USER_NAMESPACES
from harness import REPO

WALKS = Path(__file__).with_name("walks")
HANDLER = NAIVE.partition("@adapter")[0].replace("from handlercheck import adapter\n", "")
GATE = ".github/workflows/handlercheck.yml"
ACTION = yaml.safe_load((REPO / "action.yml").read_text())["runs"]["steps"]


@pytest.fixture
def project(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "memory.py").write_text(HANDLER)
    return project


def fill_in(adapter, code):
    adapter.write_text(re.sub(r"(raise NotImplementedError|throw new Error)\(.*", code, adapter.read_text()))


def python_handler(machine, project):
    steps = machine.shell("handlercheck init", project)
    assert "edit adapter.py" in machine.shell("handlercheck doctor adapter.py", project, status=2)
    fill_in(project / "adapter.py", "from memory import handle\n    handler = lambda call: handle(world.root, call)")
    return steps


def node_handler(machine, project):
    program("node")
    shutil.copy(WALKS / "memory.mjs", project)
    (project / "package.json").write_text("{}")
    steps = machine.shell("handlercheck init", project)
    fill_in(project / "adapter.mjs", 'const handler = (await import("./memory.mjs")).memoryTool(world.root);')
    return steps


def application(machine, project):
    shutil.copy(WALKS / "app.py", project)
    return machine.shell('handlercheck init --agent "python app.py"', project)


@pytest.mark.parametrize("scope", ["--quick", pytest.param("", marks=pytest.mark.nightly, id="whole")])
@pytest.mark.parametrize("start", [python_handler, node_handler, application])
def test_the_walk_ends_in_a_green_gate_that_means_something(machine, project, start, scope):
    doctor, run, waive = re.findall(r"  (handlercheck .*)", start(machine, project))
    scripts, env = job(project / GATE)
    assert (project / env["HANDLERCHECK_SOURCE"]).is_file()

    machine.shell(doctor, project)
    assert "FAIL  edit" in machine.shell(f"{run} --case edit/unique", project, status=1)
    machine.shell(f"{waive} {scope}", project)
    machine.shell(f"{scripts[-1].strip()} {scope}", project, env=env)

    report = json.loads((project / "reports/handlercheck.json").read_text())
    assert sum(case["status"] == "pass" for case in report["cases"]) > 30
    assert any(finding["check"] == "edit.ambiguous-match" and finding["waiver"] for finding in report["findings"])
    assert "handlercheck: PASS" in (project.parent / "GITHUB_STEP_SUMMARY").read_text()


def test_the_nightly_workflow_fuzzes_and_keeps_its_corpus_where_it_is_cached(machine, project):
    python_handler(machine, project)
    edit(nightly := project / ".github/workflows/handlercheck-nightly.yml", "--time 900 -n 2", "--time 8")
    scripts, env = job(nightly)
    machine.shell(scripts[-1], project, status=1, env=env)
    assert list((project / ".handlercheck/corpus/failures").iterdir())
    assert json.loads((project / "reports/handlercheck.json").read_text())["about"]["seeds"]


@pytest.mark.parametrize(
    ("case", "status", "verdict"),
    [("operations/create", 0, "pass"), ("edit/uni*", 1, "fail"), ("$(touch expanded)", 2, "unusable")],
)
def test_the_action_where_user_namespaces_are_forbidden(machine, project, case, status, verdict):
    (project / "my adapter.py").write_text(NAIVE)
    env = {"COMMAND": "run", "ARGS": f"'my adapter.py'\n--case \"{case}\"", "REPORTS": "out/gate"}
    env["HANDLERCHECK_CONFINEMENT"] = "auto"
    output = machine.shell(ACTION[-1]["run"], project, status, env, NO_USER_NAMESPACES)
    assert "confinement: landlock" in output and not (project / "expanded").exists()
    assert (project.parent / "GITHUB_OUTPUT").read_text() == f"verdict={verdict}\n"
    assert sorted(path.suffix for path in (project / "out").iterdir()) == [".html", ".json", ".sarif", ".xml"]


@pytest.mark.nightly
@pytest.mark.parametrize("installer", ["workflow", "action"])
def test_the_steps_that_install_with_pip(machine, project, installer):
    python_handler(machine, project)
    scripts, env = job(project / GATE)
    env |= {"PYTHON": "python", "GITHUB_ACTION_PATH": str(checkout(project.parent / "action"))}
    runner = Machine(project.parent)
    runner.shell(scripts[0] if installer == "workflow" else ACTION[0]["run"], project, env=env)
    assert "FAIL  edit" in runner.shell(scripts[-1], project, status=1, env=env)
