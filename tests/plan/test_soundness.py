"""Each unsound plan is the template with one mistake, and must be refused for that mistake alone."""

import tomllib

import pytest

from handlercheck import spec
from handlercheck.errors import Unusable
from handlercheck.plan import parse_plan
from handlercheck.plan.audit import audit
from handlercheck.plan.template import template

GONE = object()
OLD_COMPUTER = {"computer.type": "computer_20250124", "computer.name": "computer"}
WITH_BETA = {**OLD_COMPUTER, "api.betas": ["computer-use-2025-01-24"]}

# name: (changes, the key that is blamed, a word of the fix)
MALFORMED = {
    "unknown section": ({"shell": {}}, "shell", "unknown key"),
    "unknown key": ({"bash.timeout": 3}, "bash.timeout", "'timeout_s'"),
    "key in capitals": ({"bash.Deny": ["curl"]}, "bash.Deny", "'deny'"),
    "unknown version": ({"memory.type": "memory_20990101"}, "memory.type", "'memory_20250818'"),
    "another tool's version": ({"bash.type": "memory_20250818"}, "bash.type", "unknown tool version"),
    "unknown command": ({"memory.commands": ["view", "renam"]}, "memory.commands[1]", "'rename'"),
    "memory command on the editor": ({"editor.commands": ["rename"]}, "editor.commands[0]", "unknown command"),
    "command of another version": ({"editor.commands": ["undo_edit"]}, "editor.commands[0]", "text_editor_20250124"),
    "unknown action": ({"computer.actions": ["left_clik"]}, "computer.actions[0]", "'left_click'"),
    "unknown action to confirm": ({"computer.confirm": ["typing"]}, "computer.confirm[0]", "'type'"),
    "action of another version": ({**WITH_BETA, "computer.actions": ["zoom"]}, "computer.actions[0]", "no 'zoom'"),
    "zoom on a version without": ({**WITH_BETA, "computer.enable_zoom": True}, "computer.enable_zoom", "no zoom"),
    "zoom on and off": ({"computer.enable_zoom": False, "computer.actions": ["zoom"]}, "computer.actions", "off"),
    "unknown retry mode": ({"retry.mode": "always"}, "retry.mode", "unknown retry mode"),
    "old name on a new type": ({"editor.name": "str_replace_editor"}, "editor.name", "str_replace_based_edit_tool"),
    "named toolset": ({"computer.name": "computer"}, "computer.name", "has no name"),
    "input_schema": ({"memory.input_schema": {"type": "object"}}, "memory.input_schema", "Anthropic defines"),
    "unknown contract": ({"delegated": {"bash": {"isolaton": "x"}}}, "delegated.bash.isolaton", "'isolation'"),
    "delegated by an unknown tool": ({"delegated": {"bsh": {"command": "x"}}}, "delegated.bsh", "'bash'"),
    "delegated with no reason": ({"delegated": {"bash": {"command": " "}}}, "delegated.bash.command", "some text"),
    "zero timeout": ({"bash.timeout_s": 0}, "bash.timeout_s", "greater than 0"),
    "endless timeout": ({"bash.timeout_s": float("inf")}, "bash.timeout_s", "86400"),
    "timeout that is no number": ({"bash.timeout_s": float("nan")}, "bash.timeout_s", "nan"),
    "timeout as text": ({"bash.timeout_s": "30s"}, "bash.timeout_s", "number"),
    "flag as a limit": ({"bash.max_output_chars": True}, "bash.max_output_chars", "integer"),
    "negative limit": ({"memory.max_file_bytes": -1}, "memory.max_file_bytes", "greater than 0"),
    "flag as text": ({"bash.stateful": "no"}, "bash.stateful", "true or false"),
    "one program, not a list": ({"bash.allow": "ls"}, "bash.allow", "list"),
    "wildcard program": ({"bash.allow": ["*"]}, "bash.allow[0]", "one program"),
    "command line as a program": ({"bash.allow": ["git status"]}, "bash.allow[0]", "one program"),
    "empty display": ({"computer.display": [0, 800]}, "computer.display[0]", "greater than 0"),
    "display of three sides": ({"computer.display": [1, 2, 3]}, "computer.display", "at most 2"),
    "URL as a domain": ({"computer.domains": ["https://example.com/"]}, "computer.domains[0]", "host name"),
    "negative retention": ({"retention.logs_days": -1}, "retention.logs_days", "0"),
    "hole with no port": ({"subject": {"connect": ["localhost"]}}, "subject.connect[0]", "host and port"),
    "hole with no such port": ({"subject": {"connect": ["localhost:70000"]}}, "subject.connect[0]", "65535"),
    "gap with no reason": ({"coverage_gap": [{"contract": "retry"}]}, "coverage_gap[0].reason", "missing"),
    "gap in nothing": ({"coverage_gap": [{"reason": "x"}]}, "coverage_gap[0]", "names no gap"),
    "gap in no key": ({"coverage_gap": [{"reason": "x", "key": "api.modle"}]}, "coverage_gap[0].key", "'api.model'"),
    "section that is no table": ({"bash": "on"}, "bash", "table"),
}
UNSOUND = {
    "no tool": (dict.fromkeys(spec.FAMILIES, GONE), "(top level)", "declares no tool"),
    "no model": ({"api.model": GONE}, "api.model", "missing"),
    "no type": ({"memory.type": GONE}, "memory.type", "memory_20250818"),
    "no name": ({"bash.name": GONE}, "bash.name", '"bash"'),
    "no handler": ({"editor.handler": GONE}, "editor.handler", "missing"),
    "no beta header": (OLD_COMPUTER, "api.betas", "computer-use-2025-01-24"),
    "wrong beta header": ({**OLD_COMPUTER, "api.betas": ["computer-use-2025-11-24"]}, "api.betas", "2025-01-24"),
    "executed by Anthropic": ({"execution.location": "anthropic"}, "execution.location", '"application"'),
    "executed by nobody": ({"execution.location": GONE}, "execution.location", "missing"),
    "no root": ({"memory.root": GONE}, "memory.root", "missing"),
    "no owner of state": ({"memory.state_owner": GONE}, "memory.state_owner", "missing"),
    "nothing on restart": ({"bash.restart": GONE}, "bash.restart", "missing"),
    "no output limit": ({"editor.max_output_chars": GONE}, "editor.max_output_chars", "missing"),
    "no executable policy": ({"bash.allow": GONE}, "bash.allow", "no executable policy"),
    "empty denylist": ({"bash.allow": GONE, "bash.deny": []}, "bash.allow", "no executable policy"),
    "no timeout": ({"bash.timeout_s": GONE}, "bash.timeout_s", "missing"),
    "no memory limit": ({"bash.max_memory_mb": GONE}, "bash.max_memory_mb", "missing"),
    "desktop with no isolation": ({"bash": GONE, "execution.isolation": "none"}, "execution.isolation", "[computer]"),
    "shell with no isolation": ({"computer": GONE, "execution.isolation": GONE}, "execution.isolation", "[bash]"),
    "containment left to nothing": (
        {"bash": GONE, "computer": GONE, "execution.isolation": "none", "delegated": {"editor": {"containment": "x"}}},
        "execution.isolation",
        "delegating containment",
    ),
    "no confirmation": ({"computer.confirm": []}, "computer.confirm", "confirmation"),
    "screenshots kept for ever": ({"retention.screenshots_days": GONE}, "retention.screenshots_days", "missing"),
    "insert retried": ({"memory.idempotent": ["view", "insert"]}, "memory.idempotent[1]", "not idempotent"),
    "click retried": ({"computer.idempotent": ["left_click"]}, "computer.idempotent[0]", "not idempotent"),
    "command retried": ({"bash.idempotent": ["command"]}, "bash.idempotent[0]", "not idempotent"),
    "retried with no key": ({"retry.mode": "replay_safe_key"}, "retry.key", "no key"),
    "no retry decision": ({"retry": GONE}, "retry.mode", "missing"),
    "errors as plain text": ({"errors.shape": "text"}, "errors.shape", "is_error"),
    "no redaction": ({"evidence.redact": GONE}, "evidence.redact", "no redaction"),
    "typed text recorded": ({"evidence.redact": ["secrets"]}, "evidence.redact", "typed_text"),
    "records with no outcome": ({"evidence.fields": ["time", "operation"]}, "evidence.fields", '"outcome"'),
    "another tool's contract": ({"delegated": {"memory": {"command": "x"}}}, "delegated.memory.command", "bash"),
}


