"""The `world` that an adapter is given."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from handlercheck.worker.pipe import Pipe


class Section(dict[str, Any]):
    """A part of the plan, by attribute."""

    def __init__(self, values: dict[str, Any]) -> None:
        super().__init__({key: Section(value) if isinstance(value, dict) else value for key, value in values.items()})

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"the plan has no key {key!r} here; it has {', '.join(self)}") from None


class World:
    def __init__(self, pipe: Pipe, facts: dict[str, Any], plan: Section) -> None:
        self._pipe = pipe
        self._id = facts["id"]
        self._user: str = facts["user"]
        self.root = Path(facts["root"])
        self.evidence = Path(facts["evidence"])
        self.store: str = facts["store"]
        self.display: str | None = facts["display"]
        self.plan = plan
        self.user_was_read = False
        self.shell: Callable[[str], Any] | None = None

    @property
    def user(self) -> str:
        self.user_was_read = True
        return self._user

    def confirm(self, request: Any = None) -> bool | None:
        """Ask the person. None is silence; the prompt may also fail with an exception."""
        shown = request if isinstance(request, str) else repr(request)
        answer = self._pipe.ask({"event": "confirm", "world": self._id, "value": shown})["answer"]
        if answer == "failure":
            raise ConnectionError("the confirmation prompt failed")
        return {"yes": True, "no": False, "silence": None}[answer]

    def declare(self, entry: Any) -> None:
        """Hand over the `tools[]` entry that the application sends to the API."""
        self._pipe.send({"event": "declare", "world": self._id, "value": entry})

    def report(self, kind: str, **fields: Any) -> None:
        """Tell the suite of an input event on a back end that it cannot watch."""
        self._pipe.send({"event": "report", "world": self._id, "value": {"kind": kind, **fields}})

    def attach(self, run: Callable[[str], Any]) -> None:
        """Lend the suite `run(script) -> stdout`, which runs `sh` where the handler's work happens."""
        self.shell = run
