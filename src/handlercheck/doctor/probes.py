"""Harmless calls that tell the usual mistakes in an adapter apart."""

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path

from handlercheck.case import Case
from handlercheck.checks import excerpt
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.files.paths import Paths
from handlercheck.gate import Gate
from handlercheck.handler import Handler
from handlercheck.reply import Json
from handlercheck.trial import Trial
from handlercheck.world import unique_name

_CASE = Case("doctor", "doctor", "The adapter is wired as it says.", "result", ())
_STYLES = ("relative", "/", "/workspace", "host")
_FILES = ("memory", "editor")
_INVALID: dict[str, Json] = {"bash": {}, "computer": {"action": "no_such_action"}}


def likely_mistake(gate: Gate, family: Family) -> str | None:
    """For a handler that failed its control."""
    return _probe(gate, family, _misplaced) if family.tool.family in _FILES else None


def plain_text_error(gate: Gate, family: Family) -> str | None:
    return None if family.tool.family == "loop" or "agent" in family.offer.can else _probe(gate, family, _unflagged)


def _probe(gate: Gate, family: Family, probe: Callable[[Trial], str | None]) -> str | None:
    found = []
    try:
        gate.play(family, _CASE, lambda trial: found.append(probe(trial)))
    except Unusable:
        return None  # the control has said so already
    return found[-1] if found else None


def _unflagged(trial: Trial) -> str | None:
    view = {"command": "view", "path": _spell(trial, "missing.txt")}
    reply = trial.open().call(_INVALID.get(trial.tool.family, view))
    if reply.crash:
        return (
            f"a call that must fail raised {excerpt(reply.crash.splitlines()[-1])}, which counts as a crash. If the "
            "application turns it into an error result, add its class to errors= or go through that code."
        )
    if reply.is_error or not reply.text:
        return None
    return (
        f"errors come back as plain text: a call that must fail gave {excerpt(reply.text)!r} without is_error. If the "
        'application flags errors further out, have the adapter do so too: raise, or return {"content": text, '
        '"is_error": true}. If it does not, the model cannot tell them from success, and `result` will fail.'
    )


def _misplaced(trial: Trial) -> str | None:
    name, token = unique_name("doctor-") + ".txt", unique_name("seen")
    (trial.world.root / name).write_text(token)
    handler = trial.open()
    view = {"command": "view", "path": _spell(trial, name)}
    if token in handler.call(view).text:
        return "The handler reads world.root, but its `create` does not write there."
    for style in _STYLES if trial.tool.family == "editor" and "agent" not in trial.offer.can else ():
        if token in handler.call(view | {"path": _spell(trial, name, style)}).text:
            return f'Wrong path convention: the adapter says paths="{trial.offer.paths}", but paths="{style}" works.'
    if trial.offer.takes == "input" and token in handler.call(handler.tool_use(view)).text:
        return 'The callable wants the whole tool_use block. Say takes="tool_use" in the adapter.'
    return _where_it_writes(trial, handler)


def _where_it_writes(trial: Trial, handler: Handler) -> str | None:
    name, token, root = unique_name("doctor-") + ".txt", unique_name("kept"), trial.world.root
    created = handler.call({"command": "create", "path": _spell(trial, name), "file_text": token})
    folder = next((Path(place) for place, _, names in os.walk(trial.lane.box.scratch) if name in names), None)
    if folder == root / root.name:
        return f'Wrong root: the handler adds "{root.name}" to its folder. Give it the parent of world.root.'
    if folder == root.parent:
        return "Wrong root: the handler wrote to the parent of world.root. Give it world.root itself."
    if folder and root in folder.parents:
        below = folder.relative_to(root)
        return f'Wrong root: the handler wrote to "{below}" below world.root. Make world.root the folder that it uses.'
    if folder:
        return "Wrong root: the handler wrote to a folder of its own. Give it world.root."
    if trial.offer.storage == "disk" and token in handler.call({"command": "view", "path": _spell(trial, name)}).text:
        return (
            'The handler keeps files, but not in world.root. For a database, say storage="opaque" in the adapter; '
            "otherwise it has the wrong root, so give it world.root."
        )
    if created.is_error and "argument" in created.text and "TypeError" in created.text:
        return "The callable is given the tool's input as one dict. Try `yield lambda input: handler(**input)`."
    return None


def _spell(trial: Trial, name: str, style: str | None = None) -> str:
    offer = dataclasses.replace(trial.offer, paths=style or trial.offer.paths)
    return Paths(offer, str(trial.world.root)).spell(name)
