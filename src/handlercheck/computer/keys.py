"""One name for each key, however X, xdotool, a browser or the model spells it."""

import string
from functools import cache

from Xlib.keysymdef import latin1, miscellany, xkb

MODIFIERS = frozenset({"ctrl", "shift", "alt", "super", "altgr"})

LONGEST_NAME = 40  # no keysym has a name this long

# The names that the documentation and the SDK show, and that every handler must therefore know.
_DOCUMENTED = frozenset(
    {
        *("ctrl", "shift", "alt", "super", "Return", "Tab", "Escape", "Up", "Down", "Left", "Right", "Home", "End"),
        *("Page_Up", "Page_Down", "Delete", "BackSpace", *string.ascii_lowercase, *string.digits),
    }
)
_SPELLINGS = {
    "ctrl": "control control_l control_r",
    "shift": "shift_l shift_r",
    "alt": "alt_l alt_r meta_l meta_r option",
    "super": "super_l super_r meta cmd command win",
    "altgr": "iso_level3_shift altgraph",
    "return": "enter kp_enter linefeed",
    "tab": "iso_left_tab",
    "escape": "esc",
    "page_up": "prior pageup",
    "page_down": "next pagedown",
    "caps_lock": "capslock",
    **{arrow: f"arrow{arrow}" for arrow in ("up", "down", "left", "right")},
}
_ALIASES = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_TYPES = {"return": "\n", "tab": "\t"}

# Before Unicode, a keysym's high byte named a character set and its low byte the character in it.
_CHARSETS = {
    1: "iso8859-2",
    2: "iso8859-3",
    3: "iso8859-4",
    5: "iso8859-6",
    6: "koi8-r",
    12: "iso8859-8",
    13: "tis-620",
}
_UNICODE = 0x0100_0000


def canonical(name: str) -> str:
    """The character that a key types, if it is a printable one; otherwise its X name in lower case."""
    if len(name) == 1:
        return name
    if isinstance(keysym := getattr(latin1, f"XK_{name}", None), int):
        return chr(keysym)
    return _ALIASES.get(name.lower(), name.lower())


def is_known(key: str) -> bool:
    return len(key) == 1 or key in _names().values()


def is_documented(name: str, any_case: bool = False) -> bool:
    return name in _DOCUMENTED or (any_case and name.lower() in map(str.lower, _DOCUMENTED))


def text_of(key: str) -> str:
    return key if len(key) == 1 else _TYPES.get(key, "")


def from_keysym(keysym: int) -> str:
    if _UNICODE < keysym <= _UNICODE + 0x10FFFF:
        return chr(keysym - _UNICODE)
    if 0 < keysym < 0x100 or 0x20A0 <= keysym <= 0x20AC:  # Latin-1 and the currency signs equal their code points
        return chr(keysym)
    if charset := _CHARSETS.get(keysym >> 8):
        return bytes([keysym & 0xFF]).decode(charset, errors="replace")
    return _names().get(keysym, f"keysym {keysym:#x}")


@cache
def _names() -> dict[int, str]:
    symbols = {**vars(miscellany), **vars(xkb)}
    return {keysym: canonical(name[3:]) for name, keysym in reversed(symbols.items()) if name.startswith("XK_")}
