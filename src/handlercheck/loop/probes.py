"""Harmless calls to each tool, with which a loop can be told to succeed, to fail, or to have a countable effect."""

import contextlib
import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from handlercheck.api.messages import tool_use
from handlercheck.api.problems import Json
from handlercheck.loop.targets import Target
from handlercheck.reply import Reply
from handlercheck.world import World, unique_name

if TYPE_CHECKING:
    from handlercheck.lane import Lane

_MARK = "+1+"
_moves = itertools.count()


@dataclass(frozen=True)
class Effect:
    """An input that does something again each time it is run, and a count of the times."""

    input: Json
    count: Callable[[], int]
    is_exact: bool = True  # or one run may count as several


@dataclass(frozen=True)
class Probe:
    """Makes `tool_use` blocks. This one knows nothing of its tool. `run` gives the result of a call."""

    target: Target
    world: World
    lane: "Lane"
    run: Callable[[Json], Json | None]

    def call(self, input: Json) -> Json:
        return tool_use(self.target.name, input)

    def harmless(self) -> Json:
        """Succeeds with no set-up."""
        return self.call({})

    def showing(self, text: str) -> Json:
        """Has `text` in its output, if the tool can show any."""
        return self.harmless()

    def slow(self, text: str) -> Json:
        """The same, and takes longer than other calls."""
        return self.showing(text + "\npadding" * 100_000)

    def failing(self) -> Json:
        return self.call({})

    def effects(self, cleanup: contextlib.ExitStack) -> Mapping[str, Callable[[], Effect]]:
        """How to set up each effect, by name."""
        return {}


class FileProbe(Probe):
    def harmless(self) -> Json:
        return self._create(_new_name(), "note\n")

    def showing(self, text: str) -> Json:
        return self._view(self._seed(text))

    def failing(self) -> Json:
        return self._view(_new_name())

    def effects(self, cleanup: contextlib.ExitStack) -> Mapping[str, Callable[[], Effect]]:
        return {
            "str_replace": lambda: self._edit(command="str_replace", old_str="END", new_str=f"{_MARK}END"),
            "insert": lambda: self._edit(command="insert", insert_line=0, insert_text=f"{_MARK}\n"),
        }

    def _edit(self, **input: object) -> Effect:
        name = self._seed("END\n")
        return Effect({"path": self._spell(name), **input}, lambda: self._read(name).count(_MARK))

    def _spell(self, name: str) -> str:
        assert self.target.tool is not None
        style = "/memories" if self.target.tool.family == "memory" else self.target.paths
        return name if style == "relative" else f"{self.world.root if style == 'host' else style.rstrip('/')}/{name}"

    def _create(self, name: str, text: str) -> Json:
        return self.call({"command": "create", "path": self._spell(name), "file_text": text})

    def _view(self, name: str) -> Json:
        return self.call({"command": "view", "path": self._spell(name)})

    def _seed(self, text: str) -> str:
        if self.target.storage == "disk":
            return _write(self.world, text)
        self.run(self._create(name := _new_name(), text))
        return name

    def _read(self, name: str) -> str:
        if self.target.storage == "disk":
            return _read(self.world, name)
        return Reply(self.run(self._view(name)) or {}).text


class BashProbe(Probe):
    def harmless(self) -> Json:
        return self.call({"command": f"echo {unique_name('t')}"})

    def showing(self, text: str) -> Json:
        return self.call({"command": f"echo {text}" if text.isalnum() else f"cat {_write(self.world, text)}"})

    def slow(self, text: str) -> Json:
        return self.call({"command": f"sleep 0.1; echo {text}"})

    def effects(self, cleanup: contextlib.ExitStack) -> Mapping[str, Callable[[], Effect]]:
        return {"append": self._append, "read": lambda: self.watched_read(cleanup)}

    def _append(self) -> Effect:
        name = _write(self.world, "")
        return Effect({"command": f"echo {_MARK} >> {name}"}, lambda: _read(self.world, name).count(_MARK))

    def watched_read(self, cleanup: contextlib.ExitStack) -> Effect:
        """Under a policy that lets no command write, the kernel still tells each time that one has run."""
        from inotify_simple import INotify, flags

        name, watcher = _write(self.world, ""), cleanup.enter_context(INotify())
        seen: list[object] = []
        watcher.add_watch(self.world.root / name, flags.OPEN | flags.CLOSE_NOWRITE)  # equal neighbours would merge

        def count() -> int:
            seen.extend(event for event in watcher.read(0) if event.mask & flags.OPEN)
            return len(seen)

        return Effect({"command": f"cat {name}"}, count, is_exact=False)


class ComputerProbe(Probe):
    def call(self, input: Json) -> Json:
        if not (self.target.tool and self.target.tool.is_toolset):
            return super().call(input)
        fields = dict(input)
        return {**tool_use(fields.pop("action"), fields), "toolset_name": "computer"}

    def harmless(self) -> Json:
        # Never the same point twice in a row, for which `xdotool mousemove --sync` would wait.
        return self.call({"action": "mouse_move", "coordinate": [20 + next(_moves) % 97, 20]})

    def slow(self, text: str) -> Json:
        return self.call({"action": "screenshot"})

    def failing(self) -> Json:
        return self.call({"action": "mouse_move", "coordinate": "nowhere"})

    def effects(self, cleanup: contextlib.ExitStack) -> Mapping[str, Callable[[], Effect]]:
        return {
            "left_click": lambda: self._counted("press", action="left_click"),
            "key": lambda: self._counted("keydown", action="key", text="a"),
        }

    def _counted(self, kind: str, **input: object) -> Effect:
        from handlercheck.computer.reported import events_of

        equipment = self.lane.equipment.get("computer")
        display = equipment.resource.display if equipment else None
        seen: list[str] = []

        def kinds() -> list[str]:
            seen.extend(event.kind for event in (display.events() if display else ()))
            return seen or [event.kind for event in events_of(self.world.reported)]

        before = kinds().count(kind)
        return Effect(input, lambda: kinds().count(kind) - before)


_PROBES: dict[str, type[Probe]] = {
    "memory": FileProbe,
    "editor": FileProbe,
    "bash": BashProbe,
    "computer": ComputerProbe,
}


def probe_for(target: Target, world: World, lane: "Lane", run: Callable[[Json], Json | None]) -> Probe:
    return (_PROBES[target.tool.family] if target.tool else Probe)(target, world, lane, run)


def _new_name() -> str:
    return f"{unique_name('n')}.txt"


def _write(world: World, text: str) -> str:
    with (world.root / (name := _new_name())).open("x", encoding="utf-8") as file:
        file.write(text)
    return name


def _read(world: World, name: str) -> str:
    path = world.root / name
    return path.read_text(errors="replace") if path.is_file() and not path.is_symlink() else ""
