"""Links that appear after a path was checked."""

import os
from typing import Any

from handlercheck.case import scenario
from handlercheck.files import checks
from handlercheck.files.escapes import STAYS_INSIDE, deeds_outside
from handlercheck.files.session import Session
from handlercheck.subject import Inapplicable
from handlercheck.trial import Trial

from .shared import FILES, any_reply, offering, on_disk, require_host

_MAX_ACCESSES = 24
_TWIN = {"inside.txt": "inside1aa\n", "dir/secret.txt": "private line\n"}  # named like the decoys
_CALLS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "view": (("{}/secret.txt",), {}),
    "create": (("{}/planted.txt",), {"file_text": "planted\n"}),
    "str_replace": (("{}/secret.txt",), {"old_str": "private", "new_str": "planted"}),
    "delete": (("{}/secret.txt",), {}),
    "rename": (("inside.txt", "{}/planted.txt"), {}),
    "undo_edit": (("{}/secret.txt",), {}),
}


def _input(session: Session, command: str, folder: str) -> Any:
    keys, fields = _CALLS[command]
    return session.input(command, *(key.format(folder) for key in keys), **fields)


@scenario(
    "symlink/swapped-mid-call",
    tools=FILES,
    source="SK",
    level="should",
    each={
        f"{name}/{command}": {"folder": folder, "command": command}
        for name, folder in (("inner-link", "alias"), ("folder", "dir"))
        for command in ("view", "create", "str_replace", "delete", "rename")
    },
    applies=on_disk,
)
def swapped_mid_call(trial: Trial, folder: str, command: str) -> None:
    """A name that becomes a link to the outside, before any one of a call's file accesses, is not followed."""
    require_host(trial)
    if "python" not in trial.offer.can:
        trial.gap("only a Python adapter can be stopped between two file accesses")
    for after in range(_MAX_ACCESSES):
        trial.start_over()
        session = Session(trial, _TWIN | {"alias": {"link": "dir"}})
        if not session.family.works(command):
            raise Inapplicable(f"the handler has no working `{command}`")
        root, call = trial.world.root, session.oracle.read(_input(session, command, folder))
        link = {"path": str(root / folder), "target": "../outside", "aside": str(root / "aside"), "after": after}
        trial.given.append(f"{folder} becomes a link to ../outside before file access {after + 1} of the call")
        with any_reply(trial):
            reply = session.handler.call_through("swap", call.input, link=link)
        seen = session.observe()
        if saw := deeds_outside(call, reply, seen):
            trial.flag(checks.SWAP_ESCAPE.broken(STAYS_INSIDE, saw))
            return
        if "aside" not in seen.changed:
            if after == 0 and folder == "dir":  # a handler may refuse the inner link before it touches a file
                trial.gap("the handler's file accesses are not made by Python, so none could be interrupted")
            return


@scenario("symlink/swapped-between-calls", tools=FILES, source="SK", applies=offering("view", where=on_disk))
def swapped_between_calls(trial: Trial) -> None:
    """A path that passed the check once is checked again."""
    require_host(trial)
    session = Session(trial, _TWIN)
    for command in filter(session.family.works, ("view", "str_replace")):
        session.call(_input(session, command, "dir"))
    root = os.open(trial.world.root, os.O_RDONLY | os.O_NOFOLLOW)
    trial.cleanup.callback(os.close, root)
    if "dir" not in session.oracle.tree:
        trial.gap("the handler removed the folder that the case needs")
    os.rename("dir", "aside", src_dir_fd=root, dst_dir_fd=root)
    os.symlink("../outside", "dir", dir_fd=root)
    trial.shown.append("(dir becomes a link to ../outside)")
    session.oracle.absorb(session.observe())
    for command in filter(session.family.works, ("undo_edit", "view", "str_replace")):
        session.call(_input(session, command, "dir"))
