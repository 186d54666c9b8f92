"""Simpler forms of a script for the file tools."""

import re
from collections.abc import Iterator

from handlercheck.files.tree import is_outside

from ..script import Script, Step
from ..shrink import cuts, replaced
from .paths import ROOT
from .sketch import Sketch

_ATOM = re.compile(r"\{\{\w+\}\}|\w{1,8}|.", re.DOTALL)
_TEXT_FIELDS = ("file_text", "old_str", "new_str", "insert_text")
_MAX_PIECES = 16


def simpler(script: Script) -> Iterator[Script]:
    yield from _folded(script)
    yield from _unmoved(script)
    for index, step in enumerate(script.steps):
        call = step.row["input"]
        rows = [{"input": call}] if step.row.get("reopen") else []
        if isinstance(call, dict) and "view_range" in call:
            rows.append({**step.row, "input": {name: value for name, value in call.items() if name != "view_range"}})
        for row in rows:
            yield Script(script.given, replaced(script.steps, index, step._replace(row=row)))
        for name, value in call.items() if isinstance(call, dict) else ():
            if isinstance(value, str) and name != "command":
                for each in _shorter(value) if name in _TEXT_FIELDS else _shallower(value):
                    yield Script(script.given, replaced(script.steps, index, step.with_fields(**{name: each})))
    for key, entry in script.given.items():
        if isinstance(entry, str):
            yield from (Script({**script.given, key: text}, script.steps) for text in _shorter(entry))
        elif text := entry.get("text"):
            entries = [text, *({**entry, "text": each} for each in _shorter(text))]
            yield from (Script({**script.given, key: each}, script.steps) for each in entries)


def _folded(script: Script) -> Iterator[Script]:
    """The first steps give way to the files that they would have left."""
    start = Sketch(script.given).texts
    for count in range(len(script.steps) - 1, 0, -1)[:4]:
        store = Sketch(script.given)
        for step in script.steps[:count]:
            store.follow(step)
        given = {key: entry for key, entry in script.given.items() if store.holds(key) or is_outside(key)}
        given |= {key: text for key, text in store.texts.items() if text != start.get(key)}
        if not any("{{surrogate}}" in text for text in store.texts.values()):
            yield Script(given, script.steps[count:])


def _unmoved(script: Script) -> Iterator[Script]:
    """A rename goes, and later steps use the old name."""
    for index, step in enumerate(script.steps[:-1]):
        if step.tags[0] == "rename":
            old, new = (step.row["input"][name] for name in ("old_path", "new_path"))
            later = [_with_path(each, new, old) for each in script.steps[index + 1 :]]
            yield Script(script.given, [*script.steps[:index], *later])


def _with_path(step: Step, before: str, after: str) -> Step:
    paths = {name: path for name, path in step.row["input"].items() if "path" in name and isinstance(path, str)}
    moved = {name: after + path[len(before) :] for name, path in paths.items() if f"{path}/".startswith(f"{before}/")}
    return step.with_fields(**moved)


def _shorter(text: str) -> Iterator[str]:
    """Whole words stay, so that the result still reads as an example."""
    atoms = _ATOM.findall(text)
    return ("".join(kept) for kept in cuts(atoms, max(len(atoms) // _MAX_PIECES, 1)) if kept)


def _shallower(path: str) -> Iterator[str]:
    start, *names = path.split("/")
    if start == ROOT and len(names) > 1:
        yield from ("/".join([ROOT, *names[:index], *names[index + 1 :]]) for index in range(len(names)))
