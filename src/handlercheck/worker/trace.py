"""Tells the fuzzer which branches of the application's code ran, and which constants that code holds."""

import dis
import inspect
import os
import re
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

_FOREIGN = (os.path.dirname(__file__), "<frozen")
_STANDARD = sysconfig.get_path("stdlib")
_TESTS = ("COMPARE_OP", "CONTAINS_OP")
_SEARCHES = re.compile(
    r"(starts|ends)with|remove(pre|suf)fix|[lr]?strip|r?(find|split|partition)|index"
    r"|count|replace|(full)?match|search|sub"
)
_MAX_WORD_CHARS = 40
_MAX_MEMBERS = 50

_followed: dict[CodeType, bool] = {}
_reported: set[tuple[CodeType, int, int]] = set()
_taken: set[tuple[CodeType, int, int]] = set()
_constants: list[list[str | int]] = []  # a list for each function


def start(worker: Any, request: Any) -> dict[str, Any]:
    sys.settrace(_enter)
    return {}


def stop(worker: Any, request: Any) -> dict[str, Any]:
    sys.settrace(None)
    _taken.clear()
    return {}


def collect(worker: Any, request: Any) -> dict[str, Any]:
    """What this process has not reported before. A branch has the same number in every process."""
    fresh, constants = _taken - _reported, list(_constants)
    _reported.update(fresh)
    _taken.clear()
    _constants.clear()
    names = (ascii((code.co_filename, code.co_firstlineno, source, target)) for code, source, target in fresh)
    return {"branches": [zlib.crc32(name.encode()) for name in names], "constants": constants}


def _enter(frame: FrameType, event: str, argument: Any) -> Any:
    code = frame.f_code
    followed = _followed.get(code)
    if followed is None:
        followed = _followed[code] = _is_application(code)
        if followed:
            _constants.append(list(_literals([*_tested_values(code), *_named_values(frame)])))
    if not followed:
        return None
    last = 0

    def step(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal last
        line = -1 if event == "return" else frame.f_lineno
        _taken.add((code, last, line))
        last = line
        return step

    return step


def _is_application(code: CodeType) -> bool:
    path = code.co_filename
    is_standard = path.startswith(_STANDARD) and "-packages" not in path
    return not is_standard and not path.startswith(_FOREIGN) and code.co_name != "<module>"


def _tested_values(code: CodeType) -> Iterator[Any]:
    """Constants on lines that compare or search. The others are mostly keys and messages."""
    starts = dict(dis.findlinestarts(code))
    lines: dict[int | None, list[dis.Instruction]] = {}
    line = None
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset, line)
        lines.setdefault(line, []).append(instruction)
    for instructions in lines.values():
        tests = any(each.opname in _TESTS or _SEARCHES.fullmatch(str(each.argval)) for each in instructions)
        loaded = (each.argval for each in instructions if each.opname in ("LOAD_CONST", "LOAD_SMALL_INT"))
        yield from (value for value in loaded if tests or type(value) is int)


def _named_values(frame: FrameType) -> Iterator[Any]:
    """The globals and class attributes that the code may mention. None of the application's code runs for this."""
    owner = type(frame.f_locals.get("self"))
    for name in frame.f_code.co_names:
        if name.isupper():  # a variable may hold a secret, which must not reach the corpus
            yield frame.f_globals.get(name, inspect.getattr_static(owner, name, None))


def _literals(values: list[Any]) -> Iterator[str | int]:
    for value in values:
        for each in (
            sorted(value, key=_order)[:_MAX_MEMBERS] if type(value) in (tuple, list, set, frozenset) else [value]
        ):
            if type(each) is bytes:
                each = each[: _MAX_WORD_CHARS + 1].decode(errors="replace")
            if (type(each) is int and abs(each) < 2**32) or (
                type(each) is str and len(each) <= _MAX_WORD_CHARS and each not in os.environ.values()
            ):
                yield each


def _order(member: Any) -> str:
    """A set's own order differs from one process to the next."""
    return member if type(member) is str else ""
