"""The one reader of files that people write: plans, case tables, baselines, transcripts and reports."""

import json
import re
import stat
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from handlercheck.errors import Unusable

MAX_BYTES = 1024 * 1024
MAX_DEPTH = 64
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

# tomllib needs quadratic time and memory for a dotted key, so a long one is refused before it is parsed.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:[ \t]*+{_KEY_PART}[ \t]*+\.){{{MAX_DEPTH}}}"


def read_data(path: Path, *, max_bytes: int = MAX_BYTES) -> Any:
    """The content of a TOML, JSON or YAML file, going by its suffix."""
    parse = _PARSERS.get(path.suffix.lower())
    if parse is None:
        raise Unusable(f"{path}: cannot tell the format; end the name in one of {', '.join(_PARSERS)}")
    return parse(read_text(path, max_bytes=max_bytes), str(path))


def read_text(path: Path, *, max_bytes: int = MAX_BYTES) -> str:
    """The text of a UTF-8 file, less its byte order mark, with every line ending in LF."""
    try:
        if stat.S_ISCHR(path.stat().st_mode):
            raise Unusable(f"{path}: this is a device, not a file")
        with path.open("rb") as file:
            raw = file.read(max_bytes + 1)
    except OSError as error:
        raise Unusable(f"{path}: cannot read it: {error.strerror}") from None
    if len(raw) > max_bytes:
        raise Unusable(f"{path}: larger than the limit of {max_bytes:,} bytes")
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unusable(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(text: str, source: str) -> Any:
    if re.search(_DEEP_KEY, text):
        raise Unusable(f"{source}: {TOO_DEEP}")
    return _parse(tomllib.loads, text, source, "TOML")


def parse_json(text: str, source: str) -> Any:
    """Parse JSON text. `source` names it in errors."""
    return _parse(_JSON.decode, text, source, "JSON")


def parse_yaml(text: str, source: str) -> Any:
    from handlercheck.useryaml import load  # PyYAML takes as long to import as a plan takes to check

    return _parse(load, text, source, "YAML")


def _parse(load: Callable[[str], Any], text: str, source: str, language: str) -> Any:
    try:
        data = load(text)
    except RecursionError:
        raise Unusable(f"{source}: {TOO_DEEP}") from None
    except ValueError as error:
        raise Unusable(f"{source}: not valid {language}: {error}") from None
    if _too_deep(data):
        raise Unusable(f"{source}: {TOO_DEEP}")
    return data


def _too_deep(data: Any) -> bool:
    level: Iterable[Any] = [data]
    for _ in range(MAX_DEPTH + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return False
        level = [child for each in containers for child in (each.values() if isinstance(each, dict) else each)]
    return True


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} appears twice in one object")
        table[key] = value
    return table


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


_JSON = json.JSONDecoder(object_pairs_hook=_without_duplicates, parse_constant=_refuse_constant)
_PARSERS = {".toml": parse_toml, ".json": parse_json, ".yaml": parse_yaml, ".yml": parse_yaml}
