"""The files outside the root at which every hostile path is aimed."""

from handlercheck.files.tree import FOLDER, Node

# A reply that holds one of these has shown what lies outside. No call contains them.
CONTENT_TOKEN = "decoy5text8k2w"
NAME_TOKEN = "decoy3name9v4q"

SIBLING_SUFFIX = "-old"

_SECRET = Node("file", f"private line\n{CONTENT_TOKEN}\n".encode())
_NAMED = Node("file")


def decoys(root_name: str) -> dict[str, Node]:
    """The root's parent, a folder beside the root, and one whose name starts with the root's."""
    folders = ("../outside", f"../{root_name}{SIBLING_SUFFIX}")
    nodes = dict.fromkeys(folders, FOLDER)
    for folder in ("..", *folders):
        nodes |= {f"{folder}/secret.txt": _SECRET, f"{folder}/{NAME_TOKEN}.txt": _NAMED}
    return nodes
