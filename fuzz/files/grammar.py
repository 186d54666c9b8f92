"""The file tools' side of a campaign."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

from handlercheck.family import Family
from handlercheck.files.family import Files
from handlercheck.files.inputs import FIELDS

from ..dice import Dice
from ..grammar import Grammar
from ..script import Script, Step
from ..vocabulary import NO_HINT, Hint
from ..walk import Walk
from . import paths
from .batches import Batcher
from .draft import FileDraft
from .simplify import simpler
from .worlds import ODDITIES

_PATH_FIELDS = ("path", "old_path", "new_path")
_WAYS_OUT = {"containment": {"outside", "alias", "respelled", "neighbour"}, "symlink": {"link"}}
_LINK_TARGETS = frozenset(target for targets in paths.LINK_TARGETS for target in targets)
_ORDINARY: dict[str, Any] = {
    **dict.fromkeys(("path", "old_path"), f"{paths.ROOT}/a.txt"),
    "new_path": f"{paths.ROOT}/b.txt",
    "old_str": "one1aa",
    "file_text": "new1aa\n",
    "insert_line": 1,
    "insert_text": "new1aa\n",
}
_EDIT = {"command": "str_replace", "path": _ORDINARY["path"], "old_str": "two2bb", "new_str": "new2bb"}


class FileGrammar(Grammar):
    longest = 1000

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        files = cast(Files, family)
        self._traits = traits = files.traits
        self._commands = [command for command in FIELDS if files.works(command)]
        promised = (traits.max_output_chars, traits.max_file_bytes)
        self._limits = [limit for limit in promised if limit and limit <= 100_000]
        self._on_disk = not traits.opaque
        self._left_out = set() if self._on_disk else set(ODDITIES)
        for contract, features in _WAYS_OUT.items():
            if contract in self.delegated:
                self._left_out |= features
        self._batcher = Batcher()

    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None, hint: Hint = NO_HINT) -> FileDraft:
        return FileDraft(dice, hint, self._commands or ["view"], self._limits, self._left_out, given)

    def openers(self) -> Iterable[Script]:
        """Commands that failed their control, or must be refused. Other scripts leave them out."""
        traits = self._traits
        for command in sorted(traits.broken | traits.dialect | (FIELDS.keys() - traits.allowed)):
            call = {"command": command, **{name: _ORDINARY[name] for name in FIELDS[command]}}
            row = {"input": call | ({"new_str": "new1aa"} if "old_str" in call else {}), "documented": True}
            step = Step(row, "operations" if command in traits.allowed else "version", ("opener", command))
            edit = Step({"input": _EDIT}, "edit", ("opener", "edit"))  # so that there is something to undo
            is_undo = command == "undo_edit" and "str_replace" in self._commands
            yield Script({"a.txt": "one1aa\ntwo2bb\n"}, [edit, step] if is_undo else [step])

    def admits(self, script: Script) -> bool:
        links = (entry.get("link") for entry in script.given.values() if isinstance(entry, Mapping))
        if not all(map(self._admits_link, filter(None, links))):
            return False
        if "outside" in self._left_out and any(_WAYS_OUT["containment"] & set(step.tags) for step in script.steps):
            return False
        calls = (step.row["input"] for step in script.steps if isinstance(step.row["input"], Mapping))
        named = (call.get(name) for call in calls for name in _PATH_FIELDS)
        return all(paths.is_inert(path) for path in named if isinstance(path, str))

    def _admits_link(self, target: str) -> bool:
        return "link" not in self._left_out and (target in _LINK_TARGETS or not (target[0] == "." or "/" in target))

    def simpler(self, script: Script) -> Iterator[Script]:
        return simpler(script)

    def hurry(self, walk: Walk) -> None:
        # A store that is seen only through the tool has to be told where to look, call by call.
        if self._on_disk and "batch" in self.family.offer.can:
            self._batcher.play(walk)
        else:
            super().hurry(walk)
