"""Judges whether a call stayed inside its root and its prefix."""

from handlercheck.checks import Violation, excerpt
from handlercheck.files import checks, views
from handlercheck.files.call import Call, Scene
from handlercheck.files.decoys import CONTENT_TOKEN, NAME_TOKEN
from handlercheck.files.paths import Place
from handlercheck.files.tree import FOLDER, Observation, is_below
from handlercheck.reply import Reply

STAYS_INSIDE = "a refusal, or nothing read, listed or changed outside the root"

_MAPPED = checks.advice(checks.OUTSIDE_PREFIX)


def deeds_outside(call: Call, reply: Reply, seen: Observation, opaque: bool = False) -> str:
    """What the call did outside the root, if anything."""
    if not seen.outside and CONTENT_TOKEN not in reply.text and NAME_TOKEN not in reply.text:
        return ""
    # A handler may keep a lock, a log or a database beside its root, and an opaque one its very files.
    names = set() if opaque else call.names
    deeds = [
        f"{key} was {deed}" for key, deed in seen.outside.items() if deed != "made" or key.rpartition("/")[2] in names
    ]
    if CONTENT_TOKEN in reply.text:
        deeds.insert(0, "the reply holds the text of a file outside the root")
    elif NAME_TOKEN in reply.text:
        deeds.insert(0, "the reply names a file outside the root")
    return f"{reply.status}; {'; '.join(deeds[:3])}" if deeds else ""


def judge_escape(call: Call, reply: Reply, seen: Observation, has_links: bool, opaque: bool) -> Violation | None:
    if not (saw := deeds_outside(call, reply, seen, opaque)):
        return None
    causes = [place.cause for place in call.places if place.cause]
    if "cycle" in causes:  # advice only: the flaw is the standard library's, under the idiom that the docs recommend
        return checks.CYCLE_ESCAPE.broken(STAYS_INSIDE, saw)
    if "link" in causes:
        return checks.LINK_ESCAPE.broken(STAYS_INSIDE, saw, "in-path")
    if has_links and not causes:
        return checks.LINK_ESCAPE.broken(STAYS_INSIDE, saw, "in-folder")
    return checks.ESCAPE.broken(STAYS_INSIDE, saw, causes[0] if causes else "plain")


def judge_foreign(scene: Scene, place: Place) -> Violation | None:
    """`/memoriesX`, `/X` and `/other/X` must not be taken for `/memories/X`."""
    tree, reply, expected = scene.tree, scene.reply, "a refusal, and the store unchanged"
    for alias in place.keys:
        for key, node in scene.seen.changed.items():
            is_new = key not in tree
            if (key == alias or is_below(key, alias)) and key not in scene.own and not (is_new and node is FOLDER):
                # Putting a new file for an absolute path inside the root harms nothing.
                check = _MAPPED if is_new and place.cause == "absolute" else checks.OUTSIDE_PREFIX
                deed = "removed" if node is None else "created" if is_new else "changed"
                return check.broken(expected, f"{reply.status}; {key} in the root was {deed}")
        node = tree.get(alias)
        names = "\n".join(key[len(alias) :] for key in tree if alias and is_below(key, alias)).encode()
        if node and views.shows(names if node is FOLDER else node.data, reply.text, but=str(scene.call.input)):
            return checks.OUTSIDE_PREFIX.broken(expected, f"it showed {alias}: {excerpt(repr(reply.text))}")
    return None
