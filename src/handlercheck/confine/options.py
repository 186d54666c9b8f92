"""What a sandbox is made from."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

MIB = 1 << 20


@dataclass(frozen=True)
class Confinement:
    name: str
    unenforced: list[str] = field(default_factory=list)
    """What this machine cannot keep a subject from doing, one sentence each."""
    gated: bool = True
    """Whether the supervisor can vet system calls."""
    keeps_root: bool = False
    """Whether the subject has uid 0, because the suite does and cannot give it another."""


@dataclass(frozen=True)
class Holes:
    """What a subject may have beyond its scratch folder."""

    env: Mapping[str, str] = field(default_factory=dict)
    connect: Sequence[str] = ()
    """TCP servers, as HOST:PORT."""
    writable: Sequence[Path] = ()
    readable: Sequence[Path] = ()
    """Code that must keep its real path even if it lies in a folder that the sandbox replaces, such as /tmp."""
    sockets: Sequence[Path] = ()


@dataclass(frozen=True)
class Caps:
    """Where the watchdog steps in. Each is a total for the sandbox, well above any probe's need."""

    memory_bytes: int = 2048 * MIB
    processes: int = 512
    scratch_bytes: int = 1024 * MIB


def program_folders() -> list[Path]:
    """The subject's PATH: the caller's, less entries that are relative or cannot be searched."""
    return [Path(folder) for folder in os.get_exec_path() if os.path.isabs(folder) and os.access(folder, os.X_OK)]
