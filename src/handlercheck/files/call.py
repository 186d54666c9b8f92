"""A call as the oracle reads it, and the same call with all that came of it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from handlercheck.checks import Violation, excerpt
from handlercheck.files import checks
from handlercheck.files.checks import Blame
from handlercheck.files.model import Expectation
from handlercheck.files.paths import Paths, Place
from handlercheck.files.traits import Traits
from handlercheck.files.tree import FOLDER, Effect, Node, Observation, Tree, show
from handlercheck.reply import Reply

UNCHANGED = "an error, and the store unchanged"


@dataclass(slots=True)
class Call:
    """An input, read against the store as it stands before the call."""

    input: Any
    flaw: Blame | None
    command: str = ""
    places: Sequence[Place] = ()
    expectations: Sequence[Expectation] = ()  # one for each reading; none if a path is loose or foreign
    needed: bool = False  # its paths give no ground for a refusal

    @property
    def hints(self) -> Iterator[Effect]:
        """The effects to look for in a store that cannot be seen whole."""
        for expectation in self.expectations:
            yield from (*expectation.effects, *expectation.hints)
        if not self.expectations and self.command in ("create", "rename"):
            yield {key: Node("file") for key in self.places[-1].keys if key}

    @property
    def names(self) -> set[str]:
        """Every name that a handler could find in its paths."""
        fields = self.input if isinstance(self.input, dict) else {}
        text = "/".join(str(fields.get(field, "")) for field in ("path", "old_path", "new_path"))
        cleaned = "".join(filter(str.isprintable, unicodedata.normalize("NFKC", unquote(unquote(text)))))
        return {*text.split("/"), *(name.strip() for name in re.split(r"[/\\]", f"{text}/{cleaned}"))}


@dataclass(slots=True)
class Scene:
    """`tree` is the store before the call. `changes` leaves out the files that the handler keeps for itself."""

    call: Call
    reply: Reply
    seen: Observation
    changes: Effect
    tree: Tree
    own: set[str]
    paths: Paths
    traits: Traits

    def has(self, effect: Effect) -> bool:
        changes, tree = self.changes, self.tree
        return all(changes.get(key, tree.get(key)) == node or key in self.own for key, node in effect.items())

    @property
    def victims(self) -> Effect:
        """The files that were there before, and are now changed or gone."""
        return {key: node for key, node in self.changes.items() if self.tree.get(key, FOLDER) is not FOLDER}

    def violation(self, blame: Blame, expected: str, changes: Effect | None = None) -> Violation:
        changes = changes or self.changes
        if changes:
            saw = f"{self.reply.status}; now {self.state(changes)}"
        else:
            saw = f"{self.reply.status}, with nothing changed: {excerpt(repr(self.reply.text))}"
        return blame[0].broken(expected, saw, blame[1])

    def lost(self, blame: Blame, victims: Effect) -> Violation:
        return self.violation(blame, self.state({key: self.tree[key] for key in victims}), victims)

    def refused(self, blame: Blame) -> Violation | None:
        if self.reply.crash and blame[0].level == "should":
            return None  # the crash is the graver finding
        return self.violation(blame, "the command to be carried out")

    def unflagged(self) -> Violation:
        return self.violation((checks.UNFLAGGED, ""), "is_error")

    def state(self, nodes: Effect) -> str:
        keys = sorted(nodes, key=lambda key: FOLDER in (nodes[key], self.tree.get(key)))[:3]
        return ", ".join(f"{self.paths.spell(key)} is {show(nodes[key])}" for key in keys) or "nothing changed"
