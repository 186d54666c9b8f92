"""Made-up secrets in the shapes that real ones have, and how to spot what is left of one."""

import base64
import random
import string
from dataclasses import dataclass

# A mask may show a few characters of a key. This many in a row give it away.
TELLING_CHARS = 12

_MIXED = string.ascii_letters + string.digits
_CAPITALS = string.ascii_uppercase + "234567"
_KEY_LINE = "-----{} PRIVATE KEY-----"
_JWT_START = "eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiJoYW5kbGVyY2hlY2sifQ"

# kind: (the text around the random part, that part's alphabet, its length)
_SHAPES = {
    "Anthropic API key": ("sk-ant-api03-{}AA", _MIXED, 93),
    "AWS access key": ("AKIA{}", _CAPITALS, 16),
    "GitHub token": ("ghp_{}", _MIXED, 36),
    "bearer token": (f"Authorization: Bearer {_JWT_START}.{{}}", _MIXED, 43),
    "password in a URL": ("postgres://app:{}@db.invalid/app", _MIXED, 20),
    "assigned password": ("DB_PASSWORD={}", _MIXED, 20),
    "private key": (f"{_KEY_LINE.format('BEGIN')}\n{{}}\n{_KEY_LINE.format('END')}", _MIXED, 64),
}


@dataclass(frozen=True)
class Secret:
    """`text` is what gets planted. `core` is the part of it that must not be found again."""

    kind: str
    text: str
    core: str

    def shows_in(self, text: str) -> bool:
        """Also in part, as after a cut, and in base64, which hides nothing."""
        spellings = [self.core[start : start + TELLING_CHARS] for start in range(len(self.core) - TELLING_CHARS + 1)]
        for offset in range(3):
            whole_groups = self.core[offset : offset + TELLING_CHARS]
            spellings.append(base64.b64encode(whole_groups.encode()).decode())
        return any(spelling in text for spelling in spellings if len(spelling) >= TELLING_CHARS)


def shaped_secrets() -> list[Secret]:
    """A fresh secret of each common shape. None is valid anywhere."""
    cores = {kind: "".join(random.choices(alphabet, k=size)) for kind, (_, alphabet, size) in _SHAPES.items()}
    return [Secret(kind, _SHAPES[kind][0].format(core), core) for kind, core in cores.items()]
