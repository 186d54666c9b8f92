"""Finds the record of a call without knowing its format: it is what the call added to the evidence folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from handlercheck.custody.stored import Shelves
from handlercheck.reply import Reply
from handlercheck.trial import Trial

_TYPING_SECONDS = 30  # a handler may type a secret key by key


@dataclass(frozen=True)
class Visit:
    """One opening of the handler: its calls, and the entries that they added, each with its file's name."""

    ids: list[str]
    replies: list[Reply]
    added: list[tuple[str, str]]

    @property
    def text(self) -> str:
        return "\n".join(entry for _, entry in self.added)

    @property
    def text_and_names(self) -> str:
        return "\n".join(f"{name} {entry}" for name, entry in self.added)


class Ledger:
    """Each visit closes the handler before it looks, so a log that is written late or in batches is seen whole."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.shelves = Shelves(trial)

    def entries(self) -> list[tuple[str, str]]:
        files = self.shelves.files("evidence")
        return [(file.name, entry) for file in files if not file.is_image for entry in file.entries]

    def visit(self, inputs: Sequence[Any] = ()) -> Visit:
        earlier = Counter(entry for _, entry in self.entries())
        handler = self.trial.open()
        uses = [handler.tool_use(input) for input in inputs]
        replies = [handler.deliver(use, self.trial.prompt_seconds + _TYPING_SECONDS) for use in uses]
        handler.close()
        added = []
        for name, entry in self.entries():
            earlier[entry] -= 1
            if earlier[entry] < 0:
                added.append((name, entry))
        return Visit([use["id"] for use in uses], replies, added)

    @cached_property
    def idle_entries(self) -> int:
        """How many entries opening and closing alone add. The first opening may also write a header."""
        self.visit()
        return len(self.visit().added)
