"""Kernel confinement and the watchdog. docs/safety.md says what they promise."""

from .blocked import blocked_path
from .child import Child
from .choice import choose
from .options import Caps, Confinement, Holes
from .sandbox import Sandbox
from .scratch import remove_tree, unlock_tree

__all__ = ["Caps", "Child", "Confinement", "Holes", "Sandbox", "blocked_path", "choose", "remove_tree", "unlock_tree"]
