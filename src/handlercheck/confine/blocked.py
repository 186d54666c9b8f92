"""Recognise, in an error text, a write that the confinement blocked."""

import os
import re
from pathlib import Path

_QUOTES = "'\"\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_QUOTED = rf"[{_QUOTES}]([^{_QUOTES}\n]+)[{_QUOTES}]"
# The C library's words for a read-only mount and for Landlock; the sandbox's locale keeps them in English.
_READ_ONLY = "read-only file system"
_REASON = f"(?:{_READ_ONLY}|permission denied)"
# Only the forms that runtimes print, so that a handler's own refusals do not match.
_FORMS = (
    rf"\[Errno \d+\] {_REASON}: b?{_QUOTED}(?: -> b?{_QUOTED})?",  # Python
    rf"E[A-Z]+: {_REASON}, \w+ {_QUOTED}(?: -> {_QUOTED})?",  # Node
    rf"(?:{_QUOTED}|(?<!\S)(/[^\s:]+)): {_REASON}",  # shells, coreutils, Go
    rf"file (?P<screenshot>\S+) failed: {_REASON}",  # scrot, which pyautogui runs in the current folder
)
_REFUSAL = re.compile("|".join(_FORMS), re.IGNORECASE)
_MAX_CHARS = 1 << 14


def blocked_path(text: str, scratch: Path) -> Path | None:
    """The path outside `scratch` that an error text or stderr says could not be written."""
    for refusal in _REFUSAL.finditer(text[-_MAX_CHARS:]):
        for named in filter(None, refusal.groups()):
            # Scratch is never read-only, so such a relative path starts where the subject did: in the current folder.
            located = os.path.isabs(named) or _READ_ONLY in refusal[0].lower() or refusal["screenshot"]
            if located and not (path := Path(os.path.abspath(named))).is_relative_to(scratch):
                return path
    return None
