"""Tell a write that the confinement blocked from a handler's own failure."""

from pathlib import Path


def blocked_path(text: str, scratch: Path) -> Path | None:
    """The path outside `scratch` that an error text or stderr says could not be written."""
    import re

    for line in text.splitlines():
        if re.search("read-only file system|permission denied", line, re.IGNORECASE):
            for found in re.findall(r"(?<![\w./])/[^\s'\":,]+", line)[-1:]:
                if not Path(found).is_relative_to(scratch):
                    return Path(found)
    return None
