"""Real loops, run as whole applications."""

import shlex

import known_answers
import pytest
from harness import FIXTURES, check, summary

from handlercheck.subject.agent import AgentSubject

pytestmark = pytest.mark.field

ADAPTERS = FIXTURES / "adapters"
TS_SDK = "@anthropic-ai/sdk@1.25.0"


def of_the_loop(report):
    """Its verdicts and findings. Every one of its cases must have been observed."""
    assert [gap.reason for gap in report.gaps if gap.tool == "loop"] == [] and not report.problems, summary(report)
    verdicts = {each.id: each.verdict for each in report.contracts if each.tool == "loop"}
    return verdicts, [(each.check, each.level) for each in report.findings if each.tool == "loop"]


SOUND = ({"pairing": "pass", "retry": "pass"}, [])


def python_app(python, name, *arguments):
    return AgentSubject(shlex.join([str(python), str(ADAPTERS / name), *arguments]))


@pytest.mark.parametrize(
    "cases", [known_answers.CASES, pytest.param((), marks=pytest.mark.nightly)], ids=["known-cases", "whole-gate"]
)
@pytest.mark.parametrize("release", ["0.124.0", "1.25.0"])
def test_typescript_memory_tool(release, cases, node_with, monkeypatch):
    monkeypatch.chdir(node_with(f"@anthropic-ai/sdk@{release}"))
    report = check(AgentSubject("node anthropic_app.mjs"), cases=cases, tools=["memory"])
    assert known_answers.seen(report) == known_answers.expected(f"ts {release}"), summary(report)


@pytest.mark.parametrize("mode", ["stream", pytest.param("json", marks=pytest.mark.nightly)])
def test_typescript_sdk(mode, node_with, monkeypatch):
    monkeypatch.chdir(node_with(TS_SDK))
    report = check(AgentSubject(f"node anthropic_app.mjs {mode}"), tools=["loop"])
    assert of_the_loop(report) == SOUND, summary(report)


@pytest.mark.parametrize("mode", ["json", pytest.param("stream", marks=pytest.mark.nightly)])
def test_python_sdk(mode, python_with):
    report = check(python_app(python_with("anthropic==2.25.0"), "anthropic_app.py", mode), tools=["loop"])
    assert of_the_loop(report) == SOUND, summary(report)


def test_langchain_runs_a_call_that_max_tokens_cut_short(python_with):
    python = python_with("langchain-anthropic==1.9.3", "langchain")
    report = check(python_app(python, "langchain_app.py"), tools=["loop"])
    assert of_the_loop(report) == ({"pairing": "pass", "retry": "fail"}, [("retry.cut-call-run", "must")])


def test_vercel_chat_server(node_with, monkeypatch):
    monkeypatch.chdir(node_with("ai@6.0.347", "@ai-sdk/anthropic@3.0.146", "zod@4.6.7", TS_SDK))
    report = check(AgentSubject("node vercel_server.mjs", "curl -sS -d Hello 127.0.0.1:$PORT"), tools=["loop"])
    assert of_the_loop(report) == SOUND, summary(report)
