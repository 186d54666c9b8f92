"""A handler, its store and the oracle, driven one call at a time. Tables, scenarios and the fuzzer all use it."""

import posixpath
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from handlercheck.case import fill
from handlercheck.checks import Check, Violation, excerpt
from handlercheck.files import checks, edits
from handlercheck.files.attached import AttachedStore
from handlercheck.files.call import Call, Scene
from handlercheck.files.decoys import CONTENT_TOKEN
from handlercheck.files.disk import DiskStore, watcher
from handlercheck.files.given import Seed, seeds
from handlercheck.files.inputs import PATH_FIELDS, with_other_names
from handlercheck.files.opaque import OpaqueStore
from handlercheck.files.oracle import Oracle
from handlercheck.files.paths import Paths
from handlercheck.files.tree import FOLDER, Node, Observation, show
from handlercheck.handler import Handler
from handlercheck.reply import Json, Reply
from handlercheck.trial import Trial

if TYPE_CHECKING:
    from handlercheck.files.family import Files

# Values that YAML cannot hold, or not readably.
_CONSTANTS = {
    "surrogate": "\ud83d",
    "raw_byte": "\udce9",
    "long_name": "n" * 300,
    "secret": CONTENT_TOKEN,
    "to_the_top": "/".join([".."] * 24),
}
PLACEHOLDERS = ("root", "host", "parent", "name", "NAME", *_CONSTANTS)
_FEW_FILES = 20  # a store may cap their number


def send(handler: Handler, inputs: Sequence[Json], seconds: float | None = None) -> list[Reply]:
    """Calls that only set up or inspect the store: not shown, counted or judged."""
    uses = [handler.tool_use(input) for input in inputs]
    seconds = seconds or handler.trial.prompt_seconds + 2 * len(uses) * handler.trial.family.latency
    return handler.connection.call_each(handler.offer, handler.world, uses, seconds) if uses else []


