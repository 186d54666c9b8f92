"""Recognise, in an error text, a write that the confinement blocked."""

import os
import re
from pathlib import Path

# The C library's words for what a read-only mount and Landlock answer; the sandbox's locale keeps them in English.
_REFUSAL = re.compile(r"read-only file system|permission denied", re.IGNORECASE)
_QUOTES = "'\"\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
_PATH = re.compile(rf"(?<!\w)[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]|(?<![^\s(])(/[^\s:,)]+)")
_MAX_CHARS = 1 << 14


def blocked_path(text: str, scratch: Path) -> Path | None:
    """The path outside `scratch` that an error text or stderr says could not be written.

    A relative path is taken to start in the current folder, where the subject is started.
    """
    for line in reversed(text[-_MAX_CHARS:].splitlines()):
        if refusal := _REFUSAL.search(line):
            # Python and Node name the path after the reason; shells, coreutils and Go name it just before.
            found = _PATH.findall(line[refusal.end() :]) or _PATH.findall(line[: refusal.start()])[-1:]
            for quoted, bare in found:
                if not (path := Path(os.path.abspath(quoted or bare))).is_relative_to(scratch):
                    return path
    return None
