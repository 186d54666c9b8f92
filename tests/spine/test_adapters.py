"""Adapter files: the forms that work, and a message that says what to fix for those that do not."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import FIXTURES, check, cli, summary, write

ONE_ROW = ["operations/documented"]
PRELUDE = f"""
import asyncio, contextvars, sys
sys.path.append({str(FIXTURES.parent)!r})
from fixtures.reference.memory import DiskMemory
from handlercheck import adapter
"""


def adapter_file(tmp_path, body, name="adapter.py"):
    path = write(tmp_path / name, body)
    path.write_text(PRELUDE + path.read_text())
    return path


@pytest.mark.parametrize(
    "body",
    [
        """
        @adapter("memory_20250818")
        async def memory(world):
            handler, task = DiskMemory(world.root), asyncio.current_task()
            async def call(input):
                assert asyncio.current_task() is task
                return handler(input)
            yield call
            assert asyncio.current_task() is task
        """,
        """
        @adapter("memory_20250818")
        def memory(world):
            async def call(input):
                return [{"type": "text", "text": DiskMemory(world.root)(input)}]
            yield call
        """,
        """
        @adapter("memory_20250818")
        def memory(world):
            async def call(input):
                return {"type": "tool_result", "content": DiskMemory(world.root)(input)}
            yield lambda input: asyncio.run(call(input))
        """,
    ],
    ids=["async-in-one-task", "async-callable", "runs-its-own-loop"],
)
def test_sync_and_async_forms_pass(tmp_path, body):
    report = check(adapter_file(tmp_path, body), cases=ONE_ROW)
    assert report.verdict == "pass", summary(report)


def test_an_adapter_named_after_the_package_that_it_imports(tmp_path):
    body = """
    import colorsys
    assert colorsys.rgb_to_hls
    memory = adapter("memory_20250818")(lambda world: (yield DiskMemory(world.root)))
    """
    assert check(adapter_file(tmp_path, body, "colorsys.py"), cases=ONE_ROW).verdict == "pass"


def test_an_undeclared_exception_is_a_crash(tmp_path):
    body = """
    @adapter("memory_20250818", errors=(KeyError,))
    def memory(world):
        yield DiskMemory(world.root)
    """
    [finding] = check(adapter_file(tmp_path, body), cases=["result/missing-file/view"]).findings
    assert (finding.check, finding.level) == ("result.crash", "must")
    assert "Traceback" in finding.stderr


def test_the_oldest_interpreter_needs_nothing_installed():
    candidates = [*Path.home().glob(".pyenv/versions/3.10*/bin/python"), shutil.which("python3.10")]
    python = next(filter(None, candidates), None)
    if python is None:
        pytest.skip("no Python 3.10 here")
    done = cli("run", FIXTURES / "reference" / "memory.py", "--python", python)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "holds no adapter"),
        ("def broken(:", "SyntaxError"),
        ("import not_installed_anywhere", "--python"),
        ("raise SystemExit(0)", "could not be imported"),
        ("import os; os._exit(3)", "exit status 3"),
        ("@adapter('memory_20250818')\ndef m(world): return print", "must `yield`"),
        ("@adapter\ndef m(world): yield print", "needs the type of the tool"),
        ("@adapter('memory_20250819')\ndef m(world): yield print", "did you mean 'memory_20250818'"),
        ("@adapter('memory_20250818', storage='db')\ndef m(world): yield print", "unknown storage= 'db'"),
        ("@adapter('text_editor_20250728', paths='abs')\ndef m(world): yield print", "paths='abs'"),
        ("@adapter('memory_20250818')\ndef m(world): yield 3", "cannot be called"),
        ("@adapter('memory_20250818')\ndef m(world): yield world.plan.nothing", "no key 'nothing'"),
        ("@adapter('memory_20250818')\ndef m(world): yield lambda input: 'ok'", "made no file in world.root"),
        ("@adapter('memory_20250818')\n@adapter('memory_20250818')\ndef m(world): yield print", "two adapters"),
    ],
)
def test_a_broken_adapter_is_unusable_and_says_why(tmp_path, source, message):
    report = check(write(tmp_path / "adapter.py", f"from handlercheck import adapter\n{source}\n"))
    assert report.exit_status == 2
    assert message in "\n".join(report.problems)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "no adapter file"),
        (["adapter.mjs"], "--exec"),
        (["adapter.py"], "holds no adapter"),
        (["adapter.py", "--python", "no-such-python"], "is not a program"),
        (["adapter.py", "--exec", sys.executable], "name one subject"),
        ([], "name one subject"),
    ],
)
def test_the_command_line_exits_2(tmp_path, arguments, message):
    for name in ("adapter.py", "adapter.mjs"):
        write(tmp_path / name, "")
    done = cli("run", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("confinement", ["bubblewrap", "landlock"])
def test_a_write_that_the_confinement_blocks_is_no_finding(tmp_path, confinement):
    body = f"""
    @adapter("memory_20250818")
    def memory(world):
        def call(input):
            if input["command"] == "insert":
                open({str(tmp_path / "edits.log")!r}, "a").close()
            return DiskMemory(world.root)(input)
        yield call
    """
    report = check(adapter_file(tmp_path, body), cases=ONE_ROW, confinement=confinement)
    assert (report.exit_status, report.findings) == (2, [])
    assert "edits.log" in report.problems[0]