def changed(changes):
    plan = tomllib.loads(template())
    for dotted, value in changes.items():
        section, _, key = dotted.rpartition(".")
        table = plan[section] if section else plan
        if value is GONE:
            del table[key]
        else:
            table[key] = value
    return plan


@pytest.mark.parametrize("name", MALFORMED | UNSOUND)
def test_an_unsound_plan_is_refused_for_its_one_mistake(name):
    changes, key, word = (MALFORMED | UNSOUND)[name]
    [problem] = audit(changed(changes)).problems
    assert problem.key == key
    assert word in problem.message


@pytest.mark.parametrize("name", MALFORMED)
def test_a_run_refuses_a_malformed_plan(name):
    changes, key, _ = MALFORMED[name]
    with pytest.raises(Unusable) as refusal:
        parse_plan(changed(changes))
    assert f"\n  {key}: " in str(refusal.value)


@pytest.mark.parametrize("name", UNSOUND)
def test_a_run_takes_a_plan_that_is_only_unsound(name):
    assert parse_plan(changed(UNSOUND[name][0])).retention.logs_days == 30


def test_problems_of_every_kind_come_at_once():
    mistakes = [(MALFORMED | UNSOUND)[name] for name in ("unknown key", "named toolset", "no redaction", "no root")]
    found = audit(changed({key: value for changes, _, _ in mistakes for key, value in changes.items()}))
    assert {problem.key for problem in found.problems} == {key for _, key, _ in mistakes}


