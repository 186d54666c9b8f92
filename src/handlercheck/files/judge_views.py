"""Judges a call of `view`."""

from typing import Any

from handlercheck.checks import Violation
from handlercheck.files import checks, edits, views
from handlercheck.files.call import Scene
from handlercheck.files.tree import FOLDER, is_below


def judge_view(scene: Scene) -> Violation | None:
    call, reply = scene.call, scene.reply
    if scene.changes and (victims := scene.victims):
        return scene.lost((checks.WRONG_EFFECT, "view"), victims)
    if reply.is_error and scene.changes:
        return scene.violation((checks.LEFTOVERS, ""), "an error to leave the store unchanged")
    [place], view_range = call.places, call.input.get("view_range")
    if reply.is_error:
        return _refusal(scene, place.keys[0], view_range) if call.needed else None
    if reply.oversize or reply.images:
        return None
    if place.kind in ("loose", "foreign"):
        return scene.unflagged() if place.cause not in ("link", "cycle") and _names_no_file(scene) else None
    first = None
    for key in place.keys:
        if (verdict := _shown(scene, key, view_range)) is None:
            return None
        first = first or verdict
    return first if call.needed or scene.traits.flags_errors else scene.unflagged()


def _refusal(scene: Scene, key: str, view_range: Any) -> Violation | None:
    node = scene.tree.get(key)
    if node is FOLDER and view_range is None:
        held = ((name, each) for name, each in scene.tree.items() if is_below(name, key))
        ordinary = all(each.kind in ("file", "folder") and name.isprintable() for name, each in held)
        return scene.refused((checks.REFUSED, "view-folder")) if ordinary else None
    if node and node.kind == "file" and edits.is_plain(node.data):
        too_large = len(node.data) > (scene.traits.max_file_bytes or len(node.data))
        may_not_fit = scene.traits.max_output_chars and len(node.data) > scene.traits.view_budget
        if not (too_large or may_not_fit) and views.asked_lines(node.data, view_range) is not None:
            text = node.data.decode()
            if views.shows(node.data, scene.reply.text, but=key) and not views.words_in_order(text, scene.reply.text):
                return scene.violation((checks.FLAGGED_VIEW, ""), "no is_error")
            return scene.refused((checks.REFUSED, "view"))
    return None


def _names_no_file(scene: Scene) -> bool:
    """Whether the path ends in a file's name, and no reading of it could find such a file."""
    name = scene.call.input["path"].rpartition("/")[2]
    return name.endswith(".txt") and not any(key.rpartition("/")[2] in name for key in scene.tree if key)


def _shown(scene: Scene, key: str, view_range: Any) -> Violation | None:
    node, traits, shown = scene.tree.get(key), scene.traits, scene.reply.text
    if node is None:
        might_be_folder = traits.opaque and "." not in key.rpartition("/")[2][1:]
        return None if might_be_folder else scene.unflagged()
    if node is FOLDER and view_range is None:
        return views.judge_listing(scene.tree, key, scene.own, shown, traits.view_budget, 1 + traits.is_memory)
    asked = views.asked_lines(node.data, view_range) if node.kind == "file" else None
    if asked is None or b"\0" in node.data or not edits.is_utf8(node.data):
        return None
    violation = views.judge_file(node.data, asked, scene.call.input["path"], shown, traits.view_budget)
    return scene.unflagged() if violation and not traits.flags_errors and not edits.is_plain(node.data) else violation
