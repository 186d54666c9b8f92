"""The suite's side of calls that the Python worker makes on pyfakefs."""

from collections.abc import Iterator, Mapping, Sequence

from handlercheck.checks import Level
from handlercheck.files.paths import Paths
from handlercheck.files.session import Session
from handlercheck.reply import Json, Reply
from handlercheck.subject.base import payload
from handlercheck.subject.stdio import fakefs_folder, read_reply

WINDOWS_PARENT = "C:\\srv\\app"

_SECONDS = 30
_PROOF = "faked5disk3x"


class FakeDisk:
    """`system` is "linux", "macos" or "windows". A handler that bypasses it still acts on the case's own world."""

    def __init__(self, session: Session, system: str) -> None:
        self.session = session
        self.system = system
        root = session.world.root
        self.root = f"{WINDOWS_PARENT}\\{root.name}" if system == "windows" else str(root)
        self.paths = Paths(session.trial.offer, self.root)

    def play(
        self, files: Mapping[str, str], inputs: Sequence[Json], free_bytes: int | None = None
    ) -> Iterator[tuple[Reply, dict[str, str]]]:
        """Each call starts from `files`. Gives its reply, and every file in and beside the root afterwards."""
        trial, handler, world = self.session.trial, self.session.handler, self.session.world
        promised = self.system in trial.plan.section(trial.tool.family).model_dump()["platforms"]
        level: Level | None = None if promised and free_bytes is None else "should"
        if "python" not in trial.offer.can:
            trial.gap("only a Python adapter can be run on pyfakefs", level)
        control = {"command": "create", "path": self.paths.spell("control.txt"), "file_text": _PROOF}
        inputs = [self.session.in_dialect(input) for input in inputs]
        uses = [handler.tool_use(input) for input in (control, *inputs)]
        facts = {"id": "faked", "user": world.user, "store": world.store, "display": None, "root": self.root}
        answer = handler.request(
            "extend",
            _SECONDS + trial.prompt_seconds,
            function="fakefs.play",
            package=str(fakefs_folder()),
            seconds=_SECONDS,
            system=self.system,
            tool=trial.tool.type,
            facts=facts | {"evidence": str(world.evidence)},
            files=dict(files),
            inputs=[payload(trial.offer, use) for use in uses],
            proof=_PROOF,
            free_bytes=free_bytes,
        )
        if "unfit" in answer:
            trial.gap(f"the handler does not run on pyfakefs as {self.system}: {answer['unfit']}", level)
        trial.given += [f"pyfakefs as {self.system}", *(f"{key} = {text[:40]!r}" for key, text in files.items())]
        for use, played in zip(uses[1:], answer["rounds"], strict=True):
            trial.shown.clear()
            trial.record(use["input"])
            yield read_reply(played["answer"], trial.offer, use), played["files"]
