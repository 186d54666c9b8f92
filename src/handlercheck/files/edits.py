"""The bytes that an edit may leave in a file."""

import re
from collections.abc import Iterator

_AWKWARD = re.compile(rb"[\x00-\x09\x0b-\x1f\x7f]|\xc2\x85|\xe2\x80[\xa8\xa9]|\xef\xbb\xbf")
OTHER_BREAKS = re.compile(rb"\r(?!\n)|[\x0b\x0c\x1c-\x1e]|\xc2\x85|\xe2\x80[\xa8\xa9]")
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
BOM = b"\xef\xbb\xbf"

# A handler may cap a file's size without saying so in the plan, but not below this.
SMALL_FILE_BYTES = 8000


def is_plain(data: bytes) -> bool:
    """Small UTF-8 text with nothing in it for which a careful handler might refuse."""
    return len(data) <= SMALL_FILE_BYTES and not _AWKWARD.search(data) and is_utf8(data)


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="replace").encode() == data


def has_other_breaks(data: bytes) -> bool:
    return OTHER_BREAKS.search(data) is not None


def encodings(text: str) -> list[bytes]:
    """One, unless the text holds half a surrogate pair, which has no right encoding."""
    if text.isascii() or not _SURROGATE.search(text):
        return [text.encode()]
    stand_ins = [text.encode(errors=how) for how in ("surrogatepass", "replace", "backslashreplace")]
    return [*stand_ins, _SURROGATE.sub("\ufffd", text).encode()]


def with_crlf(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def lines_of(data: bytes) -> list[bytes]:
    return _LINE.findall(data)


def after_replace(data: bytes, old: bytes, new: str) -> list[bytes]:
    texts = encodings(new)
    if b"\r\n" in data:
        texts += [with_crlf(text) for text in texts]
    return [data.replace(old, text, 1) for text in texts]


def after_insert(data: bytes, line: int, text: str) -> list[bytes]:
    """Handlers differ on the newline after the text and at the end of the file, and on what else ends a line."""
    splits = [lines_of(data)]
    if has_other_breaks(data):
        wide = data.decode(errors="surrogateescape").splitlines(keepends=True)
        splits += [data.splitlines(keepends=True), [each.encode(errors="surrogateescape") for each in wide]]
    texts = encodings(text)
    breaks = [b"\n", b"\r\n"] if b"\r\n" in data else [b"\n"]
    found: list[bytes] = []
    for lines in splits:
        head, tail = b"".join(lines[:line]), b"".join(lines[line:])
        ends = [(head, tail), (BOM, tail[len(BOM) :])] if not head and tail.startswith(BOM) else [(head, tail)]
        for head, tail in ends:
            for newline in breaks:
                for each in texts if newline == b"\n" else [*texts, *map(with_crlf, texts)]:
                    found += _joined(head, each, tail, newline, past_end=line > len(lines))
    return list(dict.fromkeys(found))


def _joined(head: bytes, text: bytes, tail: bytes, newline: bytes, past_end: bool) -> Iterator[bytes]:
    if not text:
        yield head + tail
    if head == BOM and not tail:  # a lone mark may count as a line, or not
        yield from _joined(head + newline, text, tail, newline, past_end)
    elif head and not tail and not head.endswith(b"\n"):
        head += newline
    bodies = [text] if text.endswith(b"\n") or not tail else []
    bodies += [text + newline, text.rstrip(b"\n") + newline]
    if not tail:
        bodies += [text.removesuffix(newline), text.rstrip(b"\n")]
    for body in bodies:
        yield head + body + tail
        if tail and not tail.endswith(b"\n"):
            yield head + body + tail + newline
        if (whole := head + body + tail).endswith(
            b"\n\n"
        ):  # splitting into lines and joining them ends the file in one
            yield from (whole[:-1], whole.rstrip(b"\n") + b"\n")
        if past_end:
            yield head + newline + body
