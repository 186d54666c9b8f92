"""An installed copy runs as the checkout does."""

import json
import subprocess
import sys
import zipfile

import pytest
from adopt.newcomer import checkout
from harness import FIXTURES, cli
from uv import find_uv_bin

UV = [find_uv_bin(), "--quiet", "--system-certs"]
SELECTION = ["--contract", "edit", "--case", "edit", "--json", "report.json"]


def verdicts(folder):
    report = json.loads((folder / "report.json").read_text())
    return [(case["id"], case["status"]) for case in report["cases"]], [each["saw"] for each in report["findings"]]


def wheel(source):
    subprocess.run([*UV, "build", "--wheel", source], check=True)
    [built] = source.glob("dist/*.whl")
    names = zipfile.ZipFile(built).namelist()
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"handlercheck"}
    return built


def git_url(source):
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m test"):
        subprocess.run(["git", *command.split()], cwd=source, check=True, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("requirement", [wheel, git_url])
def test_it_runs_the_same_outside_the_checkout(tmp_path, requirement):
    venv = tmp_path / "venv"
    subprocess.run([*UV, "venv", "--python", sys.executable, venv], check=True)
    subprocess.run([*UV, "pip", "install", "-p", venv, requirement(checkout(tmp_path / "source"))], check=True)
    [naive] = venv.glob("lib/*/site-packages/handlercheck/fixtures/naive.py")

    assert cli("run", FIXTURES / "naive.py", *SELECTION, cwd=tmp_path).returncode == 1
    expected = verdicts(tmp_path)
    assert subprocess.run([venv / "bin" / "handlercheck", "run", naive, *SELECTION], cwd=tmp_path).returncode == 1
    assert verdicts(tmp_path) == expected


def test_the_demo_shows_passes_and_then_a_failure(tmp_path):
    done = cli("demo", cwd=tmp_path)
    references, _, naive = done.stdout.partition("naive.py")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "FAIL" not in references
    assert "FAIL  containment" in naive
