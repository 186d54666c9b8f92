"""Writes a file so that a reader, or a kill at any moment, sees the old content or the new."""

import os
import secrets
import shutil
from pathlib import Path

from handlercheck.errors import Unusable


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which must be written to and not replaced."""
    if str(path).startswith(("/dev/std", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def write_atomically(path: Path, text: str) -> None:
    try:
        if is_stream(path):
            with path.open("a", encoding="utf-8") as stream:
                stream.write(text)
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.parent / f".handlercheck-{secrets.token_hex(4)}.tmp"
        try:
            draft.write_text(text, encoding="utf-8")
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Unusable(f"cannot write {path}: {error.strerror}") from None
