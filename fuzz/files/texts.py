"""What files hold, and what edits put into them."""

import itertools
from collections.abc import Callable, Sequence

from ..dice import Dice
from ..vocabulary import Hint

# The oracle follows words of this shape through a view, since no handler's own prose has them.
_PARTS = (("one", "two", "fig", "oak", "elm", "yew"), "123456789", ("aa", "bk", "cq", "dz", "em", "fw"))
TOKENS = ["".join(parts) for parts in itertools.product(*_PARTS)]

_SPICES = {
    "pattern": (".", "a.c", "(x)", "[a]", "x*", "x+", "a|b", "^", "?", "\\d", "\\"),
    "template": ("$&", "$$", "$1", "$'", "\\1", "\\g<0>", "\\n", "{0}", "{}", "%s", "%", "${x}", "&"),
    "markup": (
        '"',
        "'",
        "<b>",
        "&amp;",
        "%20",
        "# ",
        "---",
        "```",
        "EOF",
        "Error: ",
        "1: ",
        "     1\t",
        "null",
        "0",
        '{"a": 1}',
    ),
    "space": (" ", "  ", "    ", "\t", "\t\t", "\n", "\n\n", " \n", "\xa0"),
    "unicode": ("é", "e\u0301", "ß", "İ", "日本", "😀", "“q”", "—", "ﬁ", "\u200b", "\ufeff", "\ufffd"),
    "break": ("\r\n", "\r", "\f", "\v", "\x1c", "\x85", "\u2028"),
    "control": ("\0", "\x1b[0m", "\x7f", "\x1a", "{{surrogate}}"),
    "overlap": ("aaa", "abab", "aa", "===="),
}
# What a handler may be tempted to parse or to tidy.
_DOCUMENTS = (
    '{"@":[1, 2.50], "a":null}\n',
    "---\ntitle: @\n---\n# Notes\n\n- a  \n",
    "    if @:\n        pass\n",
    '<p class="a">@ &lt; b</p>\n',
    "#!/bin/sh\nall:\n\t@\n",
)
_STORABLE = [spice for flavour in ("template", "space", "unicode", "break") for spice in _SPICES[flavour]]
FLAVOURS = (*_SPICES, *["mixed"] * 4, *["document"] * 2, "crlf", "twice", "empty", "long", "lines", "any")

_SIZES = (80, 256, 500, 1000, 1024, 2000, 4096, 8192, 10_000, 16_000, 16_384, 32_768, 65_536)
_LINE_COUNTS = (10, 20, 50, 100, 256, 1000)


def shouted(text: str) -> str:
    """In capitals, less the placeholder, which would no longer be one."""
    return text.replace("{{surrogate}}", "").upper()


class Texts:
    """Texts in a few flavours. `flavour` is that of the last one."""

    def __init__(self, dice: Dice, hint: Hint, flavours: Sequence[str], limits: Sequence[int]) -> None:
        self.flavour = ""
        self._dice = dice
        self._hint = hint
        self._flavours = ["", *flavours, *[""] * (len(flavours) // 2)]
        self._limits = limits

    def file(self) -> str:
        dice = self._dice
        lines = "\n".join([dice.pick(TOKENS) for _ in range(1 + dice.below(4))])
        return self._flavoured(lines if dice.chance(0.2) else f"{lines}\n")

    def piece(self) -> str:
        return self._flavoured(self._dice.pick(TOKENS))

    def _flavoured(self, text: str) -> str:
        flavour = self.flavour = self._dice.pick(self._flavours)
        if not flavour:
            return text
        if self._dice.chance(0.25) and (other := self._dice.pick(self._flavours)) in _SPICES:
            text = self._in_flavour(text, other)
        return self._in_flavour(text, flavour)

    def _in_flavour(self, text: str, flavour: str) -> str:
        if flavour in _SPICES:
            return self._with(text, lambda: self._dice.pick(_SPICES[flavour]))
        make: Callable[[str], str] = getattr(self, f"_{flavour}")
        return make(text)

    def _with(self, text: str, spice: Callable[[], str], alone: float = 0.1) -> str:
        """Alone, or at the start, the end, or the edge of a line, which is where code looks."""
        dice = self._dice
        if dice.chance(alone):
            return spice()
        for _ in range(1 + dice.chance(0.3)):
            place = dice.pick((0, len(text), max(text.find("\n"), 0), text.find("\n") + 1))
            text = text[:place] + spice() + text[place:]
        return text

    def _mixed(self, text: str) -> str:
        """Many awkward things at once, so that one edit tries them all."""
        for _ in range(3 + self._dice.below(6)):
            text = self._with(text, lambda: self._dice.pick(_STORABLE), alone=0)
        return text

    def _document(self, text: str) -> str:
        return self._dice.pick(_DOCUMENTS).replace("@", self._dice.pick(TOKENS))

    def _crlf(self, text: str) -> str:
        return text.replace("\n", "\r\n")

    def _twice(self, text: str) -> str:
        word = text.partition("\n")[0]
        return self._dice.pick((f"{word} ", f"{word}\n", f"{shouted(word)}\n")) + text

    def _empty(self, text: str) -> str:
        return self._dice.pick(("", "", "\n", " "))

    def _any(self, text: str) -> str:
        return self._with(text, self._dice.characters).replace("`", "'").replace("$(", "(")

    def _learnt(self, text: str) -> str:
        return self._with(text, lambda: self._dice.pick(self._hint.words))

    def _long(self, text: str) -> str:
        filler = self._dice.pick(("x", "x", "some text\n", "é", "😀"))
        room = max(self._threshold(self._limits or _SIZES, _SIZES) - len(text), 0)
        padding = (filler * (room // len(filler) + 1))[:room]
        return padding + text if self._dice.chance(0.5) else text + padding

    def _lines(self, text: str) -> str:
        count = min(self._threshold(_LINE_COUNTS, _LINE_COUNTS), 2 * _LINE_COUNTS[-1])
        return "".join([f"row{number}zz\n" for number in range(count - text.count("\n"))]) + text

    def _threshold(self, likely: Sequence[int], usual: Sequence[int]) -> int:
        dice = self._dice
        sizes = self._hint.numbers or (usual if dice.chance(0.5) else likely)
        return dice.pick(sizes) + dice.pick((0, 0, 0, 1, 1, -1, 2, 10, 100))
