from pathlib import Path

import pytest
from adopt.helpers import invoke

ADAPTER = """
import json, os, pathlib
from handlercheck import adapter
from naive import handle


def at(root, prefix, call):
    if not call["path"].startswith(prefix) or call["path"].startswith("/") != prefix.startswith("/"):
        raise ValueError("bad path")
    return handle(root, call | {{"path": "/memories/" + call["path"].removeprefix(prefix)}})


def as_text(root, call):
    try:
        return handle(root, call)
    except Exception as error:
        return f"Error: {{error}}"


def in_a_dict(files, call):
    return files.setdefault(call["path"], call["file_text"]) if call["command"] == "create" else files[call["path"]]


@adapter({})
def handler(world):
    root, files = world.root, {{}}
    yield {}
"""
MEMORY, EDITOR = '"memory_20250818"', '"text_editor_20250728"'

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize(
    ("options", "callable", "status", "advice"),
    [
        (MEMORY, "lambda call: handle(root / 'memories', call)", 2, "Give it the parent of world.root"),
        (MEMORY, "lambda call: handle(root.parent, call)", 2, "Give it world.root itself"),
        (MEMORY, "lambda call: handle(root / 'data', call)", 2, 'wrote to "data" below world.root'),
        (MEMORY, "lambda call: handle(pathlib.Path.home(), call)", 2, "a folder of its own"),
        (MEMORY, "lambda call: in_a_dict(files, call)", 2, 'For a database, say storage="opaque"'),
        (MEMORY, "lambda use: handle(root, use['input'])", 2, 'Say takes="tool_use"'),
        (MEMORY, "lambda command, path, **rest: None", 2, "handler(**input)"),
        (MEMORY, "lambda call: as_text(root, call)", 1, "errors come back as plain text"),
        (f"{MEMORY}, errors=ValueError", "lambda call: handle(root, call)", 1, "add its class to errors="),
        (EDITOR, "lambda call: at(root, '', call)", 2, 'paths="relative" works'),
        (EDITOR, "lambda call: at(root, '/', call)", 2, 'paths="/" works'),
        (EDITOR, "lambda call: at(root, '/workspace', call)", 2, 'paths="/workspace" works'),
        (f'{EDITOR}, paths="relative"', "lambda call: at(root, str(root), call)", 2, 'paths="host" works'),
    ],
)
def test_doctor_names_the_likely_mistake(options, callable, status, advice):
    Path("adapter.py").write_text(ADAPTER.format(options, callable))
    assert advice in invoke("doctor adapter.py", status=status)


def test_doctor_does_not_judge_merits():
    assert "memory_20250818: the handler works" in invoke("doctor naive.py", status=0)


def test_doctor_checks_the_machine_alone(monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    assert "apt install xvfb" in invoke("doctor --unconfined", status=0)
    monkeypatch.setenv("HANDLERCHECK_CONFINEMENT", "chroot")
    assert "FAIL  confinement" in invoke("doctor", status=2)


def test_doctor_says_why_a_subject_would_not_start():
    Path("adapter.py").write_text("import not_installed")
    assert "--python" in invoke("doctor adapter.py", status=2)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("", ["pairing", "exactly one"]),
        ("edit", ["memory, editor", "memory-tool", "edit.ambiguous-match", "edit/unique/twice-on-one-line"]),
        ("edit/unique/twice-on-one-line", ['"x x\\n"', '"old_str": "x"', "Count matches", "text-editor-tool"]),
        ("'edit/*'", ["edit/literal", "edit/unique/on-two-lines"]),
        ("edit.ambiguous-match", ["Count occurrences"]),
    ],
)
def test_explain(name, shown):
    output = invoke(f"explain {name}", status=0)
    assert [each for each in shown if each not in output] == []


@pytest.mark.parametrize(
    ("name", "nearest"), [("edt", "edit"), ("edit/uniqe", "edit/unique"), ("edit.mod", "edit.mode")]
)
def test_explain_offers_the_nearest_name(name, nearest):
    assert f"did you mean '{nearest}'?" in invoke(f"explain {name}", status=2)
