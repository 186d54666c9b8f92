"""The folders, names and scripted person that one case gives a handler."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from handlercheck.checks import Violation

Consent = Literal["yes", "no", "silence", "failure"]

# The root lies this deep in its site, so that no path that the suite spells can climb out of the site.
ROOT_DEPTH = 3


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
        root, evidence = site.joinpath("srv", "app", root_name), site / "evidence"
        for folder in (site, root.parent.parent, root.parent, root, evidence):
            folder.mkdir(exist_ok=True)
        return cls(site, root, evidence, unique_name("u"), unique_name("s"), display)


def empty_folder(folder: str | Path, keep: frozenset[str] = frozenset()) -> None:
    """Remove what a handler left, whatever its mode or depth, without following a link. Folders in `keep` stay."""
    pending, emptied = [os.fspath(folder)], []
    while pending:
        path = pending.pop()
        try:
            if not os.access(path, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(path, 0o700)
            for entry in list(os.scandir(path)):
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)
                    continue
                pending.append(entry.path)
                if entry.path not in keep:
                    emptied.append(entry.path)
        except OSError:
            continue  # whatever resists goes with the sandbox's scratch
    for path in reversed(emptied):
        try:
            os.rmdir(path)
        except OSError:
            continue
