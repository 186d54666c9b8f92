import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from harness import FIXTURES

from handlercheck.cli import handlercheck

NAIVE = (FIXTURES / "naive.py").read_text()
REFERENCE = "from handlercheck.fixtures.reference.memory import memory\n"


def invoke(line, *more, status=None):
    """The command line, in this process."""
    result = CliRunner().invoke(handlercheck, [*shlex.split(line), *map(str, more)])
    assert "Traceback" not in result.output or "handlercheck itself failed" not in result.output, result.output
    assert status is None or result.exit_code == status, result.output
    return result.output


def report_of(line, *more, status=None):
    invoke(line, *more, "--json", "report.json", status=status)
    return json.loads(Path("report.json").read_text())


def verdicts(report):
    return {each["id"]: each["verdict"] for each in report["contracts"]}


def program(name):
    found = shutil.which(name)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))
