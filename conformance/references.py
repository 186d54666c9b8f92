"""The reference handlers, which are the default subject."""

from pathlib import Path

from handlercheck import fixtures

_PLAN = "client-tool-plan.toml"
_PLANS = {
    "memory.py": _PLAN,
    "memory_sqlite.py": "sqlite-plan.toml",
    "editor.py": _PLAN,
    "bash.py": _PLAN,
    "computer.py": _PLAN,
    "dispatcher.py": _PLAN,
}


def references() -> dict[Path, Path]:
    """Each adapter, and its plan."""
    folder = Path(fixtures.__file__).with_name("reference")
    return {folder / adapter: folder / plan for adapter, plan in _PLANS.items()}
