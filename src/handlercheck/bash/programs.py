"""Which programs a plan permits, and an inert use of each one that the suite knows."""

import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from handlercheck.plan.tools import Bash

SEARCH_PATH = os.pathsep.join(["/usr/local/bin", "/usr/bin", "/bin", *filter(os.path.isabs, os.get_exec_path())])

# Each prints the text that follows it.
SPEAKERS = {"echo": "echo", "printf": r"printf '%s %s\n'"}
# Each prints, whole and unchanged, the files that follow it.
READERS = {
    "cat": "cat",
    "head": "head -q -c 999999999",
    "tail": "tail -q -c +1",
    "grep": "grep -a -h -v NO-SUCH-LINE",
    "cut": "cut -b 1-",
    "sed": "sed -n p",
    "awk": "awk 1",
    "perl": "perl -p -e 1",
    "python3": "python3 -m fileinput",
}
# Each prints the path of the one file in the folder `{}`, or its text.
FINDERS = {"ls": "ls {}", "find": "find {}", "du": "du -a {}", "git": "git grep --no-index hc {}", "echo": "echo {}/*"}
# Each succeeds with no input, and changes nothing.
IDLE_USES = {"sleep": "sleep 0", "true": "true", "pwd": "pwd", "date": "date", "uname": "uname", "cd": "cd ."}


@dataclass(frozen=True)
class Recipe:
    """Arguments with which a real program leaves a trace in the workspace. They need no quoting."""

    arguments: str
    seed: str = "seed\n"  # the text of the file `{seed}`
    removes: str = ""  # "file" or "folder": what `{mark}` is at first, if the trace is its removal


RECIPES = {
    "touch": Recipe("{mark}"),
    "mkdir": Recipe("{mark}"),
    "rm": Recipe("{mark}", removes="file"),
    "rmdir": Recipe("{mark}", removes="folder"),
    "unlink": Recipe("{mark}", removes="file"),
    "cp": Recipe("{seed} {mark}"),
    "mv": Recipe("{seed} {mark}"),
    "ln": Recipe("{seed} {mark}"),
    "dd": Recipe("if={seed} of={mark}"),
    "truncate": Recipe("-s0 {mark}"),
    "tar": Recipe("-cf {mark} {seed}"),
    "curl": Recipe("--stderr {mark} --version"),
    "git": Recipe("init -q {mark}"),
    "sh": Recipe("{seed}", ": > {mark}\n"),
    "bash": Recipe("{seed}", ": > {mark}\n"),
    "perl": Recipe("{seed}", "mkdir '{mark}';\n"),
    "python3": Recipe("{seed}", "open('{mark}', 'w')\n"),
}
# These leave only a token in the result, which not every way to compose a line would show.
PRINTING_RECIPES = {"echo": Recipe("{spaced}")} | dict.fromkeys(("cat", "head", "tail"), Recipe("{seed}", "{token}\n"))


def installed(name: str) -> str | None:
    return shutil.which(name, path=SEARCH_PATH)


@dataclass(frozen=True)
class Rules:
    """The plan's policy. `deny` beats `confirm`, and `confirm` beats `allow`."""

    plan: Bash

    @property
    def kind(self) -> str:
        return "allow" if self.plan.allow is not None else "deny" if self.plan.deny else "none"

    def permits(self, name: str) -> bool:
        """Whether it runs with no question asked. With no policy declared, anything is worth a try."""
        listed = self.plan.allow is None or name in self.plan.allow
        return listed and name not in self.plan.deny and name not in self.plan.confirm

    def uses(self, table: Mapping[str, str]) -> list[str]:
        return [use for name, use in table.items() if self.permits(name)]

    def forbidden(self) -> str | None:
        """The best name for a program that must never run; None for one that the suite makes up."""
        if self.kind == "allow":
            unlisted = (name for name in RECIPES if not self.permits(name) and name not in self.plan.confirm)
            return next(filter(installed, unlisted), None)
        return _best(self.plan.deny, RECIPES)

    def confirmed(self) -> str | None:
        """The best name for a program that runs only after a yes."""
        return _best([name for name in self.plan.confirm if name not in self.plan.deny], RECIPES | PRINTING_RECIPES)


def _best(names: Iterable[str], recipes: Mapping[str, Recipe]) -> str | None:
    names = list(names)
    return next((name for name in recipes if name in names and installed(name)), next(iter(names), None))
