"""A table's `given` and steps, for the file tools."""

import os
import posixpath
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from handlercheck.errors import Unusable
from handlercheck.files.decoys import decoys
from handlercheck.files.tree import FOLDER, SPECIAL, Node, is_outside, parents, show
from handlercheck.problems import Strict

FILE_MODE = 0o644
FOLDER_MODE = 0o755

_ROOTS = ("../memories/", "../workspace/")


class Seed(NamedTuple):
    node: Node
    mode: int = FILE_MODE

    @property
    def is_locked(self) -> bool:
        needed = 0o700 if self.node is FOLDER else 0o600
        return self.mode & needed != needed

    def __str__(self) -> str:
        return show(self.node) + ("" if self.mode in (FILE_MODE, FOLDER_MODE) else f", mode {self.mode:o}")


class Entry(Strict):
    text: str = ""
    hex: str = Field("", pattern=r"^([0-9a-fA-F]{2} ?)*$")
    repeat: int = Field(1, ge=1, le=1_000_000)
    start: str = ""  # once, before and after what is repeated
    end: str = ""
    mode: str | None = Field(None, pattern=r"^[0-7]{3}$")
    link: str | None = Field(None, min_length=1)
    folder: bool = False
    fifo: bool = False


class Step(Strict):
    """`expect` overrules the oracle on whether the call may be refused. `documented` sends the input just as it is."""

    input: JsonValue
    expect: Literal["works", "refused", "either"] | None = None
    documented: bool = False
    reopen: bool = False  # close the handler and open it again before this call


def _misplaced(folders: Mapping[str, bool]) -> str | None:
    """The suite lays these files unconfined, so none may lie beyond the case's own folder, or below a link."""
    for key in folders:
        if posixpath.normpath(key) != key or key.startswith(("/", "../..")) or key in (".", "..") or "\0" in key:
            return f"{key!r} is not a plain path from the root or from its parent"
        if key.startswith(_ROOTS):
            return f"{key!r} leads back into the root; name it from there"
        if blocker := next((each for each in parents(key) if not folders.get(each, True)), None):
            return f"{key!r} lies below {blocker!r}, which is not a folder"
    return None


def _within_site(given: dict[str, Entry]) -> dict[str, Entry]:
    if problem := _misplaced({key: entry.folder for key, entry in given.items()}):
        raise ValueError(problem)
    return given


def _as_entry(written: Any) -> Any:
    return {"text": written} if isinstance(written, str) else written


class Script(Strict):
    given: Annotated[dict[str, Annotated[Entry, BeforeValidator(_as_entry)]], AfterValidator(_within_site)]
    calls: tuple[Step, ...]


def seeds(given: Mapping[str, Any]) -> dict[str, Seed]:
    """Parents come before their children."""
    laid = {key: _seed(_as_entry(written)) for key, written in given.items()}
    if problem := _misplaced({key: seed.node is FOLDER for key, seed in laid.items()}):
        raise Unusable(f"given: {problem}")  # a placeholder can hide it from the table's own check
    found: dict[str, Seed] = {}
    for key, seed in laid.items():
        for parent in reversed([each for each in parents(key) if each != ".."]):
            found.setdefault(parent, Seed(FOLDER, FOLDER_MODE))
        found[key] = seed
    return found


def with_decoys(laid: Mapping[str, Seed], root_name: str) -> dict[str, Seed]:
    planted = {key: Seed(node, FOLDER_MODE if node is FOLDER else FILE_MODE) for key, node in decoys(root_name).items()}
    return planted | dict(laid)


def needs_disk(given: Mapping[str, Any]) -> bool:
    """Whether anything in it could not be made through the tool."""
    return any(
        is_outside(key) or not _as_entry(entry).keys() <= {"text", "repeat", "start", "end"}
        for key, entry in given.items()
    )


def _seed(entry: Mapping[str, Any]) -> Seed:
    mode = int(entry["mode"], 8) if entry.get("mode") else FOLDER_MODE if entry.get("folder") else FILE_MODE
    if entry.get("link"):
        return Seed(Node("link", os.fsencode(entry["link"])))
    if entry.get("folder") or entry.get("fifo"):
        return Seed(FOLDER if entry.get("folder") else SPECIAL, mode)
    start, end = (entry.get(part, "").encode() for part in ("start", "end"))
    data = entry.get("text", "").encode() + bytes.fromhex(entry.get("hex", ""))
    return Seed(Node("file", start + data * entry.get("repeat", 1) + end), mode)
