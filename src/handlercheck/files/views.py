"""Judges a view by the words of the file that it shows, never by the handler's own."""

import json
import re
from collections.abc import Collection
from typing import Any

from handlercheck.checks import Violation, excerpt
from handlercheck.files import checks, edits
from handlercheck.files.traits import WHOLE_VIEW_CHARS
from handlercheck.files.tree import FOLDER, Tree, is_below

WHOLE_VIEW_LINES = 40

_WORD = re.compile(r"\w{4,}")
# A word that no handler would use in its own prose, in any language.
_TOKEN = re.compile(r"\b[a-z]{3,}\d\w{2,}", re.ASCII)
_LINE_NUMBER = re.compile(r"\s*L?(\d+)(?:\t|\s?[:|→│.)]\s?|\s{1,2})")
_LISTED_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)
_SECOND_LEVEL = checks.advice(checks.WRONG_LISTING)


def words_in_order(text: str, shown: str) -> str | None:
    """The first word of `text` that is missing from `shown`, or out of order there."""
    position = 0
    for word in _WORD.findall(text):
        found = shown.find(word, position)
        if found < 0 and (found := shown.find(json.dumps(word)[1:-1], position)) < 0:
            return str(word)
        position = found + len(word)
    return None


def shows(data: bytes, shown: str, but: str) -> bool:
    """Whether `shown` holds a token of `data`. One that the call itself held, in `but`, may be an echo."""
    tokens = _TOKEN.findall(data[:WHOLE_VIEW_CHARS].decode(errors="replace"))
    return any(token in shown and token not in but for token in tokens)


def asked_lines(data: bytes, view_range: Any) -> range | None:
    """The lines to show, counted from 0, or None where handlers may do as they like."""
    count = data.count(b"\n") + (bool(data) and not data.endswith(b"\n"))
    if view_range is None:
        return range(count)
    if type(view_range) is not list or list(map(type, view_range)) != [int, int] or edits.has_other_breaks(data):
        return None
    first, last = view_range[0], count if view_range[1] == -1 else view_range[1]
    return range(first - 1, last) if 1 <= first <= last <= count else None


def judge_file(data: bytes, asked: range, path: str, shown: str, budget: int) -> Violation | None:
    """`budget` is how much text must surely fit in one result."""
    lines = data.decode(errors="replace").split("\n", asked.stop)
    wanted = lines[asked.start : asked.stop][:WHOLE_VIEW_LINES]
    cause = "whole" if asked.start == 0 and not "".join(lines[asked.stop :]) else "range"
    text = "\n".join(wanted)
    room = budget - 10 * len(wanted) - len(path)
    sure = text if len(text) <= room else text[: max(room, 0) // 4].rpartition("\n")[0]
    if missing := words_in_order(sure, shown):
        return checks.WRONG_VIEW.broken(f"the text to include {missing!r}", excerpt(repr(shown)), cause)
    if cause == "range":
        near = lines[max(asked.start - 3, 0) : asked.start] + [rest[:200] for rest in lines[asked.stop :]]
        allowed = "\n".join([path, *lines[asked.start : asked.stop]])
        for token in _TOKEN.findall("\n".join(near)):
            if token in shown and token not in allowed:
                return checks.WRONG_VIEW.broken(f"no {token!r}, which is out of range", excerpt(repr(shown)), cause)
    return None if edits.has_other_breaks(data) else _judge_numbers(sure.split("\n"), asked.start + 1, data, shown)


def _judge_numbers(lines: list[str], first: int, data: bytes, shown: str) -> Violation | None:
    for number, line in enumerate(lines, first):
        token = _TOKEN.search(line)
        if token is None or data.count(token[0].encode()) != 1 or (found := shown.find(line)) < 0:
            continue
        label = _LINE_NUMBER.fullmatch(shown, shown.rfind("\n", 0, found) + 1, found)
        if label and int(label[1]) != number:
            return checks.WRONG_VIEW.broken(f"{line!r} as line {number}", f"it is numbered {label[1]}", "numbers")
    return None


def judge_listing(tree: Tree, key: str, own: Collection[str], shown: str, budget: int, levels: int) -> Violation | None:
    start = len(key) + bool(key)
    files = [each for each, node in tree.items() if node.kind == "file" and each not in own and is_below(each, key)]
    if sum(len(each) + 100 for each in tree if is_below(each, key)) <= budget:
        for level in range(levels):
            for parts in (each[start:].split("/")[: level + 1] for each in files):
                listed = all(_LISTED_NAME.fullmatch(part) and part != "node_modules" for part in parts)
                if listed and parts[-1] not in shown:
                    check = _SECOND_LEVEL if level else checks.WRONG_LISTING
                    return check.broken(f"{'/'.join(parts)} to be listed", excerpt(repr(shown)), "missing")
    if key:
        here = "\n".join(each for each in tree if each == key or is_below(each, key))
        for each, node in tree.items():
            token = _TOKEN.search(each.rpartition("/")[2])
            if token and node is not FOLDER and token[0] in shown and token[0] not in here:
                return checks.WRONG_LISTING.broken(f"no {each}, which lies elsewhere", excerpt(repr(shown)), "extra")
    return None
