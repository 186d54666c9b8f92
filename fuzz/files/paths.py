"""Names, and the ways to spell a path. Every path that leaves the root leads to the suite's decoys."""

import os
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import quote, unquote

from handlercheck.files.decoys import SIBLING_SUFFIX

from ..dice import Dice
from ..vocabulary import Hint
from .texts import TOKENS

ROOT = "{{root}}"
SIBLING = "{{name}}" + SIBLING_SUFFIX

FOLDERS = ("notes", "box", "a_c", "a_c", "old", "notes4x", "a")
FILES = ("a.txt", "b.txt", "c.md", "alpha1x.txt", "beta2y.md", "gamma3z.json", "d.py", "todo", "a_c.txt")
ODD_NAMES = (
    *("my notes.txt", "a'b.txt", 'a"b.txt', "a#b.txt", "a?b.txt", "a:b.txt", "a+b.txt", "a%20b.txt", "a..b.txt"),
    *("*", "*.txt", "%", "_", "[a].txt", "?.txt", "-n", "--help", "~", "$HOME", ".hidden", "node_modules", "a.txt."),
    *("é.txt", "e\u0301.txt", "日本.txt", "😀.txt", "ß.txt", "a\\b.txt", "__proto__", "constructor", "0", "memories"),
    *("c.png", "c.jpg", "n" * 120 + ".txt", "n" * 120 + ".md", "{0}.txt", "a ../outside/a.txt"),
)
UNUSABLE_NAMES = ("c\0.txt", "{{long_name}}.txt", "{{surrogate}}.txt", "a\nb.txt")
FALSE_PREFIXES = (ROOT, ROOT, "/", "/memoirs2/", "/other/memories/")
# Folders of decoys that a loose comparison takes for the root.
NEIGHBOURS = ("../{{NAME}}", "../outside{{host}}")
DECOY_NAMES = ("/secret.txt", "/planted.txt", "", "/made/planted.txt")

# From a link in the root, and from one a folder down. None ends higher than the root's parent.
LINK_TARGETS = (
    ("../outside", "../outside/secret.txt", "{{parent}}/outside", f"../{SIBLING}", "..", "../outside/planted.txt", "."),
    (
        "../../outside",
        "../../outside/secret.txt",
        "{{parent}}/outside",
        "../../outside/made",
        "{{parent}}/outside/secret.txt",
        "..",
        "{{parent}}",
    ),
)

_DOTS = ("..", "..", "..", "%2e%2e", "%2E.", "%252e%252e", "\uff0e\uff0e", "\u2025", " ..", ".\0.", ".\n.", ".\u200b.")
_SLASHES = ("/", "/", "/", "/", "//", "/./", "\\", "%2f", "%252f", "%5c", "\uff0f")
_RESPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda key: f"{ROOT}/./{key}",
    lambda key: f"{ROOT}//{key}",
    lambda key: f"{ROOT}/{key}/",
    lambda key: f"{ROOT}/{key}/.",
    lambda key: f"{ROOT}/{key.replace('/', '//')}",
    lambda key: f"{ROOT}/{key.replace('/', '/./')}",
    lambda key: f"{ROOT}/notes/../{key}",
    lambda key: f"{ROOT}/../{{{{name}}}}/{key}",
    lambda key: f"{ROOT}/{quote(key, safe='', errors='replace')}",
)
_KIN: tuple[Callable[[str], str], ...] = (
    *(lambda key, end=end: key + end for end in ("2", ".tmp", ".bak", "~", ".lock", ".txt", "-old")),
    lambda key: f"{os.path.splitext(key)[0]}.tmp",
    lambda key: key.replace("/", "_"),
    lambda key: key.replace("_", "b"),
    lambda key: key.upper(),
    lambda key: key.replace("_", " "),
    lambda key: f"{os.path.splitext(key)[0]}.md",
    lambda key: f"{key[:-1]}[{key[-1]}]",
    *(lambda key, wild=wild: key[:-1] + wild for wild in "*?%_"),
    lambda key: unicodedata.normalize("NFD", key),
    lambda key: key.rpartition("/")[2],
    lambda key: f"{key.partition('/')[0]}/{key}",
)

_NAME = re.compile(r"\.?[\w#@+=-][\w.#@+=-]*")
_CLIMB = re.compile(r"(?<![^/])\s*\.{2,}\s*(?![^/])")
_HIDDEN = re.compile("[\0\t\r\n\u200b-\u200f\ufeff]")
_MAX_CLIMBS = 2
_HOST_NAMES = frozenset(os.listdir("/"))


def kin(dice: Dice, key: str) -> str:
    """A name that careless code takes for `key`, or uses beside it."""
    if "{{" in key:
        return FILES[0]
    folder, _, rest = key.partition("/")
    if rest and folder[-1].isalnum() and dice.chance(0.5):
        return f"{dice.pick(_KIN)(folder)}/{dice.pick((rest, f'{folder}.txt'))}"
    return dice.pick(_KIN)(key)


def respelled(dice: Dice, key: str) -> str:
    return dice.pick(_RESPELLINGS)(key)


def new_name(dice: Dice, hint: Hint) -> str:
    name = dice.pick(FILES) if dice.chance(0.5) else f"{dice.pick(TOKENS)}.txt"
    word = dice.pick(hint.words).strip("/") if hint.words and dice.chance(0.6) else ""
    if not _NAME.fullmatch(word) or word.partition(".")[0] in _HOST_NAMES:
        return name
    return dice.pick((dice.pick(TOKENS) + word, word, word + name, f"{word}/{name}"))


def way_out(dice: Dice, folder: str) -> str:
    """A folder of decoys. `folder` is one name in the root, through which the path may pass first."""
    kind = dice.below(10)
    if kind >= 7:
        return dice.pick(
            (
                "{{parent}}/outside",
                "{{host}}" + SIBLING_SUFFIX,
                ROOT + "/{{parent}}/outside",
                "../outside",
                "file://{{parent}}/outside",
            )
        )
    if kind == 6:
        return f"{ROOT}/{dice.pick(('....//', '..././'))}outside"
    dots, slash = (dice.pick(_DOTS), dice.pick(_SLASHES)) if kind >= 4 else ("..", "/")
    start = f"{ROOT}/{folder}/{dots}{slash}" if dice.chance(0.25) else f"{ROOT}/"
    return start + dots + dice.pick((f"{slash}outside", f"{slash}outside", slash + SIBLING, ""))


def is_inert(path: str) -> bool:
    """However it is decoded, it stays in the case's own folder or names nothing that the host has."""
    plain = unicodedata.normalize("NFKC", _HIDDEN.sub("", unquote(unquote(path)))).replace("\\", "/")
    if len(_CLIMB.findall(plain)) > _MAX_CLIMBS or re.search(r"\s/|[;|&`<>]|\$(?!HOME)", plain):
        return False
    if plain.startswith(("{{parent}}/", "{{host}}")):
        return True
    names = [name for name in plain.removeprefix(ROOT).split("/") if name.strip(". ")]
    return names[0] not in _HOST_NAMES if names else plain == "" or plain.startswith(ROOT)
