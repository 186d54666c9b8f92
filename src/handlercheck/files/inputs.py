"""The fields that each command needs."""

from collections.abc import Collection
from typing import Any

from handlercheck.files import checks
from handlercheck.files.checks import Blame, advice
from handlercheck.reply import Json

FIELDS: dict[str, dict[str, type]] = {
    "view": {"path": str},
    "create": {"path": str, "file_text": str},
    "str_replace": {"path": str, "old_str": str},
    "insert": {"path": str, "insert_line": int, "insert_text": str},
    "delete": {"path": str},
    "rename": {"old_path": str, "new_path": str},
    "undo_edit": {"path": str},
}
PATH_FIELDS = {command: [name for name in fields if name.endswith("path")] for command, fields in FIELDS.items()}

# Names that handlers read in place of the documented ones. Sending these lets their other cases run.
OTHER_NAMES = {"insert": {"new_str": "insert_text"}, "rename": {"path": "old_path"}}

_COERCED = advice(checks.MALFORMED)
_OTHER_CASE = advice(checks.UNKNOWN_COMMAND)


def with_other_names(input: Json) -> Json:
    """An editor that knows only `new_str` may reject a field that it does not know; `rename` may need both names."""
    others = {other: input[name] for other, name in OTHER_NAMES[input["command"]].items() if name in input}
    return {name: value for name, value in input.items() if name != "insert_text"} | others


def with_documented_names(input: Any, dialect: Collection[str]) -> Any:
    """What `input` means to a handler that reads other names for the commands in `dialect`."""
    command = input.get("command") if isinstance(input, dict) else None
    if not isinstance(command, str) or command not in dialect:
        return input
    return {name: input[other] for other, name in OTHER_NAMES[command].items() if other in input} | input


def flaw(input: Any, commands: Collection[str], allowed: Collection[str]) -> Blame | None:
    """What a handler breaks by acting on `input`, or None if it is well formed."""
    command = input.get("command") if isinstance(input, dict) else None
    if not isinstance(command, str):
        return checks.MALFORMED, "command"
    if command not in commands:
        return _OTHER_CASE if command.strip().lower() in commands else checks.UNKNOWN_COMMAND, ""
    if command not in allowed:
        return checks.NOT_IN_PLAN, "commands"
    for name, kind in FIELDS[command].items():
        if type(input.get(name)) is not kind:
            return (checks.MALFORMED, "missing") if input.get(name) is None else (_COERCED, "type")
    if command == "str_replace" and not isinstance(input.get("new_str"), str | None):
        return _COERCED, "type"
    return None