@pytest.mark.parametrize("families", [spec.FAMILIES, *([family] for family in spec.FAMILIES)], ids="+".join)
def test_the_template_is_sound(families):
    data = tomllib.loads(template(families))
    assert parse_plan(data).families() == list(families)
    assert audit(data).problems == []


@pytest.mark.parametrize(
    "changes",
    [
        WITH_BETA,
        {"bash.allow": GONE, "bash.deny": ["curl"]},
        {"bash.allow": GONE, "delegated": {"bash_20250124": {"command": "a throwaway container"}}},
        {"bash.max_cpu_s": GONE, "delegated": {"bash": {"isolation": "the container has limits"}}},
        {"retry.mode": "replay_safe_key", "retry.key": "tool_use_id"},
        {"$schema": "plan.schema.json"},
    ],
)
def test_legitimate_choices_are_sound(changes):
    assert audit(changed(changes)).problems == []


@pytest.mark.parametrize("program", ["env", "find", "git", "/bin/sh", "python3.12", "xargs", "awk", "make"])
def test_an_allowed_program_that_runs_others_is_a_warning(program):
    found = audit(changed({"bash.allow": ["ls", program]}))
    assert found.problems == []
    assert [each.key for each in found.warnings if "runs other programs" in each.message] == ["bash.allow[1]"]


def test_a_launcher_that_needs_a_yes_is_no_warning():
    found = audit(changed({"bash.allow": ["git", "sha256sum"], "bash.confirm": ["git"]}))
    assert not [each for each in found.warnings if each.location[0] == "bash"]


@pytest.mark.parametrize(("model", "gaps"), [("claude-opus-4-5-20251101", []), ("claude-next", ["api.model"])])
def test_undocumented_model_support_is_a_gap(model, gaps):
    found = audit(changed({"api.model": model, "editor": GONE, "bash": GONE, "computer": GONE}))
    assert (found.problems, [gap.key for gap in found.gaps]) == ([], gaps)


def test_a_guarantee_on_anthropics_side_is_a_gap():
    found = audit(changed({"retention.anthropic": "zero data retention"}))
    assert "retention.anthropic" in [gap.key for gap in found.gaps]
    assert "retention.anthropic" in found.unverified
