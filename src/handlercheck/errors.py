"""The error that ends a run with exit status 2."""

import difflib
from collections.abc import Iterable


class Unusable(Exception):
    """The run cannot give a verdict. The message says what to fix."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """Say that `name` is not a known `kind`, and offer the nearest valid name."""
    names = sorted(valid)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
    return f"unknown {kind} {name!r}; {hint}"
