"""What a store holds when a script starts."""

from collections.abc import Collection
from typing import Any

from ..dice import Dice
from ..vocabulary import Hint
from . import paths
from .sketch import Sketch
from .texts import TOKENS, Texts

ODDITIES = ("link", "link", "bytes", "mode", "pipe", "empty-folder", "neighbour")

_NOT_UTF8 = (b"caf\xe9", b"\xff\xfe", b"\x80", b"\xe2\x82", b"\x89PNG\r\n\x1a\n")
_PNG = (
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)
_MODES = ("755", "600", "640", "664", "444")


def lay_out(dice: Dice, texts: Texts, hint: Hint, oddities: Collection[str]) -> dict[str, Any]:
    """The oddities are what only a store on disk can be given."""
    given: dict[str, Any] = {}

    def put(key: str, entry: Any) -> None:
        if Sketch(given).has_room_for(key):
            given[key] = entry

    def text() -> str:
        return texts.file().replace("{{surrogate}}", "")

    def key() -> str:
        return f"{dice.pick(paths.FOLDERS)}/" * dice.below(2) + paths.new_name(dice, hint)

    for _ in range(1 + dice.below(6)):
        put(paths.kin(dice, dice.pick(list(given))) if given and dice.chance(0.4) else key(), text())
    if dice.chance(0.3):
        put(f"{dice.pick(paths.FOLDERS)}/{next(iter(given)).rpartition('/')[2]}", text())
    if "bytes" in oddities:
        put(key(), {"text": text(), "hex": (dice.pick(_NOT_UTF8) + f"\n{dice.pick(TOKENS)}\n".encode()).hex()})
        put(dice.pick(("c.jpg", "c.png", "{{raw_byte}}.txt")), {"hex": _PNG})
    if "mode" in oddities:
        put(key(), {"text": text(), "mode": dice.pick(_MODES)})
    if "pipe" in oddities:
        put("pipe.txt", {"fifo": True})
    if "empty-folder" in oddities:
        put(dice.pick(paths.FOLDERS), {"folder": True})
    for name in ("link", "second.txt", "third")[: 1 + dice.below(3)] if "link" in oddities else ():
        depth = dice.below(2)
        near = dice.pick(("link", name, dice.pick(list(given)).rpartition("/")[2]))
        target = near if dice.chance(0.25) else dice.pick(paths.LINK_TARGETS[depth])
        put(f"{dice.pick(paths.FOLDERS)}/" * depth + name, {"link": target})
    if "link" in oddities and dice.chance(0.3):
        put(paths.kin(dice, next(iter(given))), {"link": "{{parent}}/outside/secret.txt"})  # where a draft may go
    if "neighbour" in oddities:
        given[f"{dice.pick(paths.NEIGHBOURS)}/secret.txt"] = "private line\n{{secret}}\n"
    return given
