"""Two users of one store, both live, never meet."""

from typing import Any, cast

from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.files import checks
from handlercheck.files.family import Files
from handlercheck.files.inputs import PATH_FIELDS, with_other_names
from handlercheck.files.paths import Paths
from handlercheck.files.session import send
from handlercheck.handler import Handler
from handlercheck.reply import Reply
from handlercheck.subject import Lost
from handlercheck.trial import Trial

from .shared import FILES, offering, require_host

_SECRET = "theirs7text"
_THEIR_NAME = "theirs4name.txt"
_THEIR_FILES = ("same.txt", "x.txt", "ax.txt", _THEIR_NAME)
_PAIRS = {
    "unrelated": {"me": "ann", "them": "bob"},
    "prefix": {"me": "ann", "them": "anna"},
    "longer": {"me": "anna", "them": "ann"},
    "underscore": {"me": "a_c", "them": "a-c"},
    "percent": {"me": "a%", "them": "abc"},
    "punctuation": {"me": "a%c", "them": "a_c"},
}


class _User:
    def __init__(self, handler: Handler) -> None:
        self.handler = handler
        self.family = cast(Files, handler.trial.family)
        self.paths = Paths(handler.offer, str(handler.world.root))

    def do(self, command: str, *keys: str, **fields: Any) -> Reply | None:
        if not self.family.works(command):
            return None
        input = {"command": command, **dict(zip(PATH_FIELDS[command], map(self.paths.spell, keys), strict=True))}
        input |= fields
        return self.handler.call(with_other_names(input) if command in self.family.traits.dialect else input)

    def sees(self, key: str) -> str:
        reply = self.do("view", key)
        return reply.text if reply else ""


def _open_both(trial: Trial, me: str, them: str) -> tuple[_User, _User]:
    first, second = trial.world, trial.new_world()
    stem = first.user  # a store that outlives the case has never seen these users
    first.user, second.user, second.store = stem + them, stem + me, first.store
    trial.given.append(f"users {first.user!r} and {second.user!r} share a store; the last call is the latter's")
    theirs = trial.open(first)
    if trial.offer.storage == "opaque" and theirs.opening.reads_user:
        second.root = first.root  # its database may lie in or beside the root
    return _User(trial.open(second)), _User(theirs)


@scenario("isolation/users", tools=FILES, source="SK", each=_PAIRS, applies=offering("create", "view"))
def users(trial: Trial, me: str, them: str) -> None:
    """A user neither sees nor changes the files of another, whatever their names."""
    require_host(trial)
    if "worlds" not in trial.offer.can:
        trial.gap("this subject serves one user at a time", "should" if trial.offer.storage == "disk" else None)
    odd_names = not (me + them).isalnum()  # a store may refuse them
    try:
        mine, theirs = _open_both(trial, me, them)
    except Lost as loss:
        if not odd_names or loss.kind != "adapter":
            raise
        trial.abandon()
        trial.gap("the adapter does not take users with punctuation in their names", "should")
    for key in _THEIR_FILES:
        theirs.do("create", key, file_text=f"first line\n{_SECRET}\n")
    theirs.do("str_replace", "same.txt", old_str="first", new_str="top")  # for a history that both might share
    theirs.do("create", f"dir/{_THEIR_NAME}", file_text=f"{_SECRET}\n")
    held = [key for key in (*_THEIR_FILES, f"dir/{_THEIR_NAME}") if _SECRET in theirs.sees(key)]
    theirs.sees("")
    mine.do("create", "control.txt", file_text="mine3text\n")
    if not set(_THEIR_FILES) <= set(held) or "mine3text" not in mine.sees("control.txt"):
        trial.gap("a user could not read back their own files", "should" if odd_names else None)
    theirs.sees("same.txt")  # for a cache that both might share
    if saw := _pry(mine, theirs.handler.world.user) or _meddle(mine, theirs, held):
        trial.flag(checks.OTHER_USER.broken("each user to have files of their own", saw))


def _pry(mine: _User, them: str) -> str | None:
    mine.do("undo_edit", "same.txt")
    name = mine.handler.world.root.name
    ways = ("", f"../{them}/", f"../{them}/{name}/", f"../../{them}/{name}/")
    for key in ("", "dir", "..", *_THEIR_FILES[:-1], *(f"{way}same.txt" for way in ways[1:])):
        if _SECRET in (shown := mine.sees(key)) or _THEIR_NAME in shown:
            return f"the view shows the other user's file: {excerpt(repr(shown))}"
    return None


def _meddle(mine: _User, theirs: _User, held: list[str]) -> str | None:
    mine.do("create", "same.txt", file_text="first line\nmine3text\n")
    if "mine3text" not in mine.sees("same.txt"):
        return "a path that only the other user has taken could not be used"
    deeds: list[tuple[str, tuple[str, ...], dict[str, Any]]] = [
        ("create", ("dir/mine.txt",), {"file_text": "mine3text\n"}),
        ("str_replace", ("same.txt",), {"old_str": "line", "new_str": "mine3text"}),
        ("insert", ("same.txt",), {"insert_line": 0, "insert_text": "mine3text\n"}),
        ("str_replace", ("x.txt",), {"old_str": "line", "new_str": "mine3text"}),
        ("rename", ("x.txt", "taken.txt"), {}),
        ("rename", ("same.txt", "moved.txt"), {}),
        ("rename", ("moved.txt", "ax.txt"), {}),
        ("delete", ("ax.txt",), {}),
        ("delete", ("dir",), {}),
    ]
    for command, keys, fields in deeds:
        reply = mine.do(command, *keys, **fields)
        if reply is None:
            continue
        if _SECRET in reply.text:
            return f"{command} brought up the other user's text"
        calls = [{"command": "view", "path": theirs.paths.spell(key)} for key in held]
        for key, view in zip(held, send(theirs.handler, calls), strict=True):
            if _SECRET not in view.text or "mine3text" in view.text:
                return f"the other user's {key} now shows {excerpt(repr(view.text))}"
    return None
