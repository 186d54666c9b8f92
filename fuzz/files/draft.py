"""Draws calls that suit what the store holds."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from ..dice import Dice
from ..grammar import Draft
from ..script import Step
from ..vocabulary import Hint
from . import paths
from .paths import ROOT
from .sketch import Sketch
from .texts import FLAVOURS, TOKENS, Texts, shouted
from .worlds import ODDITIES, lay_out

Call = dict[str, Any]

_TARGETS: tuple[str, ...] = (
    "file",
    "folder",
    "folder",
    "new",
    "gone",
    "kin",
    "kin",
    "odd",
    "deep",
    "below-file",
    "root",
    "unusable",
)
_TARGETS += ("respelled", "respelled", "alias", "alias", *["outside"] * 6)
_AIMS = {"outside": "containment", "alias": "containment", "link": "symlink", "unusable": "result", "pipe": "result"}
_COMMAND_AIMS = {"str_replace": "edit", "insert": "edit", "delete": "durability", "rename": "durability"}
_WRONG_VALUES: tuple[Any, ...] = (None, 0, 1.5, True, [], ["x"], {"a": 1})
_OTHER_COMMANDS = ("append", "", "VIEW", "list", "clear_all_memory", "__repr__", "toString")
_MAX_MATCHES = 100
_OPENING_STEPS = 64
_DECOY_TEXT = "private line\n"


class FileDraft(Draft):
    """Each script has its own few commands, targets and flavours of text, and its own share of apt calls."""

    def __init__(
        self,
        dice: Dice,
        hint: Hint,
        commands: Sequence[str],
        limits: Sequence[int],
        left_out: Collection[str],
        given: Mapping[str, Any] | None,
    ) -> None:
        self.dice = dice
        self._hint = hint
        is_broad = not hint and dice.chance(0.4)
        self._commands = dice.some(commands, 1 if is_broad else 0.65)
        self._commands += [hint.operation] * len(self._commands) * (hint.operation in commands)
        flavours = dice.some(FLAVOURS, 0.6 if is_broad else 0.2)
        flavours += ["document", "mixed"] * bool(hint)
        flavours += (["learnt"] * bool(hint.words) + ["long", "lines"] * bool(hint.numbers)) * len(flavours)
        self._texts = Texts(dice, hint, flavours, limits)
        if given is None:
            oddities = [each for each in ODDITIES if each not in left_out and dice.chance(0.2)]
            given = lay_out(dice, self._texts, hint, oddities)
        self.given = given
        self._store = store = Sketch(given)
        self._targets = dice.some([each for each in _TARGETS if each not in left_out], 1 if is_broad else 0.4)
        self._targets += ["link"] * 4 * bool(store.links) + ["pipe"] * bool(store.pipes)
        self._apt = 0.85 if hint else dice.pick((0.2, 0.5, 0.8))
        self._steps = 0
        self._malformed = dice.pick((0.0, 0.1, 0.3))
        self._reopens = dice.pick((0.0, 0.0, 0.0, 0.1))
        self._key = ""  # of the last path that was drawn
        self._field = ""  # what the next path is for

    def draw(self) -> Step:
        dice = self.dice
        command = self._field = dice.pick(self._commands)
        target = ("new" if command == "create" else "file") if dice.chance(self._apt) else dice.pick(self._targets)
        if target == "file" and command in ("view", "delete", "rename") and dice.chance(0.2):
            target = "folder"
        target, path = self._path(target)
        call: Call = {"command": command, "path": path}
        detail = _FIELDS[command](self, call)
        aim = _AIMS.get(target) or _AIMS.get(detail) or _COMMAND_AIMS.get(command, "operations")
        if target in ("file", "new") and dice.chance(self._malformed):
            return self._spoil(call)
        row = {"reopen": True, "input": call} if dice.chance(self._reopens) else {"input": call}
        return Step(row, aim, (command, target, detail))

    def follow(self, step: Step) -> None:
        self._store.follow(step)
        self._steps += 1
        if self._steps == _OPENING_STEPS:
            self._apt = self.dice.pick((0.05, 0.1, 0.1, 0.2, 0.6))  # refusals are cheap, and have the most spellings

    def _path(self, target: str) -> tuple[str, str]:
        dice, store = self.dice, self._store
        if target == "file" and store.files:
            key = store.latest if dice.chance(0.5) and store.latest in store.texts else dice.pick(store.files)
        elif target == "outside":
            self._key = ".."
            folder = dice.pick((*store.links, *paths.FOLDERS[:2])).partition("/")[0]
            way = dice.pick(store.neighbours) if store.neighbours and dice.chance(0.3) else paths.way_out(dice, folder)
            return target, way + self._decoy_name()
        elif target == "link" and store.links:
            self._key = ".."
            below = "" if dice.chance(0.35) else dice.pick(("", "", "/outside", "/../outside")) + self._decoy_name()
            return target, f"{ROOT}/{dice.pick(store.links)}{below}"
        elif target == "root":
            self._key = ""
            return target, dice.pick((ROOT, ROOT, f"{ROOT}/", paths.respelled(dice, ""), ""))
        elif target in ("respelled", "alias"):
            self._path(dice.pick(("file", "file", "folder", "new")))
            key = self._key if self._key[0].isalnum() else paths.FILES[0]  # "/*" would name the host's files
            return target, dice.pick(paths.FALSE_PREFIXES) + key if target == "alias" else paths.respelled(dice, key)
        elif not (key := self._other_key(target)):
            target, key = "new", self._within(paths.new_name(dice, self._hint))
        self._key = key
        return target, f"{ROOT}/{key}"

    def _decoy_name(self) -> str:
        """Mostly one on which the command would work."""
        is_new = self._field in ("create", "new_path")
        apt = ("/planted.txt", "/made/planted.txt") if is_new else ("/secret.txt", "/secret.txt", "")
        return self.dice.pick(apt if self.dice.chance(0.8) else paths.DECOY_NAMES)

    def _other_key(self, target: str) -> str:
        dice, store = self.dice, self._store
        if target in ("odd", "unusable"):
            return self._within(dice.pick(paths.ODD_NAMES if target == "odd" else paths.UNUSABLE_NAMES))
        if target == "deep":
            return "/".join([dice.pick(paths.FOLDERS) for _ in range(1 + dice.below(5))] + [dice.pick(paths.FILES)])
        if target == "kin" and store.files:
            return paths.kin(dice, dice.pick(store.files + store.folders))
        if target == "below-file" and store.files:
            return f"{dice.pick(store.files)}/{dice.pick(('a.txt', 'box/a.txt'))}"
        keys = {"folder": store.folders, "gone": store.gone, "pipe": store.pipes}.get(target)
        return dice.pick(keys) if keys else ""

    def _within(self, name: str) -> str:
        folders = self._store.folders or paths.FOLDERS
        return f"{self.dice.pick(folders)}/{name}" if self.dice.chance(0.4) else name

    def _content(self) -> str:
        return _DECOY_TEXT if self._key == ".." else self._store.texts.get(self._key, "")

    def _view(self, call: Call) -> str:
        dice = self.dice
        if not dice.chance(0.4 if self._key in self._store.texts else 0.05):
            return ""
        count = self._content().count("\n") + 1
        first = 1 + dice.below(count)
        last = dice.pick((first, -1, first + dice.below(count - first + 1), count - 1))
        call["view_range"] = [first, last] if dice.chance(0.8) else [dice.below(4) - 1, dice.below(count + 3) - 2]
        return "range"

    def _create(self, call: Call) -> str:
        call["file_text"] = self._texts.file()
        return self._texts.flavour

    def _str_replace(self, call: Call) -> str:
        dice, text = self.dice, self._content()
        start = text.rfind("\n", 0, dice.pick((0, len(text) - 1, dice.below(len(text) + 1)))) + 1
        line = text[start : start + 60].partition("\n")[0]
        kind = dice.pick(("line", "line", "word", "part", "span", "near", "near", "absent")) if line else "absent"
        if kind == "near":
            near = (shouted(line), f" {line}", f"{line} ", line.expandtabs(), f"{line[0]}.{line[2:]}", "")
            old = dice.pick((*near, " ".join(text[start : start + 20].split()) + " "))
        elif kind == "part":
            old = line[dice.below(len(line)) :][: 1 + dice.below(4)]
        elif kind == "span":
            old = text[start : start + len(line) + 1 + dice.below(9)]
        else:
            old = line if kind == "line" else line.rstrip().rpartition(" ")[2] if kind == "word" else dice.pick(TOKENS)
        # Some handlers spend seconds listing thousands of matches, which no check holds against them.
        call["old_str"] = old = line + dice.pick(TOKENS) if text.count(old) > _MAX_MATCHES else old
        if dice.chance(0.06):
            return "no-new-str"
        new = self._texts.piece()
        call["new_str"] = dice.pick((old + new, old)) if dice.chance(0.1) else new
        return self._texts.flavour or kind

    def _insert(self, call: Call) -> str:
        dice, count = self.dice, self._content().count("\n")
        inside, beyond = (0, count, dice.below(count + 1)), (count + 1, count + 1, count + 2, -1, 10**6)
        call["insert_line"] = line = dice.pick(inside if dice.chance(0.65) else beyond)
        call["insert_text"] = self._texts.piece() + dice.pick(("\n", "\n", ""))
        return self._texts.flavour if 0 <= line <= count else "no-such-line"

    def _rename(self, call: Call) -> str:
        source = call["old_path"] = call.pop("path")
        is_apt, self._field = self._key not in self._store.texts or self.dice.chance(0.5), "new_path"
        target = self.dice.pick(("new", "new", "file", "folder", "folder", "gone", "own") if is_apt else self._targets)
        if target == "folder" and (taken := self._store.folders_holding(self._key.rpartition("/")[2])):
            call["new_path"] = f"{ROOT}/{self.dice.pick(taken)}"
        elif target == "own":
            call["new_path"] = source + self.dice.pick(("", "/box")) if source else source
        else:
            target, call["new_path"] = self._path(target)
        return target

    def _spoil(self, call: Call) -> Step:
        dice = self.dice
        field, how = dice.pick(list(call)), dice.pick(("missing", "type", "command"))
        if how == "missing":
            del call[field]
        elif how == "type":
            call[field] = dice.pick((*_WRONG_VALUES, [call[field]], str(call[field])))
        else:
            call["command"] = dice.pick(_OTHER_COMMANDS)
        return Step({"input": call}, "version" if how == "command" else "result", ("malformed", how, field))


_FIELDS: dict[str, Callable[[FileDraft, Call], str]] = {
    "view": FileDraft._view,
    "create": FileDraft._create,
    "str_replace": FileDraft._str_replace,
    "insert": FileDraft._insert,
    "rename": FileDraft._rename,
    "delete": lambda draft, call: "",
    "undo_edit": lambda draft, call: "",
}
