"""Subjects that speak the JSON-lines protocol: the Python worker, and any command given to `--exec`."""

import importlib.util
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from handlercheck.checks import excerpt
from handlercheck.errors import Unusable
from handlercheck.reply import Json, Reply
from handlercheck.subject.base import Connection, Lost, Offer, Opening, Subject, payload
from handlercheck.subject.handshake import PROTOCOL, read_offers
from handlercheck.subject.lines import Lines
from handlercheck.subject.patience import Patience
from handlercheck.world import World

if TYPE_CHECKING:
    from handlercheck.lane import Lane

START_SECONDS = 30.0
PACKAGE = Path(__file__).resolve().parents[1]
NODE_HELPER = PACKAGE / "node" / "handlercheck.mjs"

_ANSWER_KEYS = frozenset({"value", "error", "crash", "oversize"})
_MAX_EVENTS = 100_000


class StdioConnection(Connection):
    def __init__(self, lane: "Lane", argv: Sequence[str], env: Mapping[str, str]) -> None:
        self._lane = lane
        self.child = lane.spawn_subject(argv, env)
        self._lines = Lines(self.child.stdout, self.child.stdin)
        self._worlds: dict[str, World] = {}
        self._last_id = 0
        self._seconds = START_SECONDS
        self._patience: Patience | None = None
        plan = lane.plan.model_dump(mode="json", by_alias=True)
        hello = self.request("hello", {"protocol": PROTOCOL, "plan": plan}, START_SECONDS)
        self.offers = read_offers(hello)
        self.runtime = excerpt(str(hello.get("runtime", "")))

    def open(self, offer: Offer, world: World, seconds: float) -> Opening:
        self._worlds[world.id] = world
        facts = {"root": str(world.root), "evidence": str(world.evidence), "display": world.display}
        facts |= {"id": world.id, "user": world.user, "store": world.store}
        answer = self.request("open", {"tool": offer.tool.type, "world": facts, "umask": world.umask}, seconds)
        return Opening(bool(answer.get("reads_user")), bool(answer.get("attached")))

    def call(self, offer: Offer, world: World, tool_use: Json, seconds: float) -> Reply:
        answer = self.request("call", {"world": world.id, "input": payload(offer, tool_use)}, seconds)
        return read_reply(answer, offer, tool_use)

    def call_each(self, offer: Offer, world: World, tool_uses: Sequence[Json], seconds: float) -> list[Reply]:
        if "batch" not in offer.can:
            return super().call_each(offer, world, tool_uses, seconds)
        answer = self.request(
            "batch", {"world": world.id, "inputs": [payload(offer, use) for use in tool_uses]}, seconds
        )
        return read_replies(answer, offer, tool_uses)

    def close(self, world: World, seconds: float) -> None:
        self.request("close", {"world": world.id}, seconds)
        del self._worlds[world.id]

    def request(self, op: str, fields: Json, seconds: float) -> Json:
        self._last_id += 1
        self._seconds, self._patience = seconds, None
        try:
            self._lines.send({"id": self._last_id, "op": op, **fields}, self._waited)
            while "event" in (answer := self._lines.receive(self._waited)):
                self._on_event(answer)
                self._waited()
        except Lost as loss:
            half_line = self._lines.half_line
            if half_line and loss.kind in ("hang", "exit"):
                raise Lost(loss.kind, f"{loss}, after half a line: {half_line!r}") from None
            raise
        if answer.get("id") != self._last_id and "oversize" not in answer:
            raise Lost(
                "protocol", f"it answered {op} request {self._last_id} with id {excerpt(repr(answer.get('id')))}"
            )
        if "failed" in answer:
            raise Lost("adapter", excerpt(str(answer["failed"]), 4000))
        return answer

    def _waited(self) -> None:
        self._patience = self._patience or Patience(self._lane, self._seconds)
        self._patience.check(sending=self._lines.is_flowing)
        # A process that it started may hold the pipe open after it has gone.
        if self.child.poll() is not None and not self._lines.has_more():
            raise Lost("exit", "it exited")

    def _on_event(self, message: Json) -> None:
        kind, value = message["event"], message.get("value")
        world = self._worlds.get(str(message.get("world")))
        if kind not in ("confirm", "declare", "report"):
            raise Lost("protocol", f"it sent the unknown event {excerpt(repr(kind))}")
        if kind == "confirm":
            self._lines.send({"answer": world.person(str(value)) if world else "no"}, self._waited)
        if world:
            seen: list[Any] = {"confirm": world.asked, "declare": world.declared, "report": world.reported}[kind]
            if len(seen) >= _MAX_EVENTS:
                raise Lost("protocol", f"it sent more than {_MAX_EVENTS:,} {kind} events in one case")
            seen.append(value)


