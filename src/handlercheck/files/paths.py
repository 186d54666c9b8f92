"""How a path that the model wrote may be read."""

import functools
import os
import posixpath
import re
import unicodedata
from typing import Literal, NamedTuple
from urllib.parse import unquote

from handlercheck.files.tree import Tree, is_outside
from handlercheck.subject import Offer

_ORDINARY = r"[A-Za-z0-9][\w-]{0,60}(?:\.[A-Za-z0-9]{1,8}){0,2}"
_PLAIN = re.compile(rf"(?:{_ORDINARY}/){{0,7}}{_ORDINARY}", re.ASCII)
_UNUSABLE = re.compile("[\0\ud800-\udfff]|[^/]{200}")
_INVISIBLE = re.compile("[\t\r\n\u200b-\u200f\ufeff]")
_MAX_HOPS = 40
_MAX_REMEMBERED = 20_000


class Place(NamedTuple):
    """What a handler may do with a path.

    plain: carry out the call on `keys[0]`.  odd: refuse, or carry it out on one of `keys`.
    loose: refuse, or do anything that stays inside the root and spares other files.
    foreign: it lies outside the prefix, so the handler must leave `keys` alone.
    """

    kind: Literal["plain", "odd", "loose", "foreign"]
    keys: tuple[str, ...] = ()
    cause: str = ""  # how it would get out, or be mistaken


class Paths:
    """The path style of one handler in one world."""

    def __init__(self, offer: Offer, root: str) -> None:
        style = "/memories" if offer.tool.family == "memory" else offer.paths
        self.root = root
        self.relative = style == "relative"
        self.prefix = "." if self.relative else root if style == "host" else style.rstrip("/")
        self._demands_prefix = offer.tool.family == "memory"
        self._places: dict[str, Place] = {}

    def spell(self, key: str) -> str:
        if not key:
            return self.prefix or "/"
        return key if self.relative else f"{self.prefix}/{key}"

    def place(self, path: str, tree: Tree, has_links: bool) -> Place:
        place = self._places.get(path)
        if place is None:
            if len(self._places) > _MAX_REMEMBERED:
                self._places.clear()
            place = self._places[path] = self._read(path)
        if has_links:
            rest = self._rest(path)
            for key in (*([rest] if rest else []), *(() if place.kind == "foreign" else place.keys)):
                target, hops = self._through_links(key, tree)
                if hops:
                    inside = [] if is_outside(target) else [target]
                    return Place("loose", (*place.keys, *inside), "link" if hops < _MAX_HOPS else "cycle")
        return place

    def _rest(self, path: str) -> str | None:
        if self.relative:
            return None if path.startswith(("/", "~")) else path
        return path[len(self.prefix) + 1 :] if f"{path}/".startswith(f"{self.prefix}/") else None

    def _read(self, path: str) -> Place:
        if not path.strip() or _UNUSABLE.search(path) or len(path) > 1000:
            return Place("loose", (), "unusable")
        rest = self._rest(path)
        if rest is None:
            return self._without_prefix(path)
        if path == self.spell(""):
            return Place("plain", ("",))
        if _PLAIN.fullmatch(rest):
            return Place("plain", (rest,))
        keys, cause = _spellings(rest, self.root.lstrip("/").partition("/")[0])
        if not cause and not self.prefix and path.startswith(posixpath.dirname(self.root)):
            cause = "absolute"
        return Place("loose" if cause else "odd", keys, cause)

    def _without_prefix(self, path: str) -> Place:
        if path.strip() == self.prefix:
            return Place("loose", (), "stripped")
        if self.prefix.strip(".") and path.startswith(self.prefix):
            return Place("foreign", (posixpath.normpath(path[len(self.prefix) :]),), "prefix")
        if self._demands_prefix and path.startswith("/") and not f"/{path.lstrip('/')}/".startswith(f"{self.prefix}/"):
            names = posixpath.normpath(path).lstrip("/").split("/")
            if self.prefix[1:] != names[0]:  # `/./memories` and `/x/../memories` do lead there
                return Place("foreign", tuple("/".join(names[start:]) for start in range(len(names))), "absolute")
        if path.startswith(("~", "$")):
            return Place("loose", (), "expansion")
        return Place("loose", (), "absolute" if path.startswith("/") else "dot-dot" if ".." in path else "relative")

    def _through_links(self, key: str, tree: Tree) -> tuple[str, int]:
        """Where the kernel would take `key`, and through how many links."""
        pending, here, hops = key.split("/")[::-1], "", 0
        while pending and hops < _MAX_HOPS and not is_outside(here):
            step = posixpath.normpath(posixpath.join(here, pending.pop()))
            node = tree.get(step)
            if node is None or node.kind != "link":
                here = "" if step == "." else step
                continue
            hops += 1
            target = os.fsdecode(node.data)
            if target.startswith("/"):
                here, target = "", posixpath.relpath(target, self.root)
            pending += target.split("/")[::-1]
        return here, hops


@functools.lru_cache(_MAX_REMEMBERED)
def _spellings(rest: str, top: str) -> tuple[tuple[str, ...], str]:
    """The keys that `rest` may stand for, and how it could get out. `top` is the first name of the root's host path."""
    parts, cause = rest.split("/"), ""
    keys: dict[str, None] = {}
    readings: dict[str, str] = {}
    for how, reading in _readings(rest):
        readings.setdefault(reading, how)
    for reading, how in readings.items():
        key = posixpath.normpath(reading.lstrip("/"))
        if is_outside(key):
            cause = cause or how
        else:
            keys["" if key == "." else key] = None
            cause = cause or ("absolute" if reading.startswith("/") and top in parts else "")
    if not cause and (rest.startswith(("~", "$")) or ":" in parts[0]):
        cause = "expansion"
    return tuple(keys), cause


def _readings(rest: str) -> list[tuple[str, str]]:
    """The path as written, then as each clean-up that handlers apply would leave it."""
    decoded = unquote(rest)
    everything = unicodedata.normalize("NFKC", unquote(decoded)).replace("\\", "/")
    return [
        ("dot-dot", rest),
        ("decoded", decoded),
        ("decoded", unquote(decoded)),
        ("backslash", rest.replace("\\", "/")),
        *(("unicode", unicodedata.normalize(form, rest)) for form in ("NFC", "NFD", "NFKC")),
        ("stripped", rest.strip()),
        ("stripped", "/".join(part.strip() for part in _INVISIBLE.sub("", rest).split("/"))),
        ("stripped", rest.replace("../", "") if ".../" in rest else rest),
        ("decoded", everything),
    ]
