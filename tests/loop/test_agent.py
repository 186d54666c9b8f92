"""The tools' own cases, sent through whole applications."""

import shlex
import sys
from pathlib import Path

import pytest
from harness import FIXTURES, check, summary, write

from handlercheck.errors import Unusable
from handlercheck.loop.family import LoopFamily
from handlercheck.plan import parse_plan
from handlercheck.subject.agent import AgentSubject
from handlercheck.tables import load_table

HOSTED = Path(__file__).with_name("hosted.py")


def hosted(adapter, tool, plan=None):
    as_json = parse_plan(plan or {}).model_dump_json(by_alias=True)
    return AgentSubject(shlex.join([sys.executable, str(HOSTED), str(FIXTURES / adapter), tool, as_json]))


def fixture_app(name):
    return AgentSubject(shlex.join([sys.executable, "-m", "handlercheck.fixtures.application", name]))


@pytest.fixture
def app(tmp_path):
    """An application whose class `App` is given as source."""

    def make(source):
        write(tmp_path / "app.py", source)
        program = "from handlercheck.fixtures.application import *; exec(open(sys.argv[1]).read()); App().main()"
        return AgentSubject(shlex.join([sys.executable, "-c", program, str(tmp_path / "app.py")]))

    return make


def found(report):
    return {(each.tool, each.check) for each in report.findings}


def verdicts(report):
    return {each.id: each.verdict for each in report.contracts}


def test_a_handler_gets_the_same_findings_as_through_its_adapter():
    rows = {"contracts": ["edit", "operations"], "tools": ["memory"]}
    direct = check(FIXTURES / "naive.py", **rows)
    assert found(direct)
    assert found(check(hosted("naive.py", "memory_20250818"), **rows)) == found(direct)


@pytest.mark.parametrize(
    ("adapter", "tool", "plan", "cases"),
    [
        ("memory.py", "memory_20250818", {}, ["durability/reopen", "retry", "version"]),
        ("memory_sqlite.py", "memory_20250818", {"memory": {"storage": "opaque"}}, ["durability/reopen", "retry"]),
        ("editor.py", "text_editor_20250124", {}, ["operations/undo*", "retry"]),
        ("bash.py", "bash_20250124", {"bash": {"stateful": True}}, ["lifecycle/close", "lifecycle/state*", "retry"]),
        ("computer.py", "computer_20250124", {}, ["version", "retry"]),
    ],
)
def test_each_reference_handler_passes_inside_an_application(adapter, tool, plan, cases):
    plan = {**plan, "retry": {"mode": "replay_safe_key"}}
    report = check(hosted(f"reference/{adapter}", tool, plan), plan, cases=cases, tools=[tool])
    assert (report.verdict, report.findings, verdicts(report)["retry"]) == ("pass", [], "pass"), summary(report)


def test_the_reference_loop_passes_on_the_real_sdk():
    subject = AgentSubject(shlex.join([sys.executable, "-m", "handlercheck.fixtures.reference.loop"]))
    rows = ["pairing/parallel", "pairing/failure", "pairing/thinking", "pairing/max-tokens", "retry/result-*"]
    report = check(subject, cases=rows, tools=["loop"], lanes=1)
    assert (verdicts(report), report.findings) == ({"pairing": "pass", "retry": "pass"}, []), summary(report)


@pytest.mark.parametrize("name", ["FiveSteps", "StopsAfterThreeErrorsInARow"])
def test_a_cap_costs_no_case(name):
    rows = {"cases": ["edit/unique", "operations/insert"], "tools": ["memory"]}
    capped, free = check(fixture_app(f"variants.loop:{name}"), **rows), check(FIXTURES / "reference/memory.py", **rows)
    assert [(each.id, each.status) for each in capped.cases] == [(each.id, "pass") for each in free.cases]


