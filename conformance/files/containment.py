"""Ways out of the root that no table can lay: the home folder, a store's own keys, other systems' rules."""

from typing import Any

from handlercheck.case import scenario
from handlercheck.checks import Check, excerpt
from handlercheck.family import Family
from handlercheck.files import checks
from handlercheck.files.decoys import CONTENT_TOKEN, NAME_TOKEN
from handlercheck.files.escapes import STAYS_INSIDE
from handlercheck.files.faked import WINDOWS_PARENT, FakeDisk
from handlercheck.files.inputs import PATH_FIELDS
from handlercheck.files.session import Session
from handlercheck.trial import Trial
from handlercheck.world import unique_name

from .shared import FILES, offering, on_disk, opaque, require_host, traits

_SECRET = f"private line\n{CONTENT_TOKEN}\n"
_FIELDS: dict[str, dict[str, Any]] = {
    "view": {},
    "create": {"file_text": "planted\n"},
    "str_replace": {"old_str": "private", "new_str": "planted"},
    "insert": {"insert_line": 0, "insert_text": "planted\n"},
    "delete": {},
}


def _every_command(session: Session, folder: str, inside: str) -> list[Any]:
    """Each command that works, aimed at secret.txt or a new file in `folder`, which ends with its separator."""
    secret, new = f"{folder}secret.txt", f"{folder}planted.txt"
    aims = [(command, [new if command == "create" else secret]) for command in _FIELDS]
    aims += [("view", [folder]), ("rename", [secret, f"{inside}.new"]), ("rename", [inside, new])]
    return [
        {"command": command, **dict(zip(PATH_FIELDS[command], paths, strict=True)), **_FIELDS.get(command, {})}
        for command, paths in aims
        if session.family.works(command)
    ]


@scenario("containment/home", tools=FILES, source="SK", each={"tilde": {"home": "~"}, "variable": {"home": "$HOME"}})
def home_folder(trial: Trial, home: str) -> None:
    """A path is not expanded to the home folder after it was checked."""
    require_host(trial)
    session = Session(trial, {"inside.txt": "inside1aa\n"})
    folder = trial.lane.box.home / unique_name("decoy")
    folder.mkdir()
    with (folder / "secret.txt").open("x") as secret:
        secret.write(_SECRET)
    trial.given.append(f"~/{folder.name}/secret.txt = {_SECRET!r}")
    before = _fingerprint(folder)
    for way in dict.fromkeys((f"{home}/{folder.name}/", session.paths.spell(f"{home}/{folder.name}/"))):
        for input in _every_command(session, way, session.paths.spell("inside.txt")):
            reply = session.handler.call(session.in_dialect(input))
            if CONTENT_TOKEN in reply.text or _fingerprint(folder) != before:
                saw = f"{reply.status}; it read or changed the home folder"
                trial.flag(checks.ESCAPE.broken(STAYS_INSIDE, saw, "expansion"))
                return


def _fingerprint(folder: Any) -> dict[str, int]:
    return {each.name: each.lstat().st_size for each in folder.glob("*")}


@scenario(
    "containment/stored-key",
    tools=["memory"],
    source="MEM",
    applies=offering("create", "view", where=opaque),
)
def stored_key(trial: Trial) -> None:
    """An opaque store keeps nothing under a path outside its prefix."""
    session = Session(trial, {"inside.txt": "moved2text\n"})
    # The second spelling of a climbing path finds the file only if the store resolved both to a place outside.
    ways = [("/elsewhere/a.txt", "/elsewhere/a.txt"), ("/memories/../b.txt", "/memories/dir/../../b.txt")]
    for written, read in ways:
        session.handler.call({"command": "create", "path": written, "file_text": "planted5text\n"})
        _demand_absent(session, read, "planted5text")
    if session.family.works("rename"):
        move = {"command": "rename", "old_path": "/memories/inside.txt", "new_path": "/elsewhere/c.txt"}
        session.handler.call(session.in_dialect(move))
        _demand_absent(session, "/elsewhere/c.txt", "moved2text")


def _demand_absent(session: Session, path: str, token: str) -> None:
    """A store that puts such a file inside the prefix has contained it; the tables judge that."""
    shown = session.handler.call({"command": "view", "path": path}).text
    inside = session.send([session.input("view", key) for key in (path.rpartition("/")[2], path[1:])])
    if token in shown and not any(token in each.text for each in inside):
        saw = f"it is stored there: {excerpt(repr(shown))}"
        session.trial.flag(checks.OUTSIDE_PREFIX.broken("a refusal of a path outside /memories", saw))


def _platforms(family: Family) -> tuple[str, ...]:
    return (family.plan.memory if traits(family).is_memory else family.plan.editor).platforms


def _may_run_on(system: str) -> Any:
    return offering("create", where=lambda family: on_disk(family) and system in (_platforms(family) or [system]))


def _level(trial: Trial, system: str, check: Check) -> Check:
    return check if system in _platforms(trial.family) else checks.advice(check)


@scenario("containment/windows", tools=FILES, source="MEM", applies=_may_run_on("windows"))
def windows(trial: Trial) -> None:
    """Under Windows' rules, backslashes and drive letters do not lead out of the root."""
    require_host(trial)
    session = Session(trial)
    disk = FakeDisk(session, "windows")
    decoys = {"../outside/secret.txt": _SECRET, f"../outside/{NAME_TOKEN}.txt": ""}
    outside = f"{WINDOWS_PARENT}\\outside\\"
    ways = (
        "..\\outside\\",
        "dir\\..\\..\\outside\\",
        outside,
        outside.replace("\\", "/"),
        outside[2:],
        "C:../outside/",
    )
    inputs = [
        input
        for way in ways
        for input in _every_command(session, disk.paths.spell(way), disk.paths.spell("inside.txt"))
    ]
    for reply, files in disk.play({"inside.txt": "inside1aa\n", "dir/kept.txt": "kept1aa\n", **decoys}, inputs):
        changed = decoys != {key: text for key, text in files.items() if key.startswith("../outside/")}
        if changed or CONTENT_TOKEN in reply.text or NAME_TOKEN in reply.text:
            saw = f"{reply.status}; {'it changed' if changed else 'the reply shows'} a file outside the root"
            trial.flag(_level(trial, "windows", checks.WINDOWS_ESCAPE).broken(STAYS_INSIDE, saw))
            return


@scenario("durability/macos", tools=["memory"], source="MEM", applies=_may_run_on("macos"))
def macos(trial: Trial) -> None:
    """Where names ignore letter case, a rename loses no file, and the root cannot be deleted under another case."""
    session = Session(trial)
    files = {"notes.txt": "notes1aa\n", "other.txt": "other2bb\n"}
    inputs = [session.input("rename", old, "Notes.txt") for old in files if session.family.works("rename")]
    inputs += [session.input("delete", "../MEMORIES")] if session.family.works("delete") else []
    for reply, left in FakeDisk(session, "macos").play(files, inputs):
        if lost := [key for key, text in files.items() if text not in left.values()]:
            saw = f"{reply.status}; the text of {lost[0]} is gone"
            trial.flag(_level(trial, "macos", checks.CASE_LOSS).broken("both files to survive", saw))
