import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from adopt.helpers import invoke, program
from harness import REPO

from handlercheck.plan import parse_plan
from handlercheck.starter.origin import origin
from handlercheck.userfiles import parse_toml

EVERY_TOOL = "--tool memory --tool text_editor_20250124 --tool editor --tool bash --tool computer_20250124 --tool loop"
STARTS = {
    "python": (EVERY_TOOL, "requirements.txt"),
    "node": (EVERY_TOOL, "package-lock.json"),
    "agent": (
        """--agent 'python -m app --port "$PORT" # a: b' --trigger "curl -d '{}' 127.0.0.1:$PORT" """,
        "setup.py",
    ),
}

pytestmark = pytest.mark.usefixtures("project")


def start_each(ci):
    for name, (options, manifest) in STARTS.items():
        Path(name).mkdir()
        Path(name, manifest).touch()
        invoke(f"init {name} {options} --ci {ci}", status=0)


def fits_schema(name, *files):
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", name, *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_github_workflow_is_clean_under_actionlint():
    start_each("github")
    written = list(Path.cwd().glob("*/.github/workflows/*.yml"))
    assert len(written) == 6
    done = subprocess.run(
        [program("actionlint"), *written, *REPO.glob(".github/workflows/*.yml")], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    fits_schema("github-actions", REPO / "action.yml")


def test_the_gitlab_file_fits_its_schema_and_keeps_the_command_whole():
    start_each("gitlab")
    fits_schema("gitlab-ci", *(f"{name}/handlercheck.gitlab-ci.yml" for name in STARTS))
    [script] = yaml.safe_load(Path("agent/handlercheck.gitlab-ci.yml").read_text())["handlercheck"]["script"]
    assert """--agent 'python -m app --port "$PORT" # a: b' --trigger""" in script


@pytest.mark.parametrize(("language", "subject"), [("python", "adapter.py"), ("node", "--exec 'node adapter.mjs'")])
def test_an_adapter_that_is_not_filled_in_says_so_and_never_passes(language, subject):
    assert subject in invoke(f"init --language {language} --tool editor --tool text_editor_20250124 --tool bash")
    assert invoke(f"run {subject}", status=2).count("failed its harmless control") == 3


def test_the_plan_promises_nothing_until_it_is_uncommented():
    invoke("init --tool computer_20250124 --tool text_editor_20250124", status=0)
    text = Path("client-tool-plan.toml").read_text()
    assert parse_toml(text, "the plan") == {}
    body = text.partition("\n\n")[2].partition("# # A contract")[0]
    plan = parse_plan(
        parse_toml(body.partition("# A contract")[0].replace("\n# ", "\n").removeprefix("# "), "the plan")
    )
    assert (plan.computer.name, plan.editor.name, plan.memory.type) == ("computer", "str_replace_editor", None)


def test_nothing_is_overwritten():
    Path("adapter.py").write_text("mine")
    Path("client-tool-plan.json").write_text("{}")
    Path("handlercheck-baseline.toml").symlink_to("elsewhere")
    assert invoke("init", status=0).count("kept") == 3
    assert Path("adapter.py").read_text() == "mine"
    assert not Path("elsewhere").exists() and not Path("client-tool-plan.toml").exists()
    assert "wrote" not in invoke("init", status=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [("--tool memroy", "did you mean 'memory'?"), ("naive.py", "cannot write"), ("--agent '${{ x }}'", "in a script")],
)
def test_a_mistake_writes_nothing(options, message):
    assert message in invoke(f"init {options}", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["naive.py", "sound.py"]


def test_ci_gets_the_commit_that_is_installed_here_and_no_token(monkeypatch):
    record = {"url": "https://me:token@example.com/hc.git", "vcs_info": {"vcs": "git", "commit_id": "abc123"}}
    Path("direct_url.json").write_text(json.dumps(record))
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(Path()))
    assert origin() == "git+https://example.com/hc.git@abc123"
