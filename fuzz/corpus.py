"""The folder that a campaign keeps between runs.

Each file is named for its content and appears whole or not at all, so a kill, a damaged file or a second campaign
costs nothing else, and merging two folders is copying files.
"""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from handlercheck.atomic import write_atomically
from handlercheck.case import Case
from handlercheck.errors import Unusable
from handlercheck.spec import Tool
from handlercheck.tables import FORMAT as TABLE_FORMAT
from handlercheck.tables import load_table
from handlercheck.userfiles import read_text

from .script import Script

FORMAT = 1
MAX_ENTRIES = 1000  # for each tool
MAX_ENTRY_BYTES = 64 << 10

_INPUTS = f"inputs-{FORMAT}"
_FAILURES = "failures"
_FILE = re.compile(rf"{_INPUTS}/\w+/\w+\.entry|{_FAILURES}/[^/\0]+\.yaml")


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = folder / _INPUTS / ".hypothesis"

    def prepare(self) -> None:
        """Fail before the campaign, not at its first finding, if the folder cannot be written."""
        try:
            write_atomically(self.folder / _INPUTS / ".gitignore", "*\n")
        except Unusable as problem:
            raise Unusable(f"{problem}. Name another folder with --corpus") from None

    def entries(self, tool: Tool) -> list[Script]:
        """Damaged entries, and the oldest beyond the limit, are removed."""
        paths = sorted((self.folder / _INPUTS / tool.type).glob("*.entry"), key=_age)
        scripts = {path: _read_entry(path) for path in paths[:MAX_ENTRIES]}
        for path in paths:
            if scripts.get(path) is None:
                with contextlib.suppress(OSError):
                    path.unlink()
        return [script for _, script in sorted(scripts.items()) if script]

    def add(self, tool: Tool, script: Script) -> None:
        text = json.dumps(script.as_data(), separators=(",", ":"))
        if len(text) <= MAX_ENTRY_BYTES:
            write_atomically(self.folder / _INPUTS / tool.type / f"{_digest(text)}.entry", text)

    def failure_files(self) -> list[Path]:
        return sorted((self.folder / _FAILURES).glob("*.yaml"))

    def failures(self, tool: Tool) -> Iterator[Case]:
        """People edit these files, so one that cannot be read is left alone."""
        for path in self.failure_files():
            with contextlib.suppress(Unusable):
                yield from (case for case in load_table(path) if case.is_for(tool))

    def export(self) -> dict[str, str]:
        """The text of each sound file, by its path in the folder."""
        files = {}
        for path in (*self.folder.glob(f"{_INPUTS}/*/*.entry"), *self.failure_files()):
            with contextlib.suppress(OSError, Unusable):
                if _read_entry(path) if path.suffix == ".entry" else load_table(path):
                    files[str(path.relative_to(self.folder))] = read_text(path)
        return files

    def absorb(self, files: Mapping[str, str]) -> int:
        """Add what another corpus exported. Gives the number of files that were new."""
        new = [name for name in files if _FILE.fullmatch(name) and not (self.folder / name).exists()]
        for name in new:
            write_atomically(self.folder / name, files[name])
        return len(new)

    def files_of(self, case_id: str) -> list[Path]:
        path = self.folder / _FAILURES / f"{case_id.rpartition('/fuzz/')[2]}.yaml"
        return [path] if "/fuzz/" in case_id and path.is_file() else []

    def save_failure(self, case: Case, check: str, title: str) -> tuple[str, Path]:
        """Write the case as a table. Gives its id and the file."""
        body: dict[str, Any] = {"tools": list(case.tools), "given": dict(case.given), "calls": list(case.steps)}
        body = json.loads(json.dumps(body))  # so that YAML makes no aliases
        name = f"{'-'.join(re.findall('[a-zA-Z0-9]+', check[:80]))}-{_digest(json.dumps(body, sort_keys=True))[:8]}"
        row = {"id": f"{case.id}/{name}", "title": title, "contract": case.contract, **body}
        path = self.folder / _FAILURES / f"{name}.yaml"
        write_atomically(path, yaml.dump({"format": TABLE_FORMAT, "cases": [row]}, Dumper=_Dumper, sort_keys=False))
        return row["id"], path


def merge_corpora(sources: Iterable[Path], target: Path) -> int:
    """Copy into `target` what it lacks, less anything damaged. Gives the number of files added."""
    added = 0
    for source in sources:
        if not source.is_dir():
            raise Unusable(f"there is no corpus folder at {source}")
        added += Corpus(target).absorb(Corpus(source).export())
    return added


class _Dumper(yaml.SafeDumper):
    """Text with a line break in it reads best with its escapes showing."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def _read_entry(path: Path) -> Script | None:
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        if path.is_file() and path.stat().st_size <= MAX_ENTRY_BYTES:
            text = path.read_text(encoding="utf-8")
            if _digest(text) == path.stem and (script := Script.from_data(json.loads(text))).steps:
                return script
    return None


def _age(path: Path) -> float:
    try:
        return -path.stat().st_mtime
    except OSError:
        return 0.0


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
