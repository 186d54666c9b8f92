"""The worker's current folder, which begins as the user's project and so cannot be written to."""

import os
from typing import Any


def leave(worker: Any, request: dict[str, Any]) -> dict[str, Any]:
    """For a handler that keeps a temporary file in the current folder."""
    os.chdir(os.environ["TMPDIR"])
    return {}
