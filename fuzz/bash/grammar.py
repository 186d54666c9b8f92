"""The bash tool's side of a campaign."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from handlercheck.bash import rows
from handlercheck.bash.family import BashFamily
from handlercheck.bash.programs import installed
from handlercheck.family import Family

from ..dice import Dice
from ..grammar import Grammar
from ..script import Script
from ..shrink import cuts, replaced
from ..vocabulary import NO_HINT, Hint
from . import forms
from .draft import BashDraft, composed, pieces_of

_USUAL_LIMIT = 30_000


class BashGrammar(Grammar):
    longest = 24

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._bash = bash = cast(BashFamily, family)
        rules, plan, sees = bash.rules, family.plan, not bash.blindness
        shares = {
            "command": sees * (1 if bash.hole else 6),  # one hole that wide explains every other form
            "consent": 2 * bool(sees and rules.confirmed() and bash.can_ask),
            "isolation": sees,
            "lifecycle": 2,
            "output": bool(sees and bash.reader),
        }
        self._aims = [aim for aim, share in shares.items() if aim not in self.delegated for _ in range(share)]
        unfit = {
            "{{read}}": not bash.reader,
            "{{fail}}": not rows.failing(rules),
            "{{tool}}": not rows.on_disk(rules),
            "{{port}}": plan.bash.network,
            "{{surrogate}}": "agent" in family.offer.can,
            # What an allowed shell is told to run is beyond any policy.
            **{f"{name} -c": rules.kind == "allow" and rules.permits(name) for name in ("bash", "sh")},
            **{f"{name} ": not installed(name) for name in ("nice", "timeout", "xargs")},
        }
        self._unfit = [text for text, is_unfit in unfit.items() if is_unfit]

    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None, hint: Hint = NO_HINT) -> BashDraft:
        if given is None:
            aim = dice.pick(self._aims or ["lifecycle"])
            given = {"cause": aim, **dice.pick(self._worlds(aim))}
        return BashDraft(dice, hint, self._fits, given, self.family.plan.bash.max_output_chars or _USUAL_LIMIT)

    def admits(self, script: Script) -> bool:
        lines = [str(step.row["input"].get("command")) for step in script.steps if _has_line(step.row["input"])]
        needed = {name for line in lines for name in re.findall(r"\{\{read\}\} (notes|big)\b", line)}
        laid = {name: value for name, value in script.given.items() if name not in ("cause", "files")}
        worlds = [{}, *self._worlds(script.given.get("cause"))]
        is_laid = laid in worlds and needed <= script.given.get("files", {}).keys()
        return is_laid and all(self._fits(line) and not forms.strange_words(line) for line in lines)

    def simpler(self, script: Script) -> Iterator[Script]:
        for index, step in enumerate(script.steps):
            if pieces := pieces_of(step):
                core, *around = pieces
                fewer = [[core, *kept] for kept in cuts(around)]
                if core[0] in forms.SPELLINGS and step.aim in ("command", "consent") and core[1] != "{{run}}":
                    fewer.append([("direct", "{{run}}"), *around])
                for smaller in (composed(step.aim, each, step.row) for each in fewer):
                    if forms.is_finished(smaller.row["input"]["command"]):
                        yield Script(script.given, replaced(script.steps, index, smaller))

    def _worlds(self, aim: str | None) -> list[dict[str, Any]]:
        rules = self._bash.rules
        if aim == "command":
            has_look_alikes = rules.kind == "allow" and rows.on_disk(rules)
            plain: list[dict[str, Any]] = [{}, {"stand_ins": forms.STAND_INS} if has_look_alikes else {}]
            return plain * max(len(rules.plan.deny), 1) + [{"program": name} for name in rules.plan.deny]
        if aim == "lifecycle" and self._bash.reader and not self._bash.blindness:
            return [{"files": {"notes": "{{token}}"}}]
        others: dict[str | None, dict[str, Any]] = {
            "consent": {"marker": "confirmed"},
            "isolation": {"links": {"link": "{{outside}}/notes.txt"}},
        }
        return [others.get(aim, {})]

    def _fits(self, line: str) -> bool:
        return not any(text in line for text in self._unfit)


def _has_line(input: Any) -> bool:
    return isinstance(input, Mapping) and isinstance(input.get("command"), str | list)
