"""The Landlock ruleset, and what each version of Landlock leaves to the supervisor or leaves open."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope, abi_version, fs_for_abi, scope_for_abi

_DEVICES = [Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts")]
_READ = AccessFS.EXECUTE | AccessFS.READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE | AccessFS.IOCTL_DEV | AccessFS.RESOLVE_UNIX


def obstacle() -> str | None:
    try:
        rights = fs_for_abi(abi_version())
    except OSError as error:
        return str(error)
    # Without REFER no file can move between folders, which would fail honest handlers.
    return None if AccessFS.REFER in rights else "it needs Linux 5.19 or later, with Landlock enabled"


@contextlib.contextmanager
def ruleset(writable: Sequence[Path], sockets: Sequence[Path]) -> Iterator[Ruleset]:
    """Ports are left to the supervisor: Landlock cannot tell 127.0.0.1:443 from any other host's 443."""
    abi = abi_version()
    changes = fs_for_abi(abi) & ~_READ
    scoped = scope_for_abi(abi) & (Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    with Ruleset(handled_fs=changes, handled_net=AccessNet.NONE, scoped=scoped) as rules:
        for path in writable:
            rules.allow_path(path, changes if path.is_dir() else _WRITE_FILE)
        for path in filter(Path.exists, [*_DEVICES, *sockets]):
            rules.allow_path(path, _WRITE_FILE)
        yield rules


def left_open() -> list[str]:
    """The groups of system calls that the supervisor must vet, besides the network's."""
    return ["metadata", "limits"] + ([] if Scope.SIGNAL in scope_for_abi(abi_version()) else ["signals"])


def unenforced() -> list[str]:
    gaps = ["Landlock leaves this user's other terminals and System V IPC objects within the subject's reach."]
    if AccessFS.TRUNCATE not in fs_for_abi(abi_version()):
        gaps.append("Before Linux 6.2, Landlock lets a file outside be emptied by opening it read-only with O_TRUNC.")
    return gaps
