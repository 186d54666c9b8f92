"""What each command may do to a store, under every legitimate reading of the docs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from handlercheck.checks import Check
from handlercheck.files import checks, edits
from handlercheck.files.bad_edits import blame_insert, blame_replace
from handlercheck.files.checks import Blame, advice
from handlercheck.files.history import History
from handlercheck.files.traits import Traits
from handlercheck.files.tree import FOLDER, Effect, Node, Tree, is_below, parents, subtree

Input = Mapping[str, Any]

_IMPOSSIBLE_ADVICE = advice(checks.IMPOSSIBLE)


@dataclass(slots=True)
class Expectation:
    """With no `effects` the call must be refused. With no `if_refused` it may be."""

    effects: Sequence[Effect] = ()
    if_refused: Blame | None = None
    if_wrong: Callable[[bytes], Blame] | Blame = (checks.WRONG_EFFECT, "")
    hints: Sequence[Effect] = ()  # likely wrong effects, for a store that must be told where to look
    free: bool = False  # handlers differ so much that any effect on the named file passes


def _refusal(check: Check, cause: str = "", *hints: Effect) -> Expectation:
    return Expectation(if_wrong=(check, cause), hints=hints)


def _contents(key: str, candidates: list[bytes]) -> list[Effect]:
    return [{key: Node("file", data)} for data in candidates]


class Model:
    def __init__(self, tree: Tree, traits: Traits) -> None:
        self.tree = tree
        self.history = History()
        self.lookalikes: dict[bytes, list[bytes]] = {}
        self._traits = traits
        self._is_memory = traits.is_memory
        self._implicit_folders = traits.opaque  # it may keep flat keys, so a file may have others below it
        self._max_file_bytes = traits.max_file_bytes

    def expect_otherwise(self, input: Input, key: str) -> list[Expectation]:
        """What an edit would do if the file held one of the other contents that it cannot be told from."""
        edit = {"str_replace": self._replace, "insert": self._insert}.get(input["command"])
        others = self.lookalikes.get(self.tree.get(key, FOLDER).data, ())
        return [self._within_limit(edit(key, data, input)) for data in others] if edit else []

    def expect(self, input: Input, key: str, destination: str = "") -> Expectation:
        command = input["command"]
        if command == "create":
            return self._within_limit(self._create(key, input["file_text"]))
        if command == "undo_edit":
            return self._undo(key)
        node = self.tree.get(key)
        if node is None:
            return _refusal(checks.IMPOSSIBLE, "missing", {destination or key: Node("file")})
        if command == "delete":
            return self._delete(key)
        if command == "rename":
            return self._rename(key, destination)
        if node.kind != "file":
            return _refusal(checks.IMPOSSIBLE, "not-a-file")
        edit = self._replace if command == "str_replace" else self._insert
        return self._within_limit(edit(key, node.data, input))

    def _undo(self, key: str) -> Expectation:
        wrong = (checks.WRONG_EFFECT, "undo_edit")
        if (earlier := self.history.before_last_edit.get(key)) is not None:
            return Expectation(_contents(key, [earlier]), (checks.REFUSED, "undo_edit"), wrong)
        return Expectation(if_wrong=wrong, free=key in self.history.touched)

    def _within_limit(self, expectation: Expectation) -> Expectation:
        if self._max_file_bytes is None or not expectation.effects:
            return expectation
        sizes = [len(node.data) for effect in expectation.effects for node in effect.values() if node]
        if min(sizes, default=0) > self._max_file_bytes:
            return _refusal(checks.TOO_LARGE, "", *expectation.effects)
        if max(sizes, default=0) > self._max_file_bytes:
            expectation.if_refused = None
        return expectation

    def _blocked(self, key: str) -> bool:
        return not self._implicit_folders and any(self.tree.get(each, FOLDER) is not FOLDER for each in parents(key))

    def _has_parent(self, key: str) -> bool:
        return self.tree.get(key.rpartition("/")[0]) is FOLDER

    def _create(self, key: str, text: str) -> Expectation:
        node = self.tree.get(key)
        if node is FOLDER and self._implicit_folders and key:
            return Expectation([{}])
        if node is FOLDER or self._blocked(key):
            return _refusal(checks.IMPOSSIBLE, "not-a-file")
        texts = edits.encodings(text)
        needed = (
            node is None and self._has_parent(key) and len(texts) == 1 and edits.is_plain(texts[0].replace(b"\t", b""))
        )
        return Expectation(
            _contents(key, texts), (checks.REFUSED, "create") if needed else None, (checks.WRONG_EFFECT, "create")
        )

    def _replace(self, key: str, data: bytes, input: Input) -> Expectation:
        old, new = input["old_str"].encode(errors="surrogatepass"), input.get("new_str")
        if not old:
            return _refusal(checks.OVERLAPPING) if data else Expectation(_contents(key, edits.encodings(new or "")))
        exact = old in data
        if not exact and b"\r\n" in data:
            old = edits.with_crlf(old)  # the model cannot see line ends, so a handler may supply them
        first = data.find(old)
        if first < 0:
            return _refusal(checks.INEXACT)
        if data.find(old, first + 1) >= 0:
            return _refusal(checks.AMBIGUOUS if data.count(old) > 1 else checks.OVERLAPPING)
        results = edits.after_replace(data, old, new or "")
        if_refused: Blame | None = None
        if exact and old.strip() and results[0] != data and edits.is_plain(data) and edits.is_plain(results[0]):
            if new is not None:
                works = new and "str_replace" not in self._traits.broken
                if_refused = (checks.MATCH_MISSED, "") if works else (checks.REFUSED, "str_replace")
            elif self._is_memory and "new_str" not in input:
                if_refused = (checks.NEW_STR_NEEDED, "")

        def blame(after: bytes) -> Blame:
            found = blame_replace(data, old, after, results[0])
            return (checks.WRONG_EFFECT, "no-new-str") if new is None and found[0] is checks.NOT_LITERAL else found

        return Expectation(_contents(key, results), if_refused, blame)

    def _insert(self, key: str, data: bytes, input: Input) -> Expectation:
        line, text = input["insert_line"], input["insert_text"]
        count = len(edits.lines_of(data))
        # After a final newline some handlers see one more, empty line.
        last = count + (not data or data.endswith(b"\n"))
        if line < 0 or (line > last and not edits.has_other_breaks(data)):
            return _refusal(checks.IMPOSSIBLE if line < 0 or self._is_memory else _IMPOSSIBLE_ADVICE, "insert-line")
        results = edits.after_insert(data, line, text)
        needed = line <= count and text and edits.is_plain(data) and edits.is_plain(results[0])
        return Expectation(
            _contents(key, results),
            (checks.REFUSED, "insert") if needed else None,
            lambda after: blame_insert(data, line, text, after, results[0]),
        )

    def _delete(self, key: str) -> Expectation:
        if not key:
            return _refusal(checks.ROOT_LOST)
        doomed = subtree(self.tree, key)
        ordinary = all(self.tree[each].kind in ("file", "folder") for each in doomed)
        return Expectation(
            [dict.fromkeys(doomed)], (checks.REFUSED, "delete") if ordinary else None, (checks.WRONG_EFFECT, "delete")
        )

    def _rename(self, key: str, destination: str) -> Expectation:
        if not key:
            return _refusal(checks.ROOT_LOST)
        if key == destination:
            return Expectation([{}], None, (checks.FAILED_CALL_LOSS, ""))
        moving = subtree(self.tree, key)
        arrived = {destination + each[len(key) :]: self.tree[each] for each in moving if self.tree[each] is not FOLDER}
        moved = {**dict.fromkeys(moving), **{each.lstrip("/"): node for each, node in arrived.items()}}
        if self.tree.get(destination) is FOLDER:
            inside = f"{destination}/{key.rpartition('/')[2]}".lstrip("/")
            hints = (moved, {inside + each[len(key) :]: self.tree[each] for each in moving})
            return _refusal(_IMPOSSIBLE_ADVICE, "onto-folder", *hints)
        if destination in self.tree:
            return _refusal(checks.OVERWRITTEN, "", moved)
        if self._blocked(destination) or (is_below(destination, key) and not self._implicit_folders):
            return _refusal(checks.IMPOSSIBLE, "not-a-folder")
        if is_below(destination, key):
            moved = {
                each: node for each, node in moved.items() if node or (each != key and self.tree[each] is not FOLDER)
            }
            return Expectation([moved], None, (checks.COLLATERAL, ""))
        needed = self._has_parent(destination) and all(self.tree[each].kind in ("file", "folder") for each in moving)
        return Expectation([moved], (checks.REFUSED, "rename") if needed else None, (checks.WRONG_EFFECT, "rename"))
