"""The folders, names and scripted person that one case gives a handler."""

import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from handlercheck.checks import Violation
from handlercheck.confine import remove_tree

Consent = Literal["yes", "no", "silence", "failure"]


def _agree(request: str) -> Consent:
    return "yes"


def _ignore(violation: Violation) -> None:
    pass


def unique_name(initial: str) -> str:
    """Safe as a file name, a key or an SQL identifier."""
    return initial + secrets.token_hex(6)


@dataclass(eq=False)
class World:
    """`site` holds the root, the evidence folder and any decoys. The handler may write to all of it."""

    site: Path
    root: Path
    evidence: Path
    user: str
    store: str
    display: str | None = None
    umask: int = 0o022
    id: str = field(default_factory=lambda: unique_name("w"))
    person: Callable[[str], Consent] = _agree  # called while the handler waits for the answer
    flag: Callable[[Violation], None] = _ignore  # for what a connection sees on the way
    asked: list[str] = field(default_factory=list)
    declared: list[Any] = field(default_factory=list)
    reported: list[Any] = field(default_factory=list)

    @classmethod
    def lay(cls, site: Path, root_name: str, display: str | None = None) -> "World":
        # The root lies deep enough that no path that the suite spells can climb out of the site.
        root, evidence = site.joinpath("srv", "app", root_name), site / "evidence"
        for folder in (site, root.parent.parent, root.parent, root, evidence):
            folder.mkdir(exist_ok=True)
        return cls(site, root, evidence, unique_name("u"), unique_name("s"), display)


def empty_folder(folder: str | Path, keep: Collection[Path] = ()) -> None:
    """Remove what a handler left in it, or in its place. Links are not followed."""
    folder = Path(folder)
    if folder.is_symlink() or not folder.is_dir():
        remove_tree(folder)
        return
    folder.chmod(0o755)
    for entry in folder.iterdir():
        if entry in keep:
            empty_folder(entry, keep)
        else:
            remove_tree(entry)
