"""Makes what a handler returned fit to keep: bounded, encodable, and free of secrets and scratch paths."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from handlercheck.checks import excerpt

_MAX_CHARS = 4000
_MAX_ITEMS = 50
# Masking "1" or "yes" wherever it stands would garble the report and hide nothing.
_MIN_SECRET_CHARS = 4
_SURROGATE = re.compile("[\ud800-\udfff]")


class Scrubber:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        masks = {
            spelling: f"<{name}>"
            for name, value in secrets.items()
            if len(value) >= _MIN_SECRET_CHARS
            for spelling in (value, json.dumps(value)[1:-1], repr(value)[1:-1], quote(value, safe=""))
        }
        self._masks = sorted(masks.items(), key=lambda mask: -len(mask[0]))

    def __call__(self, value: Any, site: str = "") -> Any:
        """`site` is the case's folder, whose name differs from run to run."""
        if isinstance(value, str):
            for secret, mask in self._masks:
                value = value.replace(secret, mask)
            value = excerpt(value.replace(site, "<site>") if site else value, _MAX_CHARS)
            return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", value)
        if isinstance(value, Mapping):
            return {self(str(key), site): self(each, site) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self(each, site) for each in value[:_MAX_ITEMS]]
        return value
