"""A commented plan to start from. It is sound as it stands."""

from collections.abc import Collection
from importlib.resources import files

from handlercheck import spec


def template(families: Collection[str] = spec.FAMILIES) -> str:
    """The template's text, with a section for each of `families` only."""
    text = files(__package__).joinpath("template.toml").read_text(encoding="utf-8")
    unwanted = tuple(f"[{family}]" for family in spec.FAMILIES if family not in families)
    return "\n\n".join(block for block in text.split("\n\n") if not block.startswith(unwanted))
