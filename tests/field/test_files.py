"""The known faults of released memory tools are found, and no others in their place."""

import known_answers
import pytest
from harness import FIXTURES, check, summary

from handlercheck.subject.stdio import ExecSubject, PythonSubject

pytestmark = pytest.mark.field

ADAPTERS = FIXTURES / "adapters"
PYTHON = {
    "py 0.86.0": ("anthropic_memory.py", "anthropic==0.86.0"),
    "py 0.87.0": ("anthropic_memory.py", "anthropic==0.87.0"),
    "py 2.25.0": ("anthropic_memory.py", "anthropic==2.25.0"),
    "lc": ("langchain_memory.py", "langchain-anthropic==1.9.3", "langchain"),
}


def assert_column(column, report):
    assert report.verdict == "fail", summary(report)
    assert known_answers.seen(report) == known_answers.expected(column), summary(report)
    [omitted] = known_answers.findings(report, known_answers.ROWS["no new_str"]) or [None]
    if omitted:
        assert omitted.level == ("must" if "undefined" in omitted.saw else "should")


@pytest.mark.parametrize("column", PYTHON)
def test_python_memory_tool(column, python_with):
    adapter, *requirements = PYTHON[column]
    assert_column(column, check(PythonSubject(str(ADAPTERS / adapter), str(python_with(*requirements)))))


@pytest.mark.parametrize("release", ["0.124.0", "1.25.0"])
def test_typescript_memory_tool(release, node_with, monkeypatch):
    monkeypatch.chdir(node_with(f"@anthropic-ai/sdk@{release}"))
    assert_column(f"ts {release}", check(ExecSubject("node anthropic_memory.mjs")))


@pytest.mark.parametrize("adapter", sorted({adapter for adapter, *_ in PYTHON.values()}))
def test_the_adapter_is_short(adapter):
    assert len((ADAPTERS / adapter).read_text().splitlines()) <= 15
