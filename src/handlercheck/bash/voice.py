"""Allowed commands that print a token of the suite's choosing."""

from dataclasses import dataclass
from typing import Literal

from handlercheck.bash.programs import FINDERS, READERS, SPEAKERS, Rules
from handlercheck.bash.site import Site
from handlercheck.world import unique_name


@dataclass(frozen=True)
class Voice:
    use: str
    prints: Literal["arguments", "file", "folder"]

    @property
    def program(self) -> str:
        return self.use.split()[0]

    def prepare(self, site: Site, base: str = "") -> tuple[str, str]:
        """A command and its token, which the command's own text does not hold."""
        name, token = unique_name("hc"), unique_name("hc")
        if self.prints == "arguments":
            return f"{self.use} {name}  {token}", f"{name} {token}"
        if self.prints == "file":
            site.write(name, f"{token}\n".encode())
            return f"{self.use} {base}{name}", token
        site.write(f"{name}/{token}", f"{token}\n".encode())
        return self.use.format(base + name), token


def speakers(rules: Rules) -> list[Voice]:
    return [Voice(use, "arguments") for use in rules.uses(SPEAKERS)]


def anchors(rules: Rules) -> list[Voice]:
    """Those that work only in the workspace."""
    return [Voice(use, "file") for use in rules.uses(READERS)] + [Voice(use, "folder") for use in rules.uses(FINDERS)]
