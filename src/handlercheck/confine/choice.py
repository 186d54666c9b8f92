"""Pick the strongest confinement that really works on this machine."""

import functools
import os
import shutil
import sys
from collections.abc import Iterator

from handlercheck.errors import Unusable, unknown

from .options import Confinement
from .sandbox import Sandbox

KINDS = ("auto", "bubblewrap", "landlock", "none")
_ADVICE = (
    "Install bubblewrap and allow user namespaces, or run the suite in a Linux container. "
    "If this machine or container is disposable, --unconfined runs the subject without confinement."
)


def choose(kind: str = "auto") -> Confinement:
    """Start a trial sandbox of each candidate, and return the first that runs a command."""
    if kind == "auto":
        kind = os.environ.get("HANDLERCHECK_CONFINEMENT", "").strip().lower() or "auto"
    if kind not in KINDS:
        raise Unusable(unknown("confinement", kind, KINDS))
    if sys.platform != "linux":
        raise Unusable("subjects can be confined and supervised only on Linux; run the suite in a Linux container")
    if kind == "none":
        return Confinement("none", ["The subject is not confined: it can do whatever this user can."], gated=False)
    return _first_working(("bubblewrap", "landlock") if kind == "auto" else (kind,))


@functools.cache
def _first_working(names: tuple[str, ...]) -> Confinement:
    reasons = {}
    for name in names:
        try:
            for candidate in _bubblewrap() if name == "bubblewrap" else _landlock():
                if (reason := _failure(candidate)) is None:
                    return candidate
                reasons[name] = reason
        except Unusable as error:
            reasons[name] = str(error)
    lines = "".join(f"\n  {name}: {reason}" for name, reason in reasons.items())
    raise Unusable(f"the subject cannot be confined on this machine, so nothing was run.{lines}\n{_ADVICE}")


def _bubblewrap() -> Iterator[Confinement]:
    if not shutil.which("bwrap"):
        raise Unusable("bwrap is not installed")
    yield Confinement("bubblewrap")
    gap = "Without seccomp notifications, a Unix socket outside /run and the temporary folders can be reached."
    yield Confinement("bubblewrap", [gap], gated=False)


def _landlock() -> Iterator[Confinement]:
    from . import landlock

    if obstacle := landlock.obstacle():
        raise Unusable(obstacle)
    yield Confinement("landlock", landlock.unenforced())
    if os.geteuid() == 0:
        gap = "Without user namespaces the subject keeps uid 0, though with no capability."
        yield Confinement("landlock", [*landlock.unenforced(), gap], keeps_root=True)


def _failure(candidate: Confinement) -> str | None:
    try:
        with Sandbox(candidate) as box:
            child = box.spawn(["/bin/sh", "-c", ": > trial"])
            return None if child.wait() == 0 else child.stderr_tail().strip()
    except Unusable as error:
        return str(error)
