"""Makes what a handler returned fit to keep: bounded, encodable, and free of secrets and scratch paths."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from handlercheck.checks import excerpt

_MAX_CHARS = 4000
_MAX_ITEMS = 200
_MAX_DEPTH = 20
# Masking "1" or "yes" wherever it stands would garble the report and hide nothing.
_MIN_SECRET_CHARS = 4
_SURROGATE = re.compile("[\ud800-\udfff]")
_URL_PASSWORD = re.compile(r"://[^:/@]*:([^/@]+)@")
_API_KEY = re.compile(r"sk-ant-[\w-]{8,}")
_CUT = re.compile(r"(… \[[\d,]+ characters\] …)")  # as `excerpt` marks it


class Scrubber:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        masks = {
            spelling: f"<{name}>"
            for name, whole in secrets.items()
            for value in (whole, *_URL_PASSWORD.findall(whole), *whole.splitlines())
            if len(value) >= _MIN_SECRET_CHARS
            for spelling in (value, json.dumps(value)[1:-1], repr(value)[1:-1], quote(os.fsencode(value), safe=""))
        }
        self._masks = sorted(masks.items(), key=lambda mask: -len(mask[0]))

    def __call__(self, value: Any, site: str = "", depth: int = 0) -> Any:
        """`site` is the case's folder, whose name differs from run to run."""
        if isinstance(value, str):
            for secret, mask in self._masks:
                value = _without_cut_ends(value.replace(secret, mask), secret, mask)
            value = _API_KEY.sub("<API key>", value)
            value = excerpt(value.replace(site, "<site>") if site else value, _MAX_CHARS)
            return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", value)
        if depth > _MAX_DEPTH:
            return "…"
        if isinstance(value, Mapping):
            return {self(str(key), site): self(each, site, depth + 1) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self(each, site, depth + 1) for each in value[:_MAX_ITEMS]]
        return value


def _without_cut_ends(text: str, secret: str, mask: str) -> str:
    """An oracle may have cut the text in the middle of a secret."""
    pieces = _CUT.split(text)
    lengths = range(len(secret), _MIN_SECRET_CHARS - 1, -1)
    for cut in range(1, len(pieces), 2):
        if start := next((secret[:n] for n in lengths if pieces[cut - 1].endswith(secret[:n])), None):
            pieces[cut - 1] = pieces[cut - 1].removesuffix(start) + mask
        if end := next((secret[-n:] for n in lengths if pieces[cut + 1].startswith(secret[-n:])), None):
            pieces[cut + 1] = mask + pieces[cut + 1].removeprefix(end)
    return "".join(pieces)
