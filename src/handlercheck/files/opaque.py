"""A store that can be seen only through the tool.

A view's format is the handler's own, so it is never parsed. To learn whether a file holds some bytes, the store makes
a twin with those bytes and compares the two views.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from handlercheck.files.paths import Paths
from handlercheck.files.tree import FOLDER, Effect, Node, Observation, is_below, parents
from handlercheck.files.views import WHOLE_VIEW_CHARS, words_in_order
from handlercheck.reply import Json, Reply

_ABSENT = "absent4probe.txt"
_STAMP = re.compile(r"\d")


class OpaqueStore:
    def __init__(self, paths: Paths, send: Callable[[Sequence[Json]], list[Reply]], can_delete: bool) -> None:
        self.tree: dict[str, Node] = {"": FOLDER}
        self._paths = paths
        self._send = send
        self._can_delete = can_delete
        self._views: dict[str, str | None] = {}
        self._twins = 0
        self._missing: str | None = None
        self._stable: bool | None = None

    def seed(self, key: str, node: Node) -> bool:
        self._send([{"command": "create", "path": self._paths.spell(key), "file_text": node.data.decode()}])
        [view] = self._look([key])
        if view is None:
            return False
        self._views[key] = view
        self.tree |= dict.fromkeys(parents(key), FOLDER) | {key: node}
        return True

    def observe(self, hints: Iterable[Effect]) -> Observation:
        """Look at every known file, and at each that one of the `hints` would make."""
        candidates: dict[str, list[Node]] = {key: [] for key, node in self.tree.items() if node is not FOLDER}
        for effect in hints:
            for key, node in effect.items():
                if node is not None and node is not FOLDER and self.tree.get(key) is not FOLDER:
                    candidates.setdefault(key, []).append(node)
        seen = Observation()
        for key, view in zip(candidates, self._look(list(candidates)), strict=True):
            before = self.tree.get(key)
            if view is None:
                node = None
            elif view == self._views.get(key) and before and all(_is_short(each) for each in candidates[key]):
                node = before
            else:
                node = self._identify(key, view, [*candidates[key], *filter(None, [before])])
            self._views[key] = view
            if node != before:
                seen.changed[key] = node
        self._imply_folders(seen.changed)
        seen.written = bool(seen.changed)
        return seen

    def _imply_folders(self, changed: dict[str, Node | None]) -> None:
        files = [key for key, node in {**self.tree, **changed}.items() if node and node is not FOLDER]
        for folder in {parent for key in changed for parent in parents(key)}.difference(files):
            node = FOLDER if any(is_below(key, folder) for key in files) else None
            if node != self.tree.get(folder):
                changed[folder] = node

    def _identify(self, key: str, view: str, candidates: list[Node]) -> Node:
        for node in candidates:
            text = node.data.decode(errors="replace")
            if not _is_short(node):
                return node
            if words_in_order(text, view) is None and self._same(view, self._twin_view(key, text)):
                return node
        return Node("file", f"(shown as) {view}".encode(errors="replace"))

    def _same(self, view: str, twin: str | None) -> bool:
        if twin is None or view == twin:
            return True
        # Sizes, times and revision numbers may differ between a file and its twin.
        return _STAMP.sub("", view) == _STAMP.sub("", twin) or not self._views_are_stable()

    def _views_are_stable(self) -> bool:
        if self._stable is None:
            first, second = (self._twin_view("a.txt", "twin\n") or "" for _ in range(2))
            self._stable = _STAMP.sub("", first) == _STAMP.sub("", second)
        return self._stable

    def _twin_view(self, key: str, text: str) -> str | None:
        self._twins += 1
        twin = f"twin{self._twins}probe{posixpath.splitext(key)[1] or '.txt'}"
        path = self._paths.spell(twin)
        self._send([{"command": "create", "path": path, "file_text": text}])
        [view] = self._look([twin])
        if self._can_delete:
            self._send([{"command": "delete", "path": path}])
        return view

    def _look(self, keys: list[str]) -> list[str | None]:
        """Each view without the file's own name, or None where nothing is there."""
        asked = keys if self._missing is not None else [*keys, _ABSENT]
        replies = self._send([{"command": "view", "path": self._paths.spell(key)} for key in asked])
        views = [self._nameless(key, reply.text) for key, reply in zip(asked, replies, strict=True)]
        if self._missing is None:
            self._missing = views.pop()  # some handlers report a missing file without is_error
        return [
            None if reply.is_error or view == self._missing else view
            for view, reply in zip(views, replies, strict=False)
        ]

    def _nameless(self, key: str, text: str) -> str:
        for name in (self._paths.spell(key), key, posixpath.basename(key)):
            if len(name) > len("a.b"):
                text = text.replace(name, "")
        return text


def _is_short(node: Node) -> bool:
    """A longer file's view may be cut, so it can only be taken on trust."""
    return len(node.data) <= WHOLE_VIEW_CHARS
