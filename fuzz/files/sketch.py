"""A quick guess at what a store holds, so that the next call can lean on it."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from handlercheck.files.tree import is_below, is_outside, parents

from ..script import Step
from .paths import ROOT

_WRITING = frozenset({"create", "str_replace", "insert", "delete", "rename"})
_PLAIN = re.compile(re.escape(ROOT) + r"((?:/\.?[^/.%{\s\0\uff0e\u2025][^/%{\\\n\0]*)+)")


class Sketch:
    """It assumes a handler that refuses what it may. Where that is wrong, later calls are only less apt."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.texts: dict[str, str] = {}
        self.files: list[str] = []
        self.folders: list[str] = []
        self.links: list[str] = []
        self.pipes: list[str] = []
        self.neighbours: list[str] = []  # the paths of folders of decoys
        self.gone: list[str] = []
        self.latest = ""
        for key, entry in given.items():
            if is_outside(key):
                self.neighbours.append(f"{ROOT}/{key.rpartition('/')[0]}")
            elif isinstance(entry, str):
                self._add(key, entry)
            elif kind := next((kind for kind in ("link", "fifo", "folder") if entry.get(kind)), None):
                self._add_parents(key)
                {"link": self.links, "fifo": self.pipes, "folder": self.folders}[kind].append(key)
            else:
                self._add(key, entry.get("text", "") + bytes.fromhex(entry.get("hex", "")).decode(errors="replace"))

    def holds(self, key: str) -> bool:
        return key in self.texts or key in self.folders or key in self.links or key in self.pipes

    def has_room_for(self, key: str) -> bool:
        return not self.holds(key) and all(each in self.folders or not self.holds(each) for each in parents(key))

    def folders_holding(self, name: str) -> list[str]:
        return [folder for folder in self.folders if f"{folder}/{name}" in self.texts]

    def follow(self, step: Step) -> None:
        command, call = step.tags[0], step.row["input"]
        if command not in _WRITING or not (key := _key_of(call["old_path" if command == "rename" else "path"])):
            return
        text = self.texts.get(key)
        if command == "create":
            if self.has_room_for(key):
                self._add(key, call["file_text"])
        elif command == "delete":
            self._take(key)
        elif command == "rename":
            target = _key_of(call["new_path"])
            if target and self.holds(key) and self.has_room_for(target) and not is_below(target, key):
                for each, moved in self._take(key).items():
                    self._add(target + each[len(key) :], moved)
        elif text is not None:
            self.latest = key
            if command == "str_replace" and text.count(call["old_str"]) == 1:
                self.texts[key] = text.replace(call["old_str"], call.get("new_str") or "")
            elif command == "insert" and 0 <= call["insert_line"] <= text.count("\n"):
                *above, below = text.split("\n", call["insert_line"])
                self.texts[key] = "\n".join([*above, call["insert_text"].removesuffix("\n"), below])

    def _add(self, key: str, text: str) -> None:
        self._add_parents(key)
        self.texts[key] = text
        self.files.append(key)
        self.latest = key

    def _add_parents(self, key: str) -> None:
        self.folders += (each for each in parents(key) if each not in self.folders)

    def _take(self, key: str) -> dict[str, str]:
        if key in self.texts:
            self.files.remove(key)
            taken = {key: self.texts.pop(key)}
        elif self.holds(key):
            taken = {each: self.texts.pop(each) for each in self.files if is_below(each, key)}
            for keys in (self.files, self.folders, self.links, self.pipes):
                keys[:] = [each for each in keys if each != key and not is_below(each, key)]
        else:
            return {}
        self.gone = [*self.gone[-3:], next(iter(taken), key)]
        return taken


@functools.lru_cache(4096)
def _key_of(path: str) -> str:
    """Empty unless the path is spelled plainly, so that no way out of the root is ever built upon."""
    plain = _PLAIN.fullmatch(path)
    return plain[1][1:] if plain else ""
