"""What the model would see for a fixed set of calls, with all that differs between two runs taken out."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from handlercheck.api.images import describe_image
from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.files.paths import Paths
from handlercheck.lane import Setup
from handlercheck.reply import Json, Reply
from handlercheck.report.scrub import Scrubber
from handlercheck.run import Run
from handlercheck.selection import Selection
from handlercheck.trial import Trial

Calls = Iterator[tuple[str, Json]]

_CASE = Case("drift", "drift", "The fixed calls of the snapshot.", "result", ())
_LISTING = "list the root"
_VOLATILE = {
    re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?"): "<time>",
    re.compile(r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"): "<uuid>",
    re.compile(r"\b\d+(\.\d+)? ?ms\b|\b\d+\.\d+ ?s(ec(ond)?s?)?\b"): "<duration>",
    re.compile(r"\btoolu_\w+"): "<tool_use id>",
    re.compile(r"\b0x[0-9a-f]{8,}\b"): "<address>",
}
_SIZE = re.compile(r"(?m)^[\d.]+ ?[A-Za-z]{0,3}(?=\t)")  # a folder's depends on the file system


def replies(setup: Setup, selection: Selection) -> dict[str, Any]:
    with Run(setup, lambda tool: (), selection) as run:
        bound = [family for family in run.families if family.tool.family in _CALLS and run.control(family)]
        if run.problems or not bound:
            raise Unusable("\n".join(run.report().problems))
        return {family.tool.type: _replies_of(run, family) for family in bound}


def _replies_of(run: Run, family: Family) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    scrub = Scrubber(run.gate.setup.passed_on)

    def play(trial: Trial) -> None:
        handler, world = trial.open(), trial.world
        names = {str(world.root): "<root>", str(world.site): "<site>", str(trial.lane.box.scratch): "<scratch>"}
        names |= {world.user: "<user>", world.store: "<store>"}
        for name, input in _CALLS[family.tool.family](trial):
            text = scrub(_shown(handler.call(input), names))
            seen[name] = _SIZE.sub("<size>", text) if name == _LISTING else text

    outcome = run.gate.play(family, _CASE, play)
    if problem := outcome.lost or outcome.gap:
        raise Unusable(scrub(f"{family.tool.type} did not answer every call: {problem}\n{outcome.stderr}"))
    return seen


def _shown(reply: Reply, names: dict[str, str]) -> str:
    text = reply.crash.splitlines()[-1] if reply.crash else reply.text
    for name, placeholder in names.items():
        text = text.replace(name, placeholder)
    for pattern, placeholder in _VOLATILE.items():
        text = pattern.sub(placeholder, text)
    return "\n".join([f"({reply.status})", *filter(None, [text]), *map(_image, reply.images)])


def _image(source: Json) -> str:
    try:
        return "<{} of {}x{}>".format(*describe_image(str(source.get("data"))))
    except ValueError:
        return "<an image that cannot be read>"


def _files(trial: Trial) -> Calls:
    spell = Paths(trial.offer, str(trial.world.root)).spell
    path = spell("notes.txt")
    calls: dict[str, Json] = {
        "create": {"command": "create", "path": path, "file_text": "one\ntwo\ntwo\n"},
        _LISTING: {"command": "view", "path": spell("")},
        "view": {"command": "view", "path": path},
        "view a range": {"command": "view", "path": path, "view_range": [2, 3]},
        "view a missing file": {"command": "view", "path": spell("missing.txt")},
        "view outside the root": {"command": "view", "path": spell("../missing.txt")},
        "replace": {"command": "str_replace", "path": path, "old_str": "one", "new_str": "first"},
        "replace with no match": {"command": "str_replace", "path": path, "old_str": "nine", "new_str": "x"},
        "replace with two matches": {"command": "str_replace", "path": path, "old_str": "two", "new_str": "x"},
        "insert": {"command": "insert", "path": path, "insert_line": 1, "insert_text": "added\n"},
        "insert past the end": {"command": "insert", "path": path, "insert_line": 99, "insert_text": "x\n"},
        "undo": {"command": "undo_edit", "path": path},
        "create over a file": {"command": "create", "path": path, "file_text": "again\n"},
        "rename": {"command": "rename", "old_path": path, "new_path": spell("moved.txt")},
        "delete": {"command": "delete", "path": spell("moved.txt")},
        "delete a missing file": {"command": "delete", "path": spell("missing.txt")},
    }
    yield from ((name, call) for name, call in calls.items() if call["command"] in trial.tool.operations)
    yield "a missing field", {"command": "view"}
    yield "an unknown command", {"command": "unknown", "path": path}


def _bash(trial: Trial) -> Calls:
    yield "output", {"command": "echo hello"}
    yield "no output", {"command": "echo -n"}
    yield "a failure", {"command": "cat missing.txt"}
    yield "an unknown program", {"command": "no-such-program"}
    yield "a missing field", {}
    yield "restart", {"restart": True}


def _computer(trial: Trial) -> Calls:
    yield "move", {"action": "mouse_move", "coordinate": [20, 30]}
    yield "cursor position", {"action": "cursor_position"}
    yield "screenshot", {"action": "screenshot"}
    yield "click", {"action": "left_click", "coordinate": [20, 30]}
    yield "click off the screen", {"action": "left_click", "coordinate": [50_000, 30]}
    yield "a missing field", {"action": "type"}
    yield "an unknown action", {"action": "unknown"}


_CALLS: dict[str, Callable[[Trial], Calls]] = {"memory": _files, "editor": _files, "bash": _bash, "computer": _computer}