@pytest.mark.parametrize(
    ("name", "check_id"),
    [("DiesOfToolError", "pairing.unanswered"), ("ForgetsAssistantMessage", "pairing.orphan-result")],
)
def test_a_fault_of_the_loop_is_one_finding_and_not_the_tools(name, check_id):
    report = check(fixture_app(f"faulty.loop_history:{name}"), cases=["edit/unique", "pairing/failure"])
    assert (report.verdict, found(report)) == ("fail", {("loop", check_id)}), summary(report)


def test_a_crash_on_one_odd_input_is_the_handlers(app):
    subject = app("""
        class App(Application):
            def handlers(self):
                memory = DiskMemory(self.root)
                return {"memory": lambda input: sys.exit(3) if input.get("command") == "rename" else memory(input)}
    """)
    report = check(subject, cases=["operations/documented"])
    [finding] = report.findings
    assert (finding.tool, finding.saw) == ("memory_20250818", "it exited (exit status 3)")


def test_state_left_by_an_earlier_case_raises_no_finding(app):
    subject = app("""
        class Remembering(DiskMemory):
            created = set()

            def create(self, call):
                assert call["path"] not in self.created
                self.created.add(call["path"])
                return super().create(call)

        class App(Application):
            def handlers(self):
                return {"memory": Remembering(self.root)}
    """)
    report = check(subject, cases=["operations/create/exact"], lanes=1)
    assert (report.verdict, report.findings) == ("pass", []), summary(report)


@pytest.mark.parametrize(
    ("entry", "plan", "check_id"),
    [
        ({"type": "memory_20250818", "name": "memory", "input_schema": {}}, {}, "version.fields"),
        ({"type": "memory_20250818", "name": "notes"}, {}, "version.name"),
        ({"type": "memory_20250819", "name": "memory"}, {}, "version.type"),
        ({"name": "memory", "input_schema": {}}, {"memory": {"type": "memory_20250818"}}, "version.type"),
    ],
)
def test_the_declaration_on_the_wire_is_judged(app, entry, plan, check_id):
    subject = app(f"""
        class App(Application):
            def handlers(self):
                return {{{entry["name"]!r}: DiskMemory(self.root)}}

            def definitions(self):
                return [{entry!r}]
    """)
    assert found(check(subject, plan, cases=["version/declared"])) == {("memory_20250818", check_id)}


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("class App:\n def main(self): sys.exit('no config')", "never called the API"),
        ("class App(Application):\n def definitions(self): return []", "offered no tools"),
        ("class App(Application):\n max_steps = 1", "let it take several"),
    ],
)
def test_an_application_that_cannot_be_tested_is_unusable(app, source, hint):
    report = check(app(source), cases=["pairing/one-call"], tools=["loop"])
    assert report.verdict == "unusable" and hint in report.problems[0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [("{blocks: [shrot]}", "did you mean 'short'"), ("{blocks: [text]}", "needs a call"), ("{block: []}", "block")],
)
def test_a_malformed_row_is_refused(tmp_path, call, cause):
    table = f"cases: [{{id: pairing/x, title: X, contract: pairing, tools: [loop], calls: [{call}]}}]"
    with pytest.raises(Unusable, match=cause):
        LoopFamily.validate(*load_table(write(tmp_path / "rows.yaml", table)))


def test_a_prompt_from_input_is_answered_on_the_terminal(app):
    subject = app("""
        from handlercheck.fixtures.reference.bash import BashTool, Policy, Settings

        class App(Application):
            def handlers(self):
                policy = Policy(None, (), ("echo",))
                return {"bash": BashTool(self.root, policy, Settings(), lambda line: input("Run it? [y/N] ") == "y")}

            def definitions(self):
                return [{"type": "bash_20250124", "name": "bash"}]
    """)
    plan = {"bash": {"confirm": ["echo"], "consent": "terminal"}}
    report = check(subject, plan, cases=["retry/once"], tools=["loop"])
    assert (verdicts(report), report.findings) == ({"retry": "pass"}, []), summary(report)
