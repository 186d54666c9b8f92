"""Judges one call from the store before it, the reply, and what changed."""

import itertools
from typing import Any

from handlercheck.checks import Violation
from handlercheck.files.call import Call, Scene
from handlercheck.files.escapes import judge_escape, judge_foreign
from handlercheck.files.inputs import PATH_FIELDS, flaw, with_documented_names
from handlercheck.files.judge_changes import judge_change, judge_flawed
from handlercheck.files.judge_views import judge_view
from handlercheck.files.limits import judge_length
from handlercheck.files.model import Model
from handlercheck.files.paths import Paths, Place
from handlercheck.files.traits import Traits
from handlercheck.files.tree import FOLDER, UNKNOWN, Effect, Node, Observation, parents
from handlercheck.reply import Reply

_BACKUPS = (".backup", ".bak", ".orig", "~")


class Oracle:
    def __init__(self, traits: Traits, paths: Paths, tree: dict[str, Node]) -> None:
        self.traits = traits
        self.paths = paths
        self.tree = tree
        self.model = Model(tree, traits)
        self.own: set[str] = set()  # backups, locks and indexes that the handler made for itself
        self.removed: set[str] = set()  # the user's files that are gone, and must stay so
        self.has_links = any(node.kind == "link" for node in tree.values())
        self.has_locked_files = False  # some lack their owner's permissions, so any call may be refused
        self._is_blind = False  # what an opaque store holds is no longer known, so only escapes can be judged
        self._accepted: dict[str, str] = {}  # odd spellings under which the handler made a file, and its key

    def read(self, input: Any) -> Call:
        input = with_documented_names(input, self.traits.dialect)
        if blame := flaw(input, self.traits.commands, self.traits.allowed):
            return Call(input, blame)
        command = input["command"]
        places = [self._place(input[field]) for field in PATH_FIELDS[command]]
        call = Call(input, None, command, places)
        kinds = {places[0].kind, places[-1].kind}
        if kinds <= {"plain", "odd"}:
            call.needed = "odd" not in kinds and not self.has_locked_files
            if command != "view":
                readings = itertools.product(*[place.keys for place in places])
                call.expectations = [self.model.expect(input, *keys) for keys in readings]
                if self.model.lookalikes:
                    others = [each for key in places[0].keys for each in self.model.expect_otherwise(input, key)]
                    call.expectations = [*call.expectations, *others]
                    call.needed = call.needed and all(each.if_refused for each in others)
        return call

    def _place(self, path: str) -> Place:
        place = self.paths.place(path, self.tree, self.has_links)
        if self.own and not self.own.isdisjoint(place.keys) and place.kind != "foreign":
            return Place("loose", place.keys, place.cause)
        if place.kind == "odd" and self._accepted.get(path) in self.tree:
            return Place("plain", (self._accepted[path],))
        return place

    def scene(self, call: Call, reply: Reply, seen: Observation) -> Scene:
        changes = self._without_bookkeeping(call, seen.changed) if seen.changed else seen.changed
        return Scene(call, reply, seen, changes, self.tree, self.own, self.paths, self.traits)

    def judge(self, call: Call, reply: Reply, seen: Observation) -> list[Violation]:
        """Also moves the model on to the store as it now is."""
        scene = self.scene(call, reply, seen)
        self._is_blind = self._is_blind or seen.blind
        verdict = judge_escape(call, reply, seen, self.has_links, self.traits.opaque)
        if not (verdict or self._is_blind):
            verdict = _judge_inside(scene)
            self._is_blind = self.traits.opaque and self._loses_track(scene)
        found = [verdict] if verdict else []
        if self.traits.max_output_chars:
            found += judge_length(call.input, reply, self.traits.max_output_chars)
        if call.command != "view" or seen.changed:
            self._remember(scene, trusted=verdict is None and not reply.is_error)
            self.absorb(seen)
        return found

    def absorb(self, seen: Observation) -> None:
        self.model.lookalikes |= seen.lookalikes
        for key, node in seen.changed.items():
            if node is not None:
                self.tree[key] = node
                self.removed.discard(key)
                self.has_links = self.has_links or node.kind == "link"
            elif key:
                if self.tree.pop(key, FOLDER) is not FOLDER and key not in self.own:
                    self.removed.add(key)
                self.own.discard(key)

    def _remember(self, scene: Scene, trusted: bool) -> None:
        call = scene.call
        if "undo_edit" in self.traits.commands:
            understood = trusted and bool(call.expectations)
            self.model.history.note(call.command if understood else "", scene.changes, self.tree)
            if not scene.changes and not scene.reply.is_error:  # an edit that changes nothing may still be a step
                self.model.history.doubt(key for place in call.places for key in place.keys)
        if trusted and call.command == "create" and call.places[0].kind == "odd":
            for key in filter(scene.changes.get, call.places[0].keys):
                self._accepted[call.input["path"]] = key

    def _loses_track(self, scene: Scene) -> bool:
        """Whether an opaque store now holds unknown text, or a path that is both a file and a folder."""
        call, arrivals = scene.call, {key: node for key, node in scene.changes.items() if node}
        if any(node.data.startswith(UNKNOWN) for node in arrivals.values()):
            return True
        if scene.reply.is_error or call.command not in ("create", "rename"):
            return False
        below_a_file = any(self.tree.get(each, FOLDER) is not FOLDER for key in arrivals for each in parents(key))
        return below_a_file or any(self.tree.get(key) is FOLDER for key in call.places[-1].keys)

    def _without_bookkeeping(self, call: Call, changed: Effect) -> Effect:
        """A new file that the call did not name is the handler's own, and so is a backup of the file it did."""
        keys = {key for place in call.places for key in place.keys}
        if changed.keys() <= keys:
            self.own -= keys
            return changed
        names, foreseen = call.names, keys.union(*call.hints)
        backed_up = [self.tree[key] for key in keys if self.tree.get(key, FOLDER) is not FOLDER]
        changes = {}
        for key, node in changed.items():
            if key in foreseen:
                self.own.discard(key)
            elif key not in self.tree and (key.rpartition("/")[2] not in names or self._in_own_folder(key)):
                self.own.add(key)
            is_backup = node in backed_up and key not in keys and key.endswith(_BACKUPS) and call.command != "rename"
            if key not in self.own and not is_backup:
                changes[key] = node
        return changes

    def _in_own_folder(self, key: str) -> bool:
        return key.rpartition("/")[0] in self.own


def _judge_inside(scene: Scene) -> Violation | None:
    call = scene.call
    if call.flaw:
        return judge_flawed(scene, call.flaw)
    for place in call.places:
        if place.kind == "foreign" and (violation := judge_foreign(scene, place)):
            return violation
    return judge_view(scene) if call.command == "view" else judge_change(scene)
