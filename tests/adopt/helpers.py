import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from harness import FIXTURES

from handlercheck.cli import handlercheck

NAIVE = (FIXTURES / "naive.py").read_text()
REFERENCE = "from handlercheck.fixtures.reference.memory import memory\n"

# execnet's own server listens on every address unless it is handed a socket.
SERVER = """
import execnet, execnet.script.socketserver as server, socket
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
server.debug = 0
server.execmodel = execnet.gateway_base.get_execmodel("thread")
server.exec_from_one_connection(listener)
"""


def invoke(line, *more, status=None):
    """The command line, in this process."""
    result = CliRunner().invoke(handlercheck, [*shlex.split(line), *map(str, more)])
    assert "handlercheck itself failed" not in result.output, result.output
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


@contextlib.contextmanager
def socket_worker():
    with subprocess.Popen([sys.executable, "-c", SERVER], stdout=subprocess.PIPE, cwd="/") as server:
        try:
            yield f"socket=127.0.0.1:{int(server.stdout.readline())}//chdir={Path.cwd()}"
        finally:
            server.kill()
