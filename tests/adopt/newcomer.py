"""A new user's machine: handlercheck installed from its wheel, and a stand-in for a CI runner."""

import fcntl
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from harness import REPO
from uv import find_uv_bin

_SOURCES = ("pyproject.toml", "README.md", "action.yml", "src", "cases", "conformance", "fixtures", "fuzz")


@dataclass
class Machine:
    """`folder` is the runner's temporary folder, and holds the environment where the workflows put it."""

    folder: Path

    @classmethod
    def install(cls, folder):
        folder.mkdir(exist_ok=True)
        with open(folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # test workers share one build
            if not (folder / "handlercheck/bin/handlercheck").exists():
                uv, venv = [find_uv_bin(), "--quiet", "--system-certs"], folder / "handlercheck"
                subprocess.run([*uv, "build", "--wheel", "-o", folder, checkout(folder / "checkout")], check=True)
                subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
                subprocess.run([*uv, "pip", "install", "-p", venv, *folder.glob("*.whl")], check=True)
        return cls(folder)

    def shell(self, script, project, status=0, env=None, prefix=()):
        """As GitHub runs a step. The project's own `python` is one that has nothing installed."""
        tools = project.parent / "bin"
        if not tools.exists():
            tools.mkdir()
            (tools / "python").symlink_to(Path(sys.executable).resolve())
            (tools / "handlercheck").symlink_to(self.folder / "handlercheck/bin/handlercheck")
        runner = {"RUNNER_TEMP": str(self.folder), "PATH": f"{tools}:{os.environ['PATH']}"}
        runner |= {name: str(project.parent / name) for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
        done = subprocess.run(
            [*prefix, "bash", "-eo", "pipefail", "-c", script],
            cwd=project,
            env=os.environ | runner | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, done.stdout
        return done.stdout


def checkout(folder):
    """A copy to build from, as a build leaves files beside its sources."""
    folder.mkdir(exist_ok=True)
    for name in _SOURCES:
        if (REPO / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__", "*.egg-info")
            shutil.copytree(REPO / name, folder / name, ignore=ignore, dirs_exist_ok=True)
        else:
            shutil.copy(REPO / name, folder)
    return folder


def job(workflow):
    """The scripts of a workflow's one job, and their environment."""
    [found] = yaml.safe_load(workflow.read_text())["jobs"].values()
    return [step["run"] for step in found["steps"] if "run" in step], found["env"]