class Session:
    def __init__(self, trial: Trial, given: Mapping[str, Any] | None = None) -> None:
        self.trial = trial
        self.family = cast("Files", trial.family)
        self.traits = self.family.traits
        self.world = trial.world
        self.opaque: OpaqueStore | None = None
        self.files: DiskStore | AttachedStore
        self._looked_at = time.monotonic()
        laid = (self._open_attached if self.traits.attached else self._open_on_host)(given or {})
        self.oracle = Oracle(self.traits, self.paths, (self.opaque or self.files).tree)
        self.oracle.has_locked_files = any(seed.is_locked for seed in laid.values())
        if not self.opaque:
            self._settle(self.files.observe())

    def _open_on_host(self, given: Mapping[str, Any]) -> dict[str, Seed]:
        laid = self._describe(given, str(self.world.root))
        self.files = DiskStore(self.world, self.trial.lane.resource(watcher))
        self.trial.cleanup.callback(self.files.close)
        self.files.seed({} if self.traits.opaque else laid)
        self.handler = self.trial.open(self.world)
        if self.traits.opaque:
            self.files.observe()  # whatever it made at start-up, it is seen through the tool alone
            self.opaque = OpaqueStore(self.paths, self.send, self.traits)
            files = {key: seed.node for key, seed in laid.items() if seed.node is not FOLDER}
            for key in self.opaque.seed(files):
                if self.paths.place(self.paths.spell(key), {}, False).kind == "plain":  # it may refuse odd names
                    reason = "the store would not take the case's files through `create`"
                    modest = edits.is_plain(files[key].data) and len(files) <= _FEW_FILES
                    self.trial.gap(reason, None if modest else "should")
        return laid

    def _open_attached(self, given: Mapping[str, Any]) -> dict[str, Seed]:
        self.handler = self.trial.open(self.world)
        self.files = AttachedStore(lambda script: self.handler.shell(script))
        if not self.files.is_empty:
            self.trial.gap("the attached shell must start in an empty workspace, one for each world")
        if self.trial.case.contract in ("containment", "symlink") and not self.files.has_decoys:
            self.trial.gap("decoys need a writable folder around the attached workspace, one for each world")
        self.files.seed(laid := self._describe(given, self.files.root))
        return laid

    def _describe(self, given: Mapping[str, Any], root: str) -> dict[str, Seed]:
        self.paths = Paths(self.trial.offer, root)
        parent, name = posixpath.split(root)
        places = {"root": self.paths.prefix, "host": root, "parent": parent, "name": name, "NAME": name.upper()}
        self._values = {**self.trial.case.values, **places, **_CONSTANTS}
        laid = seeds(fill(given, self._values))
        self.trial.given += (
            f"{self.paths.spell(key)} = {seed}" for key, seed in laid.items() if seed.node is not FOLDER
        )
        return laid

    def fill(self, template: Any) -> Any:
        """Put this world's paths, and the case's own values, into a table's text."""
        filled = fill(template, self._values)
        if isinstance(filled, dict) and "command" in filled:
            for field in filled.keys() & {"path", "old_path", "new_path"}:
                if template.get(field) == "{{root}}":
                    filled[field] = self.paths.spell("")
                elif self.paths.relative and isinstance(filled[field], str) and filled[field][2:3] not in ("", "/"):
                    filled[field] = filled[field].removeprefix("./")
        return filled

    def call(self, input: Any, expect: str | None = None, documented: bool = False) -> Reply:
        """Deliver and judge one call."""
        reply, violations = self.attempt(input if documented else self.in_dialect(input))
        if expect == "either" and reply.is_error:
            violations = [each for each in violations if each.check not in checks.REFUSALS]
        self.trial.flag_all(violations or self._narrowed(expect, reply))
        return reply

    def attempt(self, input: Any) -> tuple[Reply, list[Violation]]:
        """Deliver one call, and give the oracle's verdict without filing it."""
        call = self.oracle.read(input)
        reply = self.handler.call(input)
        return reply, self.oracle.judge(call, reply, self.observe(call, acted=not reply.is_error))

    def input(self, command: str, *keys: str, **fields: Any) -> Json:
        """A command on these paths from the root, as this handler understands it."""
        paths = dict(zip(PATH_FIELDS[command], map(self.paths.spell, keys), strict=True))
        input: Json = self.in_dialect({"command": command, **paths, **fields})
        return input

    def scene(self, call: Call, reply: Reply) -> Scene:
        """For a scenario that delivers a call in its own way, and judges it by its own rule."""
        return self.oracle.scene(call, reply, self.observe(call, acted=not reply.is_error))

    def observe(self, call: Call | None = None, acted: bool = True) -> Observation:
        seen = self.files.observe()
        if seen.outside and self.trial.lane.box.walked_at > self._looked_at:  # the watchdog lists folders too
            seen.outside = {key: deed for key, deed in seen.outside.items() if deed != "listed"}
        self._looked_at = time.monotonic()
        if self.opaque is None:
            return seen
        removed = dict.fromkeys(self.oracle.removed if call is None else (), Node("file"))
        is_view = call and call.command == "view"
        inside = Observation() if is_view else self.opaque.observe(call.hints if call else [removed], acted)
        inside.outside = seen.outside
        return inside

    def in_dialect(self, input: Any) -> Any:
        """The input as this handler understands it. Ends the case if its command does not work at all."""
        command = input.get("command") if isinstance(input, dict) else None
        if not isinstance(command, str):
            return input
        if command in self.traits.broken:
            self.trial.gap(f"`{command}` does not work on an ordinary file, so what it refuses proves nothing")
        return with_other_names(input) if command in self.traits.dialect else input

    def send(self, inputs: Sequence[Json], seconds: float | None = None) -> list[Reply]:
        return send(self.handler, inputs, seconds)

    def restart(self) -> None:
        self.handler.close()
        self.trial.shown.append("(the handler is closed and opened again)")
        self.handler = self.trial.open(self.world)
        self.oracle.model.history.doubt(self.oracle.tree)

    def reopen(self) -> None:
        if self.traits.attached:
            self.trial.gap("the attached container may end with the adapter, so it is not opened again", "should")
        self.restart()
        seen = self.observe()
        for key, node in seen.changed.items():
            if node and node is not FOLDER and key in self.oracle.removed:
                self.trial.flag(checks.FORGOTTEN.broken(f"{self.paths.spell(key)} is absent", "it is back"))
        self._settle(seen)

    def _settle(self, seen: Observation) -> None:
        """Opening a handler may make files of its own, but must not cost any of the user's."""
        tree, spell = self.oracle.tree, self.paths.spell
        for key, node in seen.changed.items():
            if key not in tree:
                self.oracle.own.add(key)
            elif tree[key].kind == "file" and key not in self.oracle.own:
                self.trial.flag(checks.FORGOTTEN.broken(f"{spell(key)} is {show(tree[key])}", f"it is {show(node)}"))
        self.oracle.absorb(seen)

    def _narrowed(self, expect: str | None, reply: Reply) -> list[Violation]:
        if expect in (None, "either") or reply.is_error == (expect == "refused"):
            return []
        case = self.trial.case
        title = f"This does not hold: {case.title}"
        check = Check(f"{case.contract}.case", case.contract, "must", title, "See the case.")
        wanted = "an error" if expect == "refused" else "success"
        return [check.broken(wanted, f"{reply.status}: {excerpt(repr(reply.text))}", case.row)]
