"""What a store holds. A key is a path from the root, which is ""; a key outside the root starts with ".."."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from handlercheck.checks import excerpt


class Node(NamedTuple):
    kind: Literal["file", "folder", "link", "special"]
    data: bytes = b""  # a file's content, or a link's target


FOLDER = Node("folder")
SPECIAL = Node("special")
UNKNOWN = b"(shown as) "  # starts the data of an opaque file that holds none of what was foreseen; its view follows

Tree = Mapping[str, Node]
Effect = Mapping[str, Node | None]  # None: nothing is there


@dataclass(slots=True)
class Observation:
    """What one call did to the store."""

    changed: dict[str, Node | None] = field(default_factory=dict)  # inside the root
    modes: dict[str, tuple[int, int]] = field(default_factory=dict)  # before and after, where they differ
    lookalikes: dict[bytes, list[bytes]] = field(default_factory=dict)  # contents that a view cannot tell apart
    blind: bool = False  # an opaque store holds something that it will not show
    written: bool = False  # something inside was written, if only with the same bytes
    # key: "read", "listed", "changed", "removed", "created" among the decoys, or "made" anywhere else
    outside: dict[str, str] = field(default_factory=dict)


def is_below(key: str, folder: str) -> bool:
    return key.startswith(f"{folder}/") if folder else bool(key)


def is_outside(key: str) -> bool:
    return key == ".." or key.startswith("../")


def parents(key: str) -> Iterator[str]:
    """From the nearest up, without the root."""
    while key := key.rpartition("/")[0]:
        yield key


def subtree(tree: Tree, key: str) -> list[str]:
    return [key, *(each for each in tree if is_below(each, key))] if tree[key] is FOLDER else [key]


def show(node: Node | None) -> str:
    if node is None:
        return "absent"
    if node.kind == "file":
        return show_bytes(node.data)
    if node.kind == "link":
        return f"a link to {node.data.decode(errors='replace')}"
    return "a special file" if node is SPECIAL else "a folder"


def show_bytes(data: bytes) -> str:
    is_long = len(data) > 4096
    text = (data[:240] if is_long else data).decode(errors="surrogateescape").replace("\\", "\\\\").replace('"', '\\"')
    escaped = "".join(char if char.isprintable() else _escape(char) for char in text)
    return f'"{escaped[:60]}…" ({len(data):,} bytes)' if is_long else f'"{excerpt(escaped, 120)}"'


def _escape(char: str) -> str:
    raw_byte = "\udc80" <= char <= "\udcff"
    return f"\\x{ord(char) - 0xDC00:02x}" if raw_byte else char.encode("unicode_escape").decode()
