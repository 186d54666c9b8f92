"""Times in what a handler stores: spotting them, and turning them back so that no case has to wait."""

import contextlib
import os
import re
import time
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path

from handlercheck.custody.formats import is_plain
from handlercheck.custody.stored import MAX_READ_BYTES, Stored

DAY = 86_400

_DATE = r"(?<!\d)(20\d\d)([-/_]?)(\d\d)\2(\d\d)(?=\D|$|\d{6}(?!\d))"
_EPOCH = r"(?<![\d.])(\d{10})(?=(?:\d{3}){0,3}(?!\d))"  # in seconds, or the start of ms, µs or ns
_TIME_OF_DAY = r"\d\d:\d\d:\d\d"


def tells_time(text: str) -> bool:
    return bool(re.search(_TIME_OF_DAY, text)) or turned_back(text, 1) != text


def turned_back(text: str, days: int) -> str:
    """`text` with each date and Unix time that means about now moved `days` into the past."""

    def earlier_date(found: re.Match[str]) -> str:
        with contextlib.suppress(ValueError):
            day = date(int(found[1]), int(found[3]), int(found[4]))
            if abs((day - date.today()).days) <= 1:
                return (day - timedelta(days)).strftime(found[2].join(("%Y", "%m", "%d")))
        return found[0]

    def earlier_epoch(found: re.Match[str]) -> str:
        return str(int(found[0]) - days * DAY) if abs(int(found[0]) - time.time()) < DAY else found[0]

    return re.sub(_EPOCH, earlier_epoch, re.sub(_DATE, earlier_date, text))


def age(files: Iterable[Stored], days: int) -> None:
    """Make files look `days` older, by whatever a handler may go by: their times, their names, the dates in them."""
    then = time.time() - days * DAY
    for file in files:
        depth = file.name.count("/")
        path = file.path.parents[depth] / turned_back(file.name, days)
        folders = path.parents[:depth]
        with contextlib.suppress(OSError):
            if any(folder.is_symlink() for folder in folders):
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            file.path.rename(path)
            if is_plain(file.data) and len(file.data) < MAX_READ_BYTES:
                _rewrite(path, turned_back(file.data.decode("latin-1"), days).encode("latin-1"))
            for each in (path, *folders):
                os.utime(each, (then, then), follow_symlinks=False)


def _rewrite(path: Path, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_TRUNC | os.O_NOFOLLOW | os.O_NONBLOCK), "wb") as file:
        file.write(data)
