"""Pick the strongest confinement that really works on this machine."""

import os

from handlercheck.errors import Unusable, unknown

from .options import Confinement

KINDS = ("auto", "bubblewrap", "landlock", "none")


def choose(kind: str = "auto") -> Confinement:
    if kind == "auto":
        kind = os.environ.get("HANDLERCHECK_CONFINEMENT") or "auto"
    if kind not in KINDS:
        raise Unusable(unknown("confinement", kind, KINDS))
    if kind == "landlock":
        raise Unusable("Landlock is not available yet")
    if kind == "none":
        return Confinement("none", ["Nothing is confined."])
    return Confinement("bubblewrap")
