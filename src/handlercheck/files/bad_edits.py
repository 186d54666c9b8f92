"""What is wrong with the bytes that an edit left, when they are none of those that it may leave."""

from handlercheck.files import checks
from handlercheck.files.checks import Blame
from handlercheck.files.edits import BOM, OTHER_BREAKS, after_insert, encodings, is_plain, is_utf8, lines_of
from handlercheck.files.tree import UNKNOWN
from handlercheck.files.views import words_in_order


def blame_replace(before: bytes, old: bytes, after: bytes, right: bytes) -> Blame:
    head, _, tail = before.partition(old)
    if after.startswith(UNKNOWN):
        kept = is_plain(before) and _shown(head + b" " + tail, after)
        return (checks.NOT_LITERAL, "") if kept else (checks.OTHER_BYTES, "other")
    if cause := _translation(before, after, right):
        return checks.OTHER_BYTES, cause
    if len(after) >= len(head) + len(tail) and after.startswith(head) and after.endswith(tail):
        return checks.NOT_LITERAL, ""
    return checks.OTHER_BYTES, "other"


def blame_insert(before: bytes, line: int, text: str, after: bytes, right: bytes) -> Blame:
    if after.startswith(UNKNOWN):
        if _shown(right, after) or not _shown(before, after):
            return checks.OTHER_BYTES, "other"
        return checks.WRONG_EFFECT, "insert-line" if _shown(encodings(text)[0], after) else "insert-text"
    lines = lines_of(before)
    head, tail = b"".join(lines[:line]), b"".join(lines[line:])
    new = encodings(text)[0]
    nearby = {0, len(lines), len(lines) + 1, *range(max(line - 2, 0), line + 3)}
    if any(after in after_insert(before, other, text) for other in nearby):
        return checks.WRONG_EFFECT, "insert-line"
    if after == head + new + tail and (not head or head.endswith(b"\n")):
        return checks.GLUED, ""
    if after in (head + new + tail, head + new + b"\n" + tail):
        return checks.WRONG_EFFECT, "insert-joins-last-line"
    if cause := _translation(before, after, right):
        return checks.OTHER_BYTES, cause
    if any(after == each.removesuffix(b"\n") for each in after_insert(before, line, text)):
        return checks.OTHER_BYTES, "ends-of-file"
    if len(after) >= len(before) and after.startswith(head) and after.endswith(tail):
        arrived = any(word in after for word in new.split())
        return (checks.NOT_LITERAL, "") if arrived else (checks.WRONG_EFFECT, "insert-text")
    return checks.OTHER_BYTES, "other"


def _shown(data: bytes, view: bytes) -> bool:
    return words_in_order(data.decode(errors="replace"), view.decode()) is None


def _translation(before: bytes, after: bytes, right: bytes) -> str | None:
    """Which of the usual conversions the whole file went through."""
    if (b"\r" in before or b"\r" not in right) and after.count(b"\r") != right.count(b"\r"):
        return "line-ends"
    if b"\t" in before and after.count(b"\t") < right.count(b"\t"):
        return "tabs"
    if len(OTHER_BREAKS.findall(after)) < len(OTHER_BREAKS.findall(before)):
        return "line-breaks"
    if not is_utf8(before) or before.startswith(BOM) != after.startswith(BOM):
        return "encoding"
    return "ends-of-file" if after.strip() == right.strip() else None
