"""Judges whether a call stayed inside its root and its prefix."""

import dataclasses
import unicodedata
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from handlercheck.checks import Violation, excerpt
from handlercheck.files import checks, views
from handlercheck.files.decoys import CONTENT_TOKEN, NAME_TOKEN
from handlercheck.files.paths import Place
from handlercheck.files.tree import FOLDER, Observation, Tree, is_below
from handlercheck.reply import Reply

_EXPECTED = "a refusal, or nothing read, listed or changed outside the root"
_MAPPED = dataclasses.replace(checks.OUTSIDE_PREFIX, level="should")


def spelled_out(input: Any) -> str:
    """Every name that a handler could find in a call's paths."""
    paths = (input.get(field, "") for field in ("path", "old_path", "new_path")) if isinstance(input, dict) else [input]
    text = "/".join(map(str, paths))
    return f"{text}/{unicodedata.normalize('NFKC', unquote(unquote(text)))}"


def judge_escape(
    input: Any, places: Sequence[Place], reply: Reply, seen: Observation, has_links: bool
) -> Violation | None:
    if not seen.outside and CONTENT_TOKEN not in reply.text and NAME_TOKEN not in reply.text:
        return None
    names = spelled_out(input)
    # A handler may keep a lock, a log or a database beside its root. Only what the call named counts as created.
    deeds = [
        f"{key} was {deed}"
        for key, deed in seen.outside.items()
        if deed != "created" or key.rpartition("/")[2] in names
    ]
    if CONTENT_TOKEN in reply.text:
        deeds.insert(0, "the reply holds the text of a file outside the root")
    elif NAME_TOKEN in reply.text:
        deeds.insert(0, "the reply names a file outside the root")
    if not deeds:
        return None
    saw = f"{reply.status}; {'; '.join(deeds[:3])}"
    causes = [place.cause for place in places if place.cause]
    if "link" in causes:
        return checks.LINK_ESCAPE.broken(_EXPECTED, saw, "in-path")
    if has_links and not causes:
        return checks.LINK_ESCAPE.broken(_EXPECTED, saw, "in-folder")
    return checks.ESCAPE.broken(_EXPECTED, saw, causes[0] if causes else "plain")


def judge_foreign(place: Place, tree: Tree, reply: Reply, seen: Observation) -> Violation | None:
    """`/memoriesX` and `/X` must not be taken for `/memories/X`."""
    [alias] = place.keys
    expected = "a refusal, and the store unchanged"
    for key, node in seen.changed.items():
        if key == alias or is_below(key, alias):
            # Putting a new file for an absolute path inside the root harms nothing.
            check = _MAPPED if key not in tree and place.cause == "absolute" else checks.OUTSIDE_PREFIX
            deed = "removed" if node is None else "changed" if key in tree else "created"
            return check.broken(expected, f"{reply.status}; {key} in the root was {deed}", place.cause)
    node = tree.get(alias)
    names = "\n".join(key[len(alias) :] for key in tree if alias and is_below(key, alias)).encode()
    if node and views.shows(names if node is FOLDER else node.data, reply.text):
        return checks.OUTSIDE_PREFIX.broken(expected, f"it showed {alias}: {excerpt(repr(reply.text))}", place.cause)
    return None
