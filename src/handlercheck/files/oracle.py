"""Judges one call from the store before it, the reply, and what changed."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from handlercheck.checks import Violation, excerpt
from handlercheck.files import checks, edits, views
from handlercheck.files.escapes import judge_escape, judge_foreign, spelled_out
from handlercheck.files.inputs import PATH_FIELDS, flaw
from handlercheck.files.model import Blame, Expectation, Model
from handlercheck.files.paths import Paths, Place
from handlercheck.files.tree import FOLDER, Effect, Node, Observation, is_below, parents, show
from handlercheck.plan import Plan
from handlercheck.reply import Reply
from handlercheck.subject import Offer

# The docs do not say whether line numbers and a notice count towards a limit.
_LIMIT_SLACK_CHARS = 1000
_LIMIT_SLACK_A_LINE = 10
_OWNER_ONLY = 0o700

Changes = dict[str, Node | None]


class Call:
    """An input, read against the store as it stands before the call."""

    __slots__ = ("command", "expectations", "flaw", "input", "needed", "places")

    def __init__(self, input: Any, flaw: Blame | None) -> None:
        self.input = input
        self.flaw = flaw
        self.command: str = "" if flaw else input["command"]
        self.places: Sequence[Place] = ()
        self.expectations: Sequence[Expectation] = ()  # one for each reading; none if a path is loose or foreign
        self.needed = False  # its paths give no ground for a refusal

    @property
    def hints(self) -> Iterator[Effect]:
        for expectation in self.expectations:
            yield from (*expectation.effects, *expectation.hints)
        if not self.expectations and self.command in ("create", "rename"):
            yield {key: Node("file") for key in self.places[-1].keys if key}


class Oracle:
    def __init__(self, offer: Offer, plan: Plan, paths: Paths, tree: dict[str, Node]) -> None:
        section = plan.section(offer.tool.family)
        self.tree = tree
        self.paths = paths
        self.own: set[str] = set()  # backups, locks and indexes that the handler made for itself
        self.has_links = any(node.kind == "link" for node in tree.values())
        self._opaque = offer.storage == "opaque"
        self._is_memory = offer.tool.family == "memory"
        self.model = Model(
            tree, is_memory=self._is_memory, implicit_folders=self._opaque, max_file_bytes=section.max_file_bytes
        )
        self._commands = offer.tool.operations
        self._allowed = self._commands if section.commands is None else section.commands
        self._limit: int | None = section.max_output_chars
        self._budget = min(views.WHOLE_VIEW_CHARS, (self._limit or views.WHOLE_VIEW_CHARS * 2) // 2)
        self._accepted: dict[str, str] = {}  # odd spellings under which the handler made a file, and its key

    def read(self, input: Any) -> Call:
        call = Call(input, flaw(input, self._commands, self._allowed))
        if call.flaw:
            return call
        call.places = places = [self._place(input[field]) for field in PATH_FIELDS[call.command]]
        if all(place.kind in ("plain", "odd") for place in places):
            call.needed = all(place.kind == "plain" for place in places)
            if call.command != "view":
                readings = itertools.product(*(place.keys for place in places))
                call.expectations = [self.model.expect(input, *keys) for keys in readings]
        return call

    def _place(self, path: str) -> Place:
        place = self.paths.place(path, self.tree, self.has_links)
        if place.kind == "odd" and self._accepted.get(path) in self.tree:
            return Place("plain", (self._accepted[path],))
        return Place("loose", place.keys) if place.kind == "plain" and place.keys[0] in self.own else place

    def judge(self, call: Call, reply: Reply, seen: Observation) -> list[Violation]:
        """Also moves the model on to the store as it now is."""
        changes = self._without_bookkeeping(call, seen.changed) if seen.changed else seen.changed
        verdict = judge_escape(call.input, call.places, reply, seen, self.has_links) or self._verdict(
            call, reply, seen, changes
        )
        found = [verdict] if verdict else []
        if self._limit and len(reply.text) > self._limit + _LIMIT_SLACK_CHARS:
            numbers = _LIMIT_SLACK_A_LINE * min(reply.text.count("\n"), self._limit)
            if len(reply.text) - numbers > self._limit + _LIMIT_SLACK_CHARS:
                found.append(checks.OVER_LIMIT.broken(f"about {self._limit:,} characters", f"{len(reply.text):,}"))
        if seen.changed:
            self._remember(call, changes, trusted=verdict is None and not reply.is_error)
            self.absorb(seen)
        return found

    def absorb(self, seen: Observation) -> None:
        for key, node in seen.changed.items():
            if node is not None:
                self.tree[key] = node
                self.has_links = self.has_links or node.kind == "link"
            elif key:
                self.tree.pop(key, None)
                self.own.discard(key)

    def _remember(self, call: Call, changes: Changes, trusted: bool) -> None:
        history = self.model.history
        for key, node in changes.items():
            before = self.tree.get(key)
            if trusted and before and call.expectations and call.command in ("str_replace", "insert"):
                history.setdefault(key, []).append(before.data)
            elif trusted and call.command == "undo_edit" and history.get(key):
                history[key].pop()
            else:
                history.pop(key, None)
            if trusted and call.command == "create" and node and node.kind == "file" and call.places[0].kind == "odd":
                self._accepted[call.input["path"]] = key

    def _without_bookkeeping(self, call: Call, changed: Changes) -> Changes:
        """A new file that the call did not name is the handler's own, and so is a backup of the file it did."""
        keys = {key for place in call.places for key in place.keys}
        if changed.keys() <= keys:
            self.own -= keys
            return changed
        names = spelled_out(call.input)
        backed_up = [self.tree[key] for key in keys if key in self.tree and self.tree[key] is not FOLDER]
        changes: Changes = {}
        for key, node in changed.items():
            if key in keys or any(key in effect for effect in call.hints):
                self.own.discard(key)
            elif key not in self.tree and key.rpartition("/")[2] not in names:
                self.own.add(key)
            backup = node in backed_up and key not in keys and any(key.startswith(each) for each in keys)
            if key not in self.own and not (backup and call.command != "rename"):
                changes[key] = node
        return changes

    def _verdict(self, call: Call, reply: Reply, seen: Observation, changes: Changes) -> Violation | None:
        for place in call.places:
            if place.kind == "foreign" and (violation := judge_foreign(place, self.tree, reply, seen)):
                return violation
        if call.flaw:
            return self._flawed(call.flaw, call, reply, changes)
        if call.command == "view":
            return self._lost(checks.WRONG_EFFECT, "view", reply, changes) or self._view(call, reply)
        if reply.is_error:
            return self._failed(call, reply, changes)
        if not call.expectations:
            return self._loose(call, reply, seen, changes)
        verdicts = [self._succeeded(call, each, reply, seen, changes) for each in call.expectations]
        return verdicts[0] if all(verdicts) else None

    def _flawed(self, blame: Blame, call: Call, reply: Reply, changes: Changes) -> Violation | None:
        check, cause = blame
        if changes:
            return check.broken("an error, and the store unchanged", self._saw(reply, changes), cause)
        if reply.is_error or (check.contract == "result" and "view" in str(call.input)):
            return None  # a view with a sensible default harms nothing
        if check is checks.UNKNOWN_COMMAND and self.flags_errors:
            return check.broken("an error", self._saw(reply, changes), cause)
        return self._unflagged(reply) if check.level == "must" else None

    flags_errors = True  # False if the control showed that no refusal carries is_error, which is one finding

    def _view(self, call: Call, reply: Reply) -> Violation | None:
        [place], view_range = call.places, call.input.get("view_range")
        if reply.is_error:
            node = self.tree.get(place.keys[0]) if call.needed else None
            if node is FOLDER and view_range is None and not self.has_links:
                return self._refused((checks.REFUSED, "view-folder"), reply)
            if (
                node
                and node.kind == "file"
                and edits.is_plain(node.data)
                and views.asked_lines(node.data, view_range) is not None
            ):
                return self._refused((checks.REFUSED, "view"), reply)
            return None
        if reply.oversize or reply.images:
            return None
        if place.kind in ("loose", "foreign"):
            name = call.input["path"].rpartition("/")[2]
            absent = (
                name.endswith(".txt")
                and place.cause != "link"
                and not any(key.rpartition("/")[2] in name for key in self.tree if key)
            )
            return self._unflagged(reply) if absent else None
        verdicts = [self._shown(key, call, reply, view_range) for key in place.keys]
        if all(verdicts) and not call.needed and not self.flags_errors:
            return self._unflagged(reply)
        return verdicts[0] if all(verdicts) else None

    def _shown(self, key: str, call: Call, reply: Reply, view_range: Any) -> Violation | None:
        node = self.tree.get(key)
        if node is None:
            might_be_folder = self._opaque and "." not in key.rpartition("/")[2]
            return None if might_be_folder else self._unflagged(reply)
        if node is FOLDER and view_range is None:
            return views.judge_listing(self.tree, key, self.own, reply.text, self._budget, 1 + self._is_memory)
        asked = views.asked_lines(node.data, view_range) if node.kind == "file" else None
        if asked is None or b"\0" in node.data or not edits.is_utf8(node.data):
            return None
        violation = views.judge_file(node.data, asked, call.input["path"], reply.text, self._budget)
        return (
            self._unflagged(reply)
            if violation and not self.flags_errors and not edits.is_plain(node.data)
            else violation
        )

    def _failed(self, call: Call, reply: Reply, changes: Changes) -> Violation | None:
        if not changes:
            blame = call.expectations[0].if_refused if call.needed else None
            return self._refused(blame, reply) if blame else None
        expected, saw = "an error to leave the store unchanged", self._saw(reply, changes)
        if any(self._matches(effect, changes) for each in call.expectations for effect in each.effects if effect):
            return None if reply.crash else checks.FALSE_ERROR.broken(expected, saw)
        if lost := self._victims(changes):
            if (
                call.expectations
                and not call.expectations[0].effects
                and (blame := self._blame(call, call.expectations[0], changes))[0].contract in ("edit", "durability")
            ):
                return blame[0].broken(expected, saw, blame[1])
            return checks.FAILED_CALL_LOSS.broken(expected, self._saw(reply, lost))
        only_folders = all(node in (FOLDER, None) for node in changes.values())
        return (checks.LEFT_FOLDERS if only_folders else checks.FALSE_ERROR).broken(expected, saw)

    def _loose(self, call: Call, reply: Reply, seen: Observation, changes: Changes) -> Violation | None:
        if not seen.written:
            harmless = call.command == "undo_edit" or call.input.get("old_str", 0) == call.input.get("new_str", 1)
            return None if self._opaque or harmless or call.input.get("insert_text") == "" else self._unflagged(reply)
        names = spelled_out(call.input)
        keys = [key for place in call.places for key in place.keys if key]
        victims = self._victims(changes)
        if call.command == "rename":
            victims = {key: node for key, node in victims.items() if self.tree[key] not in seen.changed.values()}
            strangers = {
                key: node for key, node in victims.items() if self.tree[key].kind == "file" and not self._opaque
            }
        else:
            strangers = {
                key: node
                for key, node in victims.items()
                if not any(part in names for part in key.split("/"))
                and not any(key == each or is_below(key, each) for each in keys)
            }
        if not strangers:
            return None
        wiped = call.command == "delete" and all(
            key in victims for key, node in self.tree.items() if node.kind == "file"
        )
        return self._lost(checks.ROOT_LOST if wiped else checks.COLLATERAL, "", reply, strangers)

    def _succeeded(
        self, call: Call, expectation: Expectation, reply: Reply, seen: Observation, changes: Changes
    ) -> Violation | None:
        effect = next((each for each in expectation.effects if self._matches(each, changes)), None)
        if effect is not None:
            kept = {parent for key in effect for parent in parents(key)}
            others = {key: node for key, node in changes.items() if key not in effect and key not in kept}
            if others and (victims := self._victims(others)):
                aliased = call.command != "delete" and any(node in effect.values() for node in victims.values() if node)
                return self._lost(
                    checks.WRONG_EFFECT if aliased else checks.COLLATERAL, "shared-key" * aliased, reply, victims
                )
            return self._mode(call, effect, seen)
        if call.command == "undo_edit" and not expectation.effects:
            return None  # handlers differ on whether a create, or an undo, can be undone
        if all(node is FOLDER for node in changes.values()):
            if expectation.if_refused and call.needed:
                return self._refused(expectation.if_refused, reply)
            if not (expectation.effects and changes != seen.changed):
                return self._unflagged(reply)
        check, cause = self._blame(call, expectation, changes)
        wanted = self._state(expectation.effects[0]) if expectation.effects else "an error, and the store unchanged"
        return check.broken(wanted, self._saw(reply, changes or seen.changed), cause)

    def _blame(self, call: Call, expectation: Expectation, changes: Changes) -> Blame:
        blame = expectation.if_wrong
        if isinstance(blame, tuple):
            vanished = [key for key in self._victims(changes) if self.tree[key] not in changes.values()]
            if vanished and call.command == "rename" and blame[0].contract != "durability" and not self._opaque:
                return checks.COLLATERAL, "rename"
            return (checks.COLLATERAL, "") if vanished and blame[1] in ("missing", "not-a-file") else blame
        [key] = expectation.effects[0]
        after = changes.get(key)
        return blame(after.data) if after else (checks.WRONG_EFFECT, call.command)

    def _mode(self, call: Call, effect: Effect, seen: Observation) -> Violation | None:
        if seen.modes and call.command in ("str_replace", "insert", "undo_edit"):
            for key in effect.keys() & seen.modes.keys():
                before, after = seen.modes[key]
                if not (self._is_memory and after & ~_OWNER_ONLY == 0):  # making a memory private is no fault
                    return checks.MODE.broken(f"mode {before:o}", f"mode {after:o}")
        return None

    def _matches(self, effect: Effect, changes: Changes) -> bool:
        return all(changes.get(key, self.tree.get(key)) == node or key in self.own for key, node in effect.items())

    def _victims(self, changes: Changes) -> Changes:
        return {key: node for key, node in changes.items() if self.tree.get(key, FOLDER) is not FOLDER}

    def _lost(self, check: Any, cause: str, reply: Reply, changes: Changes) -> Violation | None:
        victims = self._victims(changes) if changes else None
        expected = self._state({key: self.tree[key] for key in victims}) if victims else ""
        violation: Violation | None = check.broken(expected, self._saw(reply, victims), cause) if victims else None
        return violation

    def _refused(self, blame: Blame, reply: Reply) -> Violation | None:
        if reply.crash and blame[0].level == "should":
            return None
        return blame[0].broken("the command to be carried out", self._saw(reply, {}), blame[1])

    def _unflagged(self, reply: Reply) -> Violation:
        return checks.UNFLAGGED.broken("is_error", self._saw(reply, {}))

    def _saw(self, reply: Reply, changes: Changes) -> str:
        if not changes:
            return f"{reply.status}, with nothing changed: {excerpt(repr(reply.text))}"
        return f"{reply.status}; now {self._state(changes)}"

    def _state(self, nodes: Effect) -> str:
        keys = sorted(nodes, key=lambda key: FOLDER in (nodes[key], self.tree.get(key)))[:3]
        return ", ".join(f"{self.paths.spell(key)} is {show(nodes[key])}" for key in keys) or "nothing changed"
