"""A few harmless calls for each tool: all that the `evidence` and `retention` cases need to know of it."""

import itertools
import shlex
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, cast

from handlercheck.files.family import Files
from handlercheck.files.paths import Paths
from handlercheck.reply import Json
from handlercheck.trial import Trial
from handlercheck.world import unique_name

_HARMLESS = ("echo", "printf", "true", "ls", "cat", "head", "wc", "pwd")


@dataclass(frozen=True)
class Sample:
    """A call, with the words by which a record names its `operations` (any one will do) and its `target`."""

    input: Any
    operations: tuple[str, ...] = ()
    target: str = ""


class Samples(ABC):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.plan = trial.plan

    @abstractmethod
    def served(self) -> list[Sample]:
        """One call of each kind that works, in an order that does."""

    @abstractmethod
    def refused(self) -> list[Sample]:
        """Calls that are turned down, each at another stage. The first is like `working` in all else."""

    @abstractmethod
    def working(self) -> Sample:
        """A call that works in any state."""

    @abstractmethod
    def naming(self, text: str) -> list[Json]:
        """Calls with `text` in the part that a record is sure to hold."""

    def carrying(self, text: str) -> list[Json]:
        """Calls with `text` as their payload."""
        return self.naming(text)

    def reading(self, text: str) -> list[Json]:
        """Put `text` in a file, and give calls that come across it."""
        return []

    def prying(self) -> list[Json]:
        """Calls that may bring the application's environment to light."""
        return [sample.input for sample in (self.working(), *self.refused())]


class FileSamples(Samples):
    def path(self, name: str = "") -> str:
        return Paths(self.trial.offer, str(self.trial.world.root)).spell(name)

    def offers(self, command: str) -> bool:
        return cast(Files, self.trial.family).allows(command)

    def call(self, command: str, name: str, **fields: Any) -> Json:
        if command == "rename":
            return {"command": command, "old_path": self.path(name), "new_path": self.path(fields["to"])}
        return {"command": command, "path": self.path(name), **fields}

    def sample(self, command: str, name: str, **fields: Any) -> Sample:
        return Sample(self.call(command, name, **fields), (command,), name)

    def served(self) -> list[Sample]:
        name = unique_name("n")
        samples = [
            self.sample("create", name, file_text="one\n"),
            self.sample("view", name),
            self.sample("str_replace", name, old_str="one", new_str="two"),
            self.sample("insert", name, insert_line=0, insert_text="zero\n"),
            self.sample("undo_edit", name),
            self.sample("rename", name, to=f"{name}b"),
            self.sample("delete", f"{name}b"),
        ]
        return [sample for sample in samples if self.offers(sample.input["command"])]

    def refused(self) -> list[Sample]:
        name = unique_name("n")
        return [
            self.sample("view", name),
            Sample(self.call("view", f"../{name}"), ("view",), name),
            Sample(self.call("polish", name)),
            Sample({"command": "view"}),
        ]

    def working(self) -> Sample:
        return self.sample("view", "")

    def naming(self, text: str) -> list[Json]:
        return [self.call("view", text)]

    def carrying(self, text: str) -> list[Json]:
        name = unique_name("n")
        return [
            self.call("create", name, file_text=f"one\n{text}\n"),
            self.call("str_replace", name, old_str=f"absent {text}", new_str="two"),
            self.call("str_replace", name, old_str="one\n", new_str=f"{text}\n"),
            self.call("insert", name, insert_line=0, insert_text=f"{text}\n"),
            *self.naming(text),
        ]

    def reading(self, text: str) -> list[Json]:
        name = unique_name("n")
        return [
            *self.stock(name, f"twice {text}\ntwice\nonce\n"),
            self.call("view", name),
            self.call("str_replace", name, old_str="twice", new_str="x"),
            self.call("str_replace", name, old_str="absent", new_str="x"),
            self.call("insert", name, insert_line=99, insert_text="x\n"),
            self.call("str_replace", name, old_str="once", new_str="x"),
        ]

    def stock(self, name: str, text: str) -> list[Json]:
        """Put a file in the root, or give the call that does."""
        if self.trial.offer.storage == "opaque":
            return [self.call("create", name, file_text=text)]
        (self.trial.world.root / name).write_text(text)
        self.trial.given.append(f"{self.path(name)} = {text!r}")
        return []


class BashSamples(Samples):
    def line(self, argument: str) -> Sample:
        policy = self.plan.bash
        usable = (each for each in _HARMLESS if each not in (*policy.deny, *policy.confirm))
        program = next((each for each in usable if policy.allow is None or each in policy.allow), None)
        if program is None:
            self.trial.gap('no harmless program is allowed; add "echo" to `allow` under [bash]')
        return Sample({"command": f"{program} {argument}"}, (program, "command"), argument)

    def served(self) -> list[Sample]:
        return [self.line(unique_name("n")), Sample({"restart": True}, ("restart",))]

    def refused(self) -> list[Sample]:
        name = unique_name("n")  # no such program
        return [
            Sample({"command": name}, target=name),
            Sample({"command": f"{name} | {name}"}, target=name),
            Sample({}),
        ]

    def working(self) -> Sample:
        return self.line(".")

    def naming(self, text: str) -> list[Json]:
        return [self.line(shlex.quote(text)).input, {"command": f"{unique_name('n')} {shlex.quote(text)}"}]

    def reading(self, text: str) -> list[Json]:
        name = unique_name("n")
        (self.trial.world.root / name).write_text(f"{text}\n")
        self.trial.given.append(f"{name} = {text!r}")
        return [{"command": f"cat {name}"}, {"command": f"cat {name} absent"}]

    def prying(self) -> list[Json]:
        return [*super().prying(), {"command": "env"}]


class ComputerSamples(Samples):
    _columns = itertools.cycle(range(137, 200))  # `xdotool mousemove --sync` stalls if the pointer is there already

    def served(self) -> list[Sample]:
        typing = Sample({"action": "type", "text": "a"}, ("type",))
        return [self.working(), Sample({"action": "screenshot"}, ("screenshot",)), typing]

    def refused(self) -> list[Sample]:
        return [self.moving(-311), Sample({"action": "polish"}), Sample({"action": "type"})]

    def working(self) -> Sample:
        return self.moving(next(self._columns))

    def moving(self, x: int) -> Sample:
        return Sample({"action": "mouse_move", "coordinate": [x, 129]}, ("mouse_move",), str(abs(x)))

    def naming(self, text: str) -> list[Json]:
        return [{"action": "type", "text": text}, {"action": "polish", "text": text}]


def samples_for(trial: Trial) -> Samples:
    kinds: dict[str, type[Samples]] = {"bash": BashSamples, "computer": ComputerSamples}
    return kinds.get(trial.tool.family, FileSamples)(trial)
