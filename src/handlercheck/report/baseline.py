"""The baseline as a file that people edit."""

import json
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from handlercheck.atomic import write_atomically
from handlercheck.checks import Level
from handlercheck.errors import Unusable
from handlercheck.problems import Strict, one_of, validate
from handlercheck.report.model import Contract, Waiver
from handlercheck.spec import LOOP, TOOLS
from handlercheck.userfiles import read_data, read_text

HEADER = """\
# Findings that do not fail the gate. `--update-baseline` keeps this file current.
# Give each entry a `reason` of your own, and if you like a last day, as in `expires = 2030-12-31`.
format = 1
"""


def _day(written: Any) -> Any:
    if type(written) is date:
        return written
    try:
        return date.fromisoformat(written)
    except (TypeError, ValueError):
        raise ValueError("write the day as year-month-day, as in 2030-12-31") from None


def _said(reason: str) -> str:
    if not reason.strip():
        raise ValueError("say why this finding is waived")
    return reason


class Entry(Strict):
    tool: Annotated[str, one_of("tool", [*TOOLS, LOOP.type])]
    contract: Contract
    check: str
    cause: str = ""
    level: Level = "must"
    reason: Annotated[str, AfterValidator(_said)]
    expires: Annotated[date, BeforeValidator(_day)] | None = None
    cases: list[str]


class Content(Strict):
    format: Literal[1] = 1
    waive: list[Entry] = Field(default_factory=list)


class Baseline:
    def __init__(self, path: Path, to_update: bool = False) -> None:
        if path.suffix.lower() not in (".toml", ".json"):
            raise Unusable(f"{path}: a baseline is TOML or JSON; end its name in .toml or .json")
        self.path = path
        self._exists = os.path.exists(path)
        if not self._exists and not to_update:
            raise Unusable(f"there is no baseline at {path}; add --update-baseline to write it")
        entries = validate(Content, read_data(path), str(path)).waive if self._exists else []
        self.waivers = [Waiver(**entry.model_dump()) for entry in entries]
        seen: dict[tuple[str, ...], int] = {}
        for place, waiver in enumerate(self.waivers):
            if seen.setdefault(waiver.key, place) != place:
                raise Unusable(f"{path}: waive[{place}] has the same cause as waive[{seen[waiver.key]}]; keep one")

    def save(self, waivers: Sequence[Waiver]) -> str:
        """Gives a line that says what changed."""
        if not self._exists or list(waivers) != self.waivers:
            is_toml = self.path.suffix.lower() == ".toml"
            write_atomically(self.path, self._as_toml(waivers) if is_toml else _as_json(waivers))
        old, new = ({waiver.key for waiver in each} for each in (self.waivers, waivers))
        return f"{self.path}: {len(new - old)} added, {len(old - new)} removed, {len(old & new)} kept"

    def _as_toml(self, waivers: Sequence[Waiver]) -> str:
        """Edited in place, so that comments stay."""
        import tomlkit

        document = tomlkit.parse(read_text(self.path) if self._exists else HEADER)
        if not self.waivers:
            document.pop("waive", None)
            document.add(tomlkit.nl()).add("waive", tomlkit.aot())
        tables: Any = document["waive"]
        due = {waiver.key: waiver for waiver in waivers}
        for place, old in reversed(list(enumerate(self.waivers))):
            if (new := due.pop(old.key, None)) is None:
                del tables[place]
            elif new != old:
                tables[place].update(level=new.level, cases=tomlkit.item(new.cases).multiline(True))
        for new in due.values():
            tables.append(_entry(new) | {"cases": tomlkit.item(new.cases).multiline(True)})
        return tomlkit.dumps(document)


def _as_json(waivers: Sequence[Waiver]) -> str:
    return json.dumps({"format": 1, "waive": list(map(_entry, waivers))}, indent=2, ensure_ascii=False) + "\n"


def _entry(waiver: Waiver) -> dict[str, Any]:
    written = waiver.model_dump(mode="json")
    return {key: written[key] for key in Entry.model_fields if written[key] not in (None, "")}
