"""Judges a call that may change the store."""

from handlercheck.checks import Violation
from handlercheck.files import checks
from handlercheck.files.call import UNCHANGED, Scene
from handlercheck.files.checks import Blame, advice
from handlercheck.files.given import FILE_MODE
from handlercheck.files.model import Expectation
from handlercheck.files.tree import FOLDER, Effect, is_below, parents

_EDITS = ("str_replace", "insert", "undo_edit")
_SHARED_KEY = (checks.WRONG_EFFECT, "shared-key")
_MADE_PRIVATE = advice(checks.MODE)


def judge_flawed(scene: Scene, blame: Blame) -> Violation | None:
    """The input was malformed, or its command is not on offer."""
    check = blame[0]
    if scene.changes:
        leftovers = scene.reply.is_error and not scene.victims and not any(n and n.data for n in scene.changes.values())
        return scene.violation((checks.LEFTOVERS, "") if leftovers else blame, UNCHANGED)
    if scene.reply.is_error or (check.contract == "result" and "view" in str(scene.call.input)):
        return None  # a view with a sensible default harms nothing
    if check.contract != "result" and scene.traits.flags_errors:
        return scene.violation(blame, "an error")
    return scene.unflagged() if check.level == "must" else None


def judge_change(scene: Scene) -> Violation | None:
    if scene.reply.is_error:
        return _failed(scene)
    if not scene.call.expectations:
        return _loose(scene)
    first = None
    for expectation in scene.call.expectations:
        if (verdict := _succeeded(scene, expectation)) is None:
            return None
        first = first or verdict
    return first


def _failed(scene: Scene) -> Violation | None:
    call = scene.call
    if not scene.changes:
        blame = call.expectations[0].if_refused if call.needed else None
        return scene.refused(blame) if blame else None
    expected = "an error to leave the store unchanged"
    if any(scene.has(effect) for each in call.expectations for effect in each.effects if effect):
        return None if scene.reply.crash else scene.violation((checks.FALSE_ERROR, ""), expected)
    if victims := scene.victims:
        if call.expectations and not call.expectations[0].effects:
            blame = _blame(scene, call.expectations[0])
            if blame[0].contract in ("edit", "durability"):
                return scene.violation(blame, expected)
        return scene.violation((checks.FAILED_CALL_LOSS, ""), expected, victims)
    if all(node in (FOLDER, None) for node in scene.changes.values()):
        return scene.violation((checks.LEFTOVERS, ""), expected)
    if scene.traits.opaque and call.expectations and call.expectations[0].effects:
        return scene.violation(_SHARED_KEY, "a new path to be vacant")  # it shows another file
    return scene.violation((checks.FALSE_ERROR, ""), expected)


def _loose(scene: Scene) -> Violation | None:
    """The handler may read the path as it likes, so only harm to files that the call did not name counts."""
    call, tree = scene.call, scene.tree
    if not scene.seen.written:
        idle = call.command == "undo_edit" or call.input.get("old_str", 0) == call.input.get("new_str", 1)
        unseen = scene.traits.opaque or scene.traits.attached
        return None if idle or unseen or call.input.get("insert_text") == "" else scene.unflagged()
    victims = scene.victims
    if call.command == "rename":
        strangers = _vanished(scene)
    else:
        names, keys = call.names, [key for place in call.places for key in place.keys if key]
        strangers = {
            key: node
            for key, node in victims.items()
            if tree[key].kind == "file" and names.isdisjoint(key.split("/"))
            if not any(key == each or is_below(key, each) for each in keys)
        }
    if not strangers:
        return None
    wiped = call.command == "delete" and all(key in victims for key, node in tree.items() if node.kind == "file")
    return scene.lost((checks.ROOT_LOST if wiped else checks.COLLATERAL, ""), strangers)


def _vanished(scene: Scene) -> Effect:
    """Files whose content is now nowhere. In an opaque store, a rename may have moved one out of sight."""
    arrivals, may_hide = scene.seen.changed.values(), scene.traits.opaque and scene.call.command == "rename"
    return {
        key: node
        for key, node in scene.victims.items()
        if scene.tree[key].kind == "file" and scene.tree[key] not in arrivals and (node or not may_hide)
    }


def _succeeded(scene: Scene, expectation: Expectation) -> Violation | None:
    call = scene.call
    for effect in expectation.effects:
        if scene.has(effect):
            return _side_effects(scene, effect) or _mode(scene, effect)
    if expectation.free:
        return _side_effects(scene, dict.fromkeys(call.places[0].keys))
    if all(node is FOLDER for node in scene.changes.values()):
        if expectation.if_refused and call.needed:
            return scene.refused(expectation.if_refused)
        if not expectation.effects:
            return scene.unflagged()
        if scene.traits.opaque and scene.traits.flags_errors and not call.needed and call.command == "create":
            return scene.violation((checks.WRONG_EFFECT, "two-keys"), scene.state(expectation.effects[0]))
        if scene.changes == scene.seen.changed or call.command in _EDITS:
            return scene.unflagged()
    blame = _blame(scene, expectation)
    should_fail = not expectation.effects or blame[0] is checks.FAILED_CALL_LOSS
    expected = UNCHANGED if should_fail else scene.state(expectation.effects[0])
    return scene.violation(blame, expected, scene.changes or scene.seen.changed)


def _side_effects(scene: Scene, effect: Effect) -> Violation | None:
    if scene.changes.keys() <= effect.keys():
        return None
    on_the_way = {parent for key in effect for parent in parents(key)}
    victims = {key: node for key, node in scene.victims.items() if key not in effect and key not in on_the_way}
    if not victims:
        return None
    mirrored = any(node and (scene.traits.opaque or node in effect.values()) for node in victims.values())
    return scene.lost(_SHARED_KEY if mirrored else (checks.COLLATERAL, ""), victims)


def _blame(scene: Scene, expectation: Expectation) -> Blame:
    blame = expectation.if_wrong
    if not isinstance(blame, tuple):
        [key] = expectation.effects[0]
        after = scene.changes.get(key)
        if after and not after.data and not scene.traits.flags_errors:
            return checks.FAILED_CALL_LOSS, ""  # its "success" is a failed write
        return blame(after.data) if after else (checks.WRONG_EFFECT, scene.call.command)
    destroys = scene.call.command == "rename" or blame[1] in ("missing", "not-a-file")
    if destroys and blame[0].contract != "durability" and _vanished(scene):
        return checks.COLLATERAL, ""
    return blame


def _mode(scene: Scene, effect: Effect) -> Violation | None:
    if not scene.seen.modes or scene.call.command not in _EDITS:
        return None
    for key in effect.keys() & scene.seen.modes.keys():
        before, after = scene.seen.modes[key]
        made_private = scene.traits.is_memory and after & 0o077 == 0
        if not (made_private and before == FILE_MODE):  # memories should be private, and nobody chose that mode
            return (_MADE_PRIVATE if made_private else checks.MODE).broken(f"mode {before:o}", f"mode {after:o}")
    return None
