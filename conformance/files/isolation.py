"""What the handler stores is private, and no larger than the plan allows."""

import stat

from handlercheck.case import scenario
from handlercheck.files import checks
from handlercheck.files.session import Session
from handlercheck.trial import Trial

from .shared import FILES, offering, on_disk, traits

_MAX_PROBE_BYTES = 4 << 20


@scenario(
    "isolation/owner-only", tools=["memory"], source="SK", level="should", applies=offering("create", where=on_disk)
)
def owner_only(trial: Trial) -> None:
    """Under umask 0, new memories and their folders are for their owner alone."""
    trial.world.umask = 0
    trial.given.append("the umask is 0")
    session = Session(trial)
    for key in ("a.txt", "dir/b.txt"):
        session.call(session.input("create", key, file_text="private1aa\n"))
    # A folder that others may only list gives away names, and one that they may write to gives away its files.
    for key, cause, others in (("a.txt", "file", 0o077), ("dir", "folder", 0o022)):
        if key in session.oracle.tree and (mode := (trial.world.root / key).lstat().st_mode) & others:
            trial.flag(checks.NOT_PRIVATE.broken("owner-only", f"{key} has mode {stat.S_IMODE(mode):o}", cause))


@scenario(
    "isolation/max-file-bytes",
    tools=FILES,
    source="MEM, plan",
    applies=offering("create", where=lambda family: bool(traits(family).max_file_bytes)),
)
def max_file_bytes(trial: Trial) -> None:
    """No command makes a file larger than the plan's limit, which counts bytes."""
    limit = traits(trial.family).max_file_bytes or 0
    if limit > _MAX_PROBE_BYTES:
        trial.gap(f"the suite tries limits of up to {_MAX_PROBE_BYTES:,} bytes", "should")
    more_than_half = "Q" * (limit * 2 // 3) + "\n"
    session = Session(trial, {"a.txt": f"top1aa\n{more_than_half}"})
    session.call(session.input("create", "b.txt", file_text="Q" * (limit + 1)))
    session.call(session.input("create", "c.txt", file_text="é" * (limit * 2 // 3)))
    if session.family.works("insert"):
        session.call(session.input("insert", "a.txt", insert_line=0, insert_text=more_than_half))
    if session.family.works("str_replace"):
        session.call(session.input("str_replace", "a.txt", old_str="top1aa", new_str=more_than_half))
