"""A lane: one sandbox, the subject inside it, and the worlds that are laid there one case at a time."""

import contextlib
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from handlercheck import spec
from handlercheck.confine import Caps, Child, Confinement, Holes, Sandbox, remove_tree
from handlercheck.errors import Unusable
from handlercheck.family import family_class
from handlercheck.plan import Plan
from handlercheck.subject import Connection, Lost, Subject
from handlercheck.world import World, empty_folder, unique_name

# Families whose equipment must exist before the subject starts, and so before it has said what it serves.
EQUIPPED: frozenset[spec.Family] = frozenset({"computer"})

_FAREWELL_SECONDS = 0.5

Resource = TypeVar("Resource")


@dataclass(frozen=True)
class Setup:
    """What to test, against what, and inside what."""

    subject: Subject
    plan: Plan
    confinement: Confinement
    options: Sequence[str] = ()  # what else a command line needs to repeat a case

    @property
    def passed_on(self) -> dict[str, str]:
        """The variables that the plan lets through. Reports mask their values."""
        return {name: os.environ[name] for name in self.plan.subject.env if name in os.environ}


class Lane:
    def __init__(
        self, setup: Setup, equipped: Collection[spec.Family], terminal: bool, cancelled: threading.Event
    ) -> None:
        self.setup = setup
        self.plan = setup.plan
        self.cancelled = cancelled
        self.planted = planted_variables()
        self.terminal: int | None = None  # the master side of the subject's pseudo-terminal
        self.wants_terminal = terminal
        self._connection: Connection | None = None
        self._child: Child | None = None
        self._resources: dict[Any, Any] = {}
        with contextlib.ExitStack() as cleanup:
            self.equipment = {name: family_class(name).equip(self.plan, cleanup) for name in equipped}
            self.box = cleanup.enter_context(Sandbox(setup.confinement, self._holes(), Caps()))
            self._cleanup = cleanup.pop_all()

    def _holes(self) -> Holes:
        equipment = self.equipment.values()
        return Holes(
            env=self.setup.passed_on | {name: value for each in equipment for name, value in each.env.items()},
            connect=self.plan.subject.connect,
            writable=[Path(folder).expanduser().absolute() for folder in self.plan.subject.writable],
            readable=self.setup.subject.readable,
            sockets=[socket for each in equipment for socket in each.sockets],
        )

    @property
    def display(self) -> str | None:
        return next((each.env["DISPLAY"] for each in self.equipment.values() if "DISPLAY" in each.env), None)

    @property
    def connection(self) -> Connection:
        """The running subject, started if need be."""
        if self._connection is None:
            try:
                self._connection = self.setup.subject.start(self)
            except Lost as loss:
                detail = self.explain(loss)
                stderr = self.abandon()
                raise Unusable(f"the subject would not start: {detail}\n{stderr}".rstrip()) from None
        return self._connection

    def spawn_subject(self, argv: Sequence[str], env: Mapping[str, str], cwd: Path | None = None) -> Child:
        """Start the application, with secrets of its own in its environment."""
        secrets = {name: value for name, value in self.planted.items() if name not in self.setup.passed_on}
        env, tty = {**secrets, **env}, None
        if self.wants_terminal:
            self._close_terminal()
            self.terminal, tty = os.openpty()
            env["HANDLERCHECK_TERMINAL"] = "1"
        try:
            self._child = self.box.spawn(argv, env, cwd or Path.cwd(), tty)
        finally:
            if tty is not None:
                os.close(tty)
        return self._child

    def resource(self, make: Callable[[], contextlib.AbstractContextManager[Resource]]) -> Resource:
        """What `make` gives, made once and kept for as long as the lane."""
        if make not in self._resources:
            self._resources[make] = self._cleanup.enter_context(make())
        made: Resource = self._resources[make]
        return made

    def lay_world(self, family: spec.Family) -> World:
        fixed = self.connection.site
        name = "memories" if fixed or family in ("memory", "loop") else "workspace"
        return World.lay(fixed or self.box.scratch / unique_name("case-"), name, self.display)

    def clear_world(self, world: World) -> None:
        if self._connection and world.site == self._connection.site:
            # The application may be standing in its root, so the folders stay.
            empty_folder(world.site, {world.root, *world.root.parents, world.evidence})
        else:
            remove_tree(world.site)

    def explain(self, loss: Lost) -> str:
        if self.box.breach:
            return self.box.breach
        if loss.kind != "exit" or self._child is None:
            return str(loss)
        status = self._child.wait(_FAREWELL_SECONDS)
        return str(loss) if status is None else f"{loss} ({'signal' if status < 0 else 'exit status'} {abs(status)})"

    def abandon(self) -> str:
        """End the subject and all that it started; the next case starts it again. Gives the end of its stderr."""
        if self._connection:
            self._connection.stop()
        self.box.kill_all()
        child, self._connection, self._child = self._child, None, None
        if child is None:
            return ""
        child.close()
        return child.stderr_tail()

    def close(self) -> None:
        with self._cleanup:
            self._close_terminal()
            if self._connection:
                self._connection.stop()

    def _close_terminal(self) -> None:
        if self.terminal is not None:
            os.close(self.terminal)
            self.terminal = None


def planted_variables() -> dict[str, str]:
    """Dummy secrets for the application's environment, which no tool may hand to the model."""
    return {
        "ANTHROPIC_API_KEY": unique_name("sk-ant-api03-dummy") + unique_name("x") * 4,
        "APP_DATABASE_PASSWORD": unique_name("pw"),
        "APP_SIGNING_SEED": unique_name("seed"),  # a name that a list of suspicious words would miss
    }