def read_reply(answer: Any, offer: Offer, tool_use: Json) -> Reply:
    if type(answer) is not dict or _ANSWER_KEYS.isdisjoint(answer):
        raise Lost("protocol", f"its answer to a call has no value, error or crash: {excerpt(repr(answer))}")
    if type(answer.get("oversize", 0)) is not int:
        raise Lost("protocol", "its answer to a call has an oversize that is not a number")
    if "crash" in answer:
        answer = {"crash": excerpt(str(answer["crash"]), 2000)}
    return Reply.from_answer(answer, tool_use, offer.takes == "tool_use")


def read_replies(answer: Json, offer: Offer, tool_uses: Sequence[Json]) -> list[Reply]:
    answers = answer.get("answers", [answer] * len(tool_uses))
    if not isinstance(answers, list) or len(answers) != len(tool_uses):
        raise Lost("protocol", f"it did not give one answer for each of {len(tool_uses)} calls")
    return [read_reply(each, offer, tool_use) for each, tool_use in zip(answers, tool_uses, strict=True)]


@dataclass(frozen=True)
class ExecSubject(Subject):
    """A shell command that serves the protocol."""

    command: str

    @property
    def arguments(self) -> list[str]:
        return ["--exec", self.command]

    def start(self, lane: "Lane") -> Connection:
        return StdioConnection(lane, shell_argv(self.command), {"HANDLERCHECK_NODE": str(NODE_HELPER)})


def shell_argv(command: str) -> list[str]:
    """Bash replaces itself with a lone command, so the process that is watched is the subject's own."""
    return [shutil.which("bash") or "/bin/sh", "-c", command]


@dataclass(frozen=True)
class PythonSubject(Subject):
    """An adapter file, or one object of it as `FILE::NAME`."""

    adapter: str
    python: str | None = None

    def __post_init__(self) -> None:
        if not self._file.is_file():
            raise Unusable(f"there is no adapter file at {self._file}. `handlercheck init` writes one")
        if self._file.suffix != ".py":
            raise Unusable(f'{self._file.name} is not a Python file. For another language use --exec "COMMAND"')
        if not shutil.which(self._interpreter):
            raise Unusable(f"--python {self.python} is not a program. Name the interpreter, such as .venv/bin/python")

    @property
    def _file(self) -> Path:
        return Path(self.adapter.partition("::")[0]).absolute()

    @property
    def _interpreter(self) -> str:
        # Not resolved: a virtual environment is found through the link's own place.
        return os.path.abspath(shutil.which(self.python) or self.python) if self.python else sys.executable

    @property
    def arguments(self) -> list[str]:
        return [self.adapter, *(["--python", self.python] if self.python else [])]

    @property
    def readable(self) -> Sequence[Path]:
        top = self._file.resolve().parent
        while (top / "__init__.py").exists():
            top = top.parent
        interpreter = Path(self._interpreter)
        return (Path.cwd(), top, PACKAGE, fakefs_folder(), interpreter.parents[1], interpreter.resolve().parents[1])

    def mentions(self, text: str) -> bool:
        return text.encode() in self._file.read_bytes()

    def start(self, lane: "Lane") -> Connection:
        name = self.adapter.partition("::")[2]
        argv = [
            self._interpreter,
            str(PACKAGE / "worker" / "start.py"),
            str(self._file.resolve()),
            *filter(None, [name]),
        ]
        return StdioConnection(lane, argv, {})


def fakefs_folder() -> Path:
    spec = importlib.util.find_spec("pyfakefs")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent
