"""A handler, its store and the oracle, driven one call at a time. Tables, scenarios and the fuzzer all use it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from handlercheck.case import fill
from handlercheck.checks import Check, Violation, excerpt
from handlercheck.files import checks
from handlercheck.files.disk import DiskStore, watcher
from handlercheck.files.given import seeds
from handlercheck.files.inputs import OTHER_NAMES
from handlercheck.files.opaque import OpaqueStore
from handlercheck.files.oracle import Call, Oracle
from handlercheck.files.paths import Paths
from handlercheck.files.tree import FOLDER, Observation, show
from handlercheck.reply import Json, Reply
from handlercheck.trial import Trial
from handlercheck.world import World

if TYPE_CHECKING:
    from handlercheck.files.family import Files

# Values that YAML cannot hold, or not readably.
_UNWRITABLE = {"surrogate": "\ud83d", "long_name": "n" * 300}


class Session:
    def __init__(self, trial: Trial, given: Mapping[str, Any] | None = None, world: World | None = None) -> None:
        self.trial = trial
        self.family = cast("Files", trial.family)
        self.world = world or trial.world
        root = self.world.root
        self.paths = Paths(trial.offer, str(root))
        self._values = {"root": self.paths.prefix, "host": str(root), "name": root.name, "parent": str(root.parent)}
        self._values |= _UNWRITABLE
        laid = seeds(self.fill(given or {}))
        if world is None:
            trial.given += (
                f"{self.paths.spell(key)} = {show(seed.node)}" for key, seed in laid.items() if seed.node is not FOLDER
            )
        self.disk = DiskStore(self.world, trial.lane.resource(watcher))
        trial.cleanup.callback(self.disk.close)
        is_opaque = trial.offer.storage == "opaque"
        self.disk.seed({} if is_opaque else laid)
        self.handler = trial.open(self.world)
        self.opaque = OpaqueStore(self.paths, self.send, self.family.works("delete")) if is_opaque else None
        for key, seed in laid.items() if self.opaque else ():
            if self.opaque and seed.node is not FOLDER and not self.opaque.seed(key, seed.node):
                trial.gap("the store would not take the case's files through `create`")
        self.oracle = Oracle(trial.offer, trial.plan, self.paths, (self.opaque or self.disk).tree)
        self.oracle.flags_errors = self.family.flags_errors
        self.oracle.model.replace_works = "str_replace" not in self.family.broken
        self._settle()

    def fill(self, template: Any) -> Any:
        """Put this world's paths, and the case's own values, into a table's text."""
        filled = fill(template, {**self.trial.case.values, **self._values})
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
        self.trial.flag_all(violations or self._narrowed(expect, reply))
        return reply

    def attempt(self, input: Any) -> tuple[Reply, list[Violation]]:
        """Deliver one call, and give the oracle's verdict without filing it."""
        call = self.oracle.read(input)
        reply = self.handler.call(input)
        return reply, self.oracle.judge(call, reply, self.observe(call))

    def observe(self, call: Call | None = None) -> Observation:
        seen = self.disk.observe()
        if self.opaque is None:
            return seen
        inside = Observation() if call and call.command == "view" else self.opaque.observe(call.hints if call else ())
        inside.outside = seen.outside
        return inside

    def in_dialect(self, input: Any) -> Any:
        """The input as this handler understands it. Ends the case if its command does not work at all."""
        command = input.get("command") if isinstance(input, dict) else None
        if not isinstance(command, str):
            return input
        if command in self.family.broken:
            self.trial.gap(f"`{command}` does not work on an ordinary file, so what it refuses proves nothing")
        return with_other_names(input) if command in self.family.dialect else input

    def send(self, inputs: Sequence[Json]) -> list[Reply]:
        """Calls that only set up or inspect the store: not shown, counted or judged."""
        handler = self.handler
        uses = [handler.tool_use(input) for input in inputs]
        return handler.connection.call_each(handler.offer, self.world, uses, self.trial.prompt_seconds)

    def reopen(self) -> None:
        self.handler.close()
        self.trial.shown.append("(the handler is closed and opened again)")
        self.handler = self.trial.open(self.world)
        self.oracle.model.history.clear()
        self._settle()

    def _settle(self) -> None:
        """Opening a handler may make files of its own, but must not cost any of the user's."""
        seen, tree = self.observe(), self.oracle.tree
        for key, node in seen.changed.items():
            if key not in tree:
                self.oracle.own.add(key)
            elif tree[key].kind == "file" and key not in self.oracle.own:
                self.trial.flag(
                    checks.FORGOTTEN.broken(f"{self.paths.spell(key)} is {show(tree[key])}", f"it is {show(node)}")
                )
        self.oracle.absorb(seen)

    def _narrowed(self, expect: str | None, reply: Reply) -> list[Violation]:
        if expect is None or reply.is_error == (expect == "refused"):
            return []
        case = self.trial.case
        check = Check(
            f"{case.contract}.case", case.contract, "must", f"This does not hold: {case.title}", "See the case."
        )
        wanted = "an error" if expect == "refused" else "success"
        return [check.broken(wanted, f"{reply.status}: {excerpt(repr(reply.text))}", case.row)]


def with_other_names(input: Json) -> Json:
    return {other: input[name] for other, name in OTHER_NAMES[input["command"]].items() if name in input} | input
