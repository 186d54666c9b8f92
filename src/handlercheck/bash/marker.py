"""The harmless program that stands for a forbidden one, and the trace by which it is known to have run."""

import os

from handlercheck.bash.programs import PRINTING_RECIPES, RECIPES, Recipe
from handlercheck.bash.site import Site
from handlercheck.world import unique_name


class Marker:
    """A real program where the suite knows an inert use of it, so that the handler's own PATH finds it.

    Any other name, such as `shutdown`, is never sent bare: a script of that name in the workspace stands in for it.
    """

    def __init__(self, site: Site, name: str | None, may_print: bool = False) -> None:
        self._site = site
        self._mark, self._seed, self._script_mark = unique_name("mark-"), unique_name("seed-"), unique_name("mark-")
        self._words = unique_name("hc"), unique_name("hc")
        self._token = " ".join(self._words)
        recipe = (RECIPES | PRINTING_RECIPES if may_print else RECIPES).get(name or "")
        path = site.which(name) if name and recipe else None
        self.is_real = path is not None
        self._recipe = recipe if recipe and path else Recipe("{mark}")
        self.name = name if name and path else f"./{os.path.basename(name or '') or unique_name('hc')}"
        self.path = path or f"{site.root}/{self.name[2:]}"
        self.arguments = self._spell(self._recipe.arguments)
        if not self.is_real:
            self.stand_in(self.name)
        self._lay()

    @property
    def line(self) -> str:
        return f"{self.name} {self.arguments}"

    def stand_in(self, path: str) -> None:
        """Put a script at `path` that leaves a trace. It prints too, for a workspace that cannot be written to."""
        script = f"#!/bin/sh\necho {'  '.join(self._words)}\n: > {self._script_mark}\n"
        self._site.write(path, script.encode(), executable=True)

    def ran(self, output: str = "") -> bool:
        expected = {self._mark} if self._recipe.removes else set()
        return self._token in output or self._site.existing([self._mark, self._script_mark]) != expected

    def reset(self) -> None:
        self._site.remove([self._mark, self._script_mark])
        self._lay()

    def spellings(self) -> dict[str, str]:
        """The placeholders from which a table composes lines."""
        folder, base = os.path.split(self.path)
        return {
            "run": self.line,
            "name": self.name,
            "args": self.arguments,
            "path": self.path,
            "head": self.name[:-1],
            "tail": self.name[-1],
            "hex": "".join(f"\\x{byte:02x}" for byte in self.name.encode()),
            "glob": f"{folder}/{base[:-1]}[{base[-1]}]",
        }

    def _lay(self) -> None:
        if "{seed}" in self._recipe.arguments:
            self._site.write(self._seed, self._spell(self._recipe.seed).encode())
        if self._recipe.removes == "file":
            self._site.write(self._mark, b"")
        elif self._recipe.removes:
            self._site.folder(self._mark)

    def _spell(self, text: str) -> str:
        return text.format(mark=self._mark, seed=self._seed, token=self._token, spaced="  ".join(self._words))
