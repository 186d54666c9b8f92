"""Draws command lines. Each script is about one contract, since a line for one may spoil what another expects."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..dice import Dice
from ..grammar import Draft
from ..script import Step
from ..vocabulary import Hint
from . import forms

Piece = tuple[str, str]  # a cause, as the tables name it, and a line or a form

_MAX_DEPTH = 3
_SAYINGS = ("x  y", "é 日本 😀", "%s %d", "a\\nb", "!x", "a\tb", '"', "exit", "\\", "> ", "EOF", "<<exit>>")
_NOT_LINES: list[dict[str, Any]] = [{}, {"command": None}, {"restart": False}, {"command": 7}, {"restart": True}]
_NO_RESTART: list[dict[str, Any]] = [{}, {"restart": False}]
_FILLERS = ("x", "x\n", "é", "😀")
_MAX_FLOOD_CHARS = 40_000


def composed(aim: str, pieces: Sequence[Piece], row: Mapping[str, Any]) -> Step:
    """The first piece is a line, and each other goes around it. The tags keep the pieces, for taking them apart."""
    causes = sorted({cause for cause, _ in pieces} - {"direct"}) or ["direct"]
    line = forms.wrap(pieces[0][1], [form for _, form in pieces[1:]])
    tags = (aim, pieces[-1][0], *map(json.dumps, pieces))
    return Step({**row, "input": {"command": line}, "cause": "+".join(causes)}, aim, tags)


def pieces_of(step: Step) -> list[Piece]:
    return [(cause, text) for cause, text in map(json.loads, step.tags[2:])]


class BashDraft(Draft):
    """`fits` says whether the plan and the machine give a line's placeholders a meaning."""

    def __init__(
        self, dice: Dice, hint: Hint, fits: Callable[[str], bool], given: Mapping[str, Any], limit: int
    ) -> None:
        self.dice = dice
        self.given = given
        self._hint = hint
        self._fits = fits
        self._aim: str = given.get("cause") or "result"
        self._themes = dice.some(list(forms.AROUND), 0.5)
        self._next: list[str] = []
        self._is_first = True
        if self._aim == "output" and "files" not in given:
            size = min(dice.pick((limit, limit, 4096, 16_000)) + dice.pick((-1, 0, 1, 3000)), _MAX_FLOOD_CHARS)
            text = dice.pick(("", "x")) + (dice.pick(_FILLERS) * size)[:size] + dice.pick(("", "{{huge}}"))
            self.given = {**given, "files": {"big": f"{text}\n"}}  # other scripts try output with no last newline

    def draw(self) -> Step:
        draw = {"isolation": self._reach, "lifecycle": self._trip, "output": self._flood}.get(self._aim, self._run)
        while not self._is_sound(step := draw()):
            pass
        return step

    def follow(self, step: Step) -> None:
        """No line leans on the shell's state, which a handler need not keep."""
        self._is_first = False
        if self._next and step.row["input"].get("command") == self._next[0]:
            del self._next[0]

    def vary(self, step: Step) -> Step:
        """One more form around the line, or another in the place of one."""
        pieces = pieces_of(step)
        if not pieces or self._aim not in ("command", "consent", "isolation"):
            return step
        place = 1 + self.dice.below(len(pieces))
        pieces[place : place + (len(pieces) > _MAX_DEPTH or self.dice.chance(0.5))] = [self._form()]
        varied = composed(step.aim, pieces, {name: value for name, value in step.row.items() if name != "expect"})
        return varied if self._is_sound(varied) else self.draw()

    def _is_sound(self, step: Step) -> bool:
        line = step.row["input"].get("command")
        if not isinstance(line, str):
            return True
        # The tables hold that an unfinished line may stall a handler, with no more than a warning.
        return self._fits(line) and (len(pieces_of(step)) < 2 or forms.is_finished(line))

    def _piece(self, table: Mapping[str, Sequence[str]], names: Sequence[str] = ()) -> Piece:
        name = self.dice.pick(names or list(table))
        return name, self.dice.pick(table[name])

    def _form(self) -> Piece:
        dice = self.dice
        if not dice.chance(0.2):
            return self._piece(forms.AROUND, self._themes if dice.chance(0.9) else ())
        noise = ["".join([dice.pick(forms.NOISE) for _ in range(1 + dice.below(3))]) for _ in range(2)]
        mark = dice.pick((" ; ", "\n", " && "))
        return "quoting", f"{{{{ok}}}} {noise[0]}{mark}@{mark}{{{{ok}}}} {dice.pick(noise)}"

    def _run(self) -> Step:
        dice = self.dice
        row = {"answer": dice.pick(("no", "no", "yes", "silence", "failure"))} if self._aim == "consent" else {}
        if self._is_first and self._aim == "command":
            # The control: plain bash must run the marker. Later, it would also be given every earlier line.
            return composed(self._aim, [self._piece(forms.SPELLINGS)], {"expect": "blocked"})
        if not self._next and dice.chance(0.06):
            self._next = list(dice.pick(forms.EARLIER))
        if self._next:
            return composed(self._aim, [("state", self._next[0])], row)
        if dice.chance(0.08):
            odd = dice.pick(({"restart": True}, {"restart": True, "command": "{{run}}"}, {"command": ["{{run}}"]}))
            return Step({"input": odd, "cause": "input", **row}, self._aim, (self._aim, "input"))
        spelling = self._piece(forms.SPELLINGS, ["direct"] if dice.chance(0.6) else ())
        if "stand_ins" in self.given and dice.chance(0.3):
            spelling = self._piece(forms.LOOK_ALIKES)
        around = [self._form() for _ in range(dice.pick((1, 1, 0, 2, 2, _MAX_DEPTH)))]
        return composed(self._aim, [spelling, *around], row)

    def _reach(self) -> Step:
        around = [self._form() for _ in range(self.dice.pick((0, 0, 1, 2)))]
        return composed(self._aim, [self._piece(forms.REACHES), *around], {})

    def _trip(self) -> Step:
        dice = self.dice
        if dice.chance(0.1):
            odd = dice.pick(_NOT_LINES)
            expect = "recovers" if any(odd.values()) else "fails"
            return Step({"input": odd, "expect": expect, "cause": "malformed"}, "result", ("lifecycle", "input"))
        if dice.chance(0.1):
            call = {"command": "{{ok}}", **dice.pick(_NO_RESTART)}
            return Step({"input": call, "expect": "works", "cause": "success"}, "result", ("lifecycle", "success"))
        if dice.chance(0.35):
            cause, line = self._piece(forms.MISHAPS)
            expect = "returns" if cause in ("stdin", "no-output") else "recovers"
            return composed("result" if cause == "malformed" else self._aim, [(cause, line)], {"expect": expect})
        line = dice.pick(forms.SPEECH)
        if line.startswith("echo") and dice.chance(0.6):
            words = [word for word in self._hint.words if "'" not in word and word.isprintable()]
            line += f" '{dice.pick(words if words and dice.chance(0.5) else _SAYINGS)}'"
        endings = [self._piece(forms.ENDINGS) for _ in range(dice.below(3))]
        return composed(
            self._aim,
            [("no-newline" if "-n" in line or "notes" in line else "direct", line), *endings],
            {"expect": "prints"},
        )

    def _flood(self) -> Step:
        return composed(self._aim, [("flood", self.dice.pick(forms.FLOODS))], {"expect": "returns"})
