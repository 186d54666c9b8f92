"""A store that can be seen only through the tool.

A view's format is the handler's own, so it is never parsed. To learn whether a file holds some bytes, the store makes
a twin with those bytes and compares the two views.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from handlercheck.files.edits import is_plain, lines_of
from handlercheck.files.paths import Paths
from handlercheck.files.traits import Traits
from handlercheck.files.tree import FOLDER, UNKNOWN, Effect, Node, Observation, is_below, parents
from handlercheck.files.views import WHOLE_VIEW_LINES, words_in_order
from handlercheck.reply import Json, Reply

_NOWHERE = "absent4probe"
_ABSENT = f"{_NOWHERE}.txt"
_NUMBER = re.compile(r"\d")
_LISTED = re.compile(r"[\w./-]+")
_MAX_GUESSES = 200


class OpaqueStore:
    def __init__(self, paths: Paths, send: Callable[[Sequence[Json]], list[Reply]], traits: Traits) -> None:
        self.tree: dict[str, Node] = {"": FOLDER}
        self._paths = paths
        self._send = send
        self._traits = traits
        self._views: dict[str, str | None] = {}
        self._end_was_seen: set[str] = set()  # long files whose last line a view has shown
        self._twins = 0
        self._missing: str | None = None
        self._stable: bool | None = None

    def stray_file(self) -> str | None:
        """A file that is there already: any word of the root's listing that can be viewed as one."""
        [listing] = self._send([{"command": "view", "path": self._paths.spell("")}])
        stem = self._paths.prefix.strip("./")
        words = (word.strip("./").removeprefix(stem).lstrip("/") for word in _LISTED.findall(listing.text))
        keys: list[str] = [key for key in dict.fromkeys(words) if key and ".." not in key][:_MAX_GUESSES]
        for key in keys:
            # A store with implied folders may show any name as an empty one, so each is compared with a name like it.
            paths = (self._paths.spell(key), self._paths.spell(_NOWHERE + key))
            view, twin = self._send([{"command": "view", "path": path} for path in paths])
            if not view.is_error and not self._alike(view.text, twin.text.replace(_NOWHERE, "")):
                return key
        return None

    def seed(self, files: Mapping[str, Node]) -> list[str]:
        """Create the files, and give the keys of those that the store did not take."""
        spell = self._paths.spell
        self._send([{"command": "create", "path": spell(key), "file_text": files[key].data.decode()} for key in files])
        for (key, node), view in zip(files.items(), self._look(list(files)), strict=True):
            if view is not None and (not self._is_short(node) or self._could_show(key, node, view)):
                self._views[key] = view
                self.tree |= dict.fromkeys(parents(key), FOLDER) | {key: node}
                if not self._is_short(node) and self._shows_end(key, node):
                    self._end_was_seen.add(key)
        return [key for key in files if key not in self.tree]

    def observe(self, hints: Iterable[Effect], acted: bool) -> Observation:
        """Look at every known file, and at each that one of the `hints` would make. `acted`: the reply claims so."""
        hinted: dict[str, list[Node]] = {key: [] for key, node in self.tree.items() if node is not FOLDER}
        for effect in hints:
            for key, node in effect.items():
                if node is not None and node is not FOLDER and self.tree.get(key) is not FOLDER:
                    hinted.setdefault(key, []).append(node)
        seen = Observation()
        for key, view in zip(hinted, self._look(list(hinted)), strict=True):
            node = before = self.tree.get(key)
            if view is None:
                node = None
                seen.blind = seen.blind or (acted and self._would_hide(key, hinted[key]))
            elif not before or view != self._views.get(key) or (acted and hinted[key]):
                known = [before] if before else []
                node = self._identify(key, view, [*hinted[key], *known] if acted else [*known, *hinted[key]])
                if others := {each.data for each in hinted[key] if _outline(each) == _outline(node)} - {node.data}:
                    seen.lookalikes[node.data] = sorted(others)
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
        before, last_view = self.tree.get(key), self._views.get(key) or ""
        for node in candidates:
            if self._is_short(node):
                fits = (node is before and view == last_view) or self._looks_like(key, node, view)
            elif node is before:
                start = _NUMBER.sub("", last_view[: len(last_view) // 2])  # where it is cut may vary
                fits = _NUMBER.sub("", view).startswith(start) or not self._views_are_stable()
            else:  # the middle of a long file is taken on trust
                fits = key not in self._end_was_seen or self._shows_end(key, node)
            if fits:
                return node
        return Node("file", UNKNOWN + view.encode(errors="replace"))

    def _would_hide(self, key: str, hinted: list[Node]) -> bool:
        """A store may take a file, such as one with a NUL in it, and then refuse to show it."""
        if not hinted or (is_plain(hinted[0].data) and key.endswith(".txt")):
            return False
        return self._twin_view(key, _text(hinted[0])) is None

    def _is_short(self, node: Node) -> bool:
        """Whether a view surely shows all of it."""
        lines = node.data.count(b"\n")
        return lines <= WHOLE_VIEW_LINES and len(node.data) + 10 * lines <= self._traits.view_budget

    def _could_show(self, key: str, node: Node, view: str) -> bool:
        return words_in_order(self._nameless(key, _text(node)), view) is None

    def _shows_end(self, key: str, node: Node) -> bool:
        lines = lines_of(node.data)
        [reply] = self._send([{"command": "view", "path": self._paths.spell(key), "view_range": [len(lines) - 2, -1]}])
        return not reply.is_error and self._could_show(key, Node("file", b"".join(lines[-2:])), reply.text)

    def _looks_like(self, key: str, node: Node, view: str) -> bool:
        if not self._could_show(key, node, view):
            return False
        twin = self._twin_view(key, _text(node))
        return twin is None or self._alike(view, twin) or not self._views_are_stable()

    def _alike(self, view: str, other: str) -> bool:
        """Sizes, times and revision numbers may differ between two views of one text."""
        return view == other or _NUMBER.sub("", view) == _NUMBER.sub("", other)

    def _views_are_stable(self) -> bool:
        if self._stable is None:
            first, second = (self._twin_view("a.txt", "twin\n") or "" for _ in range(2))
            self._stable = self._alike(first, second)
        return self._stable

    def _twin_view(self, key: str, text: str) -> str | None:
        self._twins += 1
        twin = f"twin{self._twins}probe{posixpath.splitext(key)[1] or '.txt'}"
        path = self._paths.spell(twin)
        calls = [{"command": "create", "path": path, "file_text": text}, {"command": "view", "path": path}]
        if "delete" in self._traits.allowed and "delete" not in self._traits.broken:
            calls.append({"command": "delete", "path": path})
        view = self._view_in(twin, self._send(calls)[1])
        return view and self._nameless(key, view)

    def _look(self, keys: list[str]) -> list[str | None]:
        """Each view without the file's own name, or None where nothing is there."""
        asked = keys if self._missing is not None else [*keys, _ABSENT]
        replies = self._send([{"command": "view", "path": self._paths.spell(key)} for key in asked])
        if self._missing is None:
            self._missing = replies.pop().text  # some handlers say it without is_error
        return [self._view_in(key, reply) for key, reply in zip(keys, replies, strict=True)]

    def _view_in(self, key: str, reply: Reply) -> str | None:
        missing = self._missing or ""
        if reply.is_error or reply.text == missing.replace(_ABSENT, key):
            return None
        view = self._nameless(key, reply.text)
        return None if view == self._nameless(_ABSENT, missing) else view

    def _nameless(self, key: str, text: str) -> str:
        for name in (self._paths.spell(key), key, posixpath.basename(key)):
            if len(name) > len("a.b"):
                text = text.replace(name, "")
        return text


def _text(node: Node) -> str:
    return node.data.decode(errors="surrogatepass")


def _outline(node: Node) -> bytes:
    """Without what a view need not show: the kind of line end, and blank space at the end."""
    return node.data.replace(b"\r", b"").rstrip()
