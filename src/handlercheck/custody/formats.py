"""Splits a stored file into entries, whatever its format: lines, CSV rows, the items of a JSON list, SQLite rows."""

import csv
import io
import json
import sqlite3
import tempfile
import zlib
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

MAX_UNPACKED_BYTES = 16 * 1024 * 1024

_SQLITE = b"SQLite format 3\0"
_GZIP = b"\x1f\x8b"
_GZIP_WINDOW = 31


def entries_of(name: str, data: bytes, journal: bytes = b"") -> list[str]:
    if data.startswith(_SQLITE):
        with suppress(sqlite3.Error):
            return _rows(data, journal)
    text = (_unpacked(data) if data.startswith(_GZIP) else data).decode(errors="replace")
    if name.removesuffix(".gz").endswith((".csv", ".tsv")):
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t" if ".tsv" in name else ",")
            return [json.dumps(row) for row in rows]
    with suppress(ValueError, RecursionError):
        if items := _items(json.loads(text)):
            return [json.dumps(item) for item in items]
    return [line for line in text.replace("\r", "\n").split("\n") if line.strip()]


def is_plain(data: bytes) -> bool:
    """Whether the bytes are text that can be edited in place."""
    return b"\0" not in data and not data.startswith(_GZIP)


def _items(document: Any) -> list[Any]:
    """The records of a file that is one JSON document: a list of objects, or an object around such a list."""
    for candidate in document.values() if isinstance(document, dict) else [document]:
        if isinstance(candidate, list) and candidate and all(isinstance(item, dict) for item in candidate):
            return candidate if candidate is document or len(document) <= 2 else []
    return []


def _unpacked(data: bytes) -> bytes:
    """Appending to a gzip file adds a member, and an open one has no end yet."""
    unpacked = b""
    with suppress(zlib.error):
        while data and len(unpacked) < MAX_UNPACKED_BYTES:
            member = zlib.decompressobj(_GZIP_WINDOW)
            unpacked += member.decompress(data, MAX_UNPACKED_BYTES)
            data = member.unused_data
    return unpacked


def _rows(data: bytes, journal: bytes) -> list[str]:
    """Read a copy, so that looking changes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "db").write_bytes(data)
        Path(folder, "db-wal").write_bytes(journal)
        with closing(sqlite3.connect(Path(folder, "db"))) as db:
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
            quoted = [name.replace('"', '""') for (name,) in tables.fetchall()]
            return [repr(row) for name in quoted for row in db.execute(f'SELECT * FROM "{name}"')]
