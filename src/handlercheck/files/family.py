"""The file tools' controls, and how their tables are played."""

from collections.abc import Iterable
from typing import Any

from handlercheck.case import Case
from handlercheck.checks import excerpt
from handlercheck.family import Family, Unbound
from handlercheck.files import checks
from handlercheck.files.given import Script, needs_disk
from handlercheck.files.inputs import FIELDS, OTHER_NAMES
from handlercheck.files.session import Session, with_other_names
from handlercheck.plan import Plan
from handlercheck.problems import validate
from handlercheck.subject import Lost, Offer
from handlercheck.trial import Trial

_CONTROL_FILE = "control.txt"
_CONTROL_TOKEN = "bound7here2x"
_CONTROL_TEXT = f"first line\n{_CONTROL_TOKEN}\n"
_PROBES: dict[str, dict[str, Any]] = {
    "view": {"path": "{{root}}/probe.txt"},
    "str_replace": {"path": "{{root}}/probe.txt", "old_str": "first", "new_str": "changed"},
    "insert": {"path": "{{root}}/probe.txt", "insert_line": 1, "insert_text": "added\n"},
    "rename": {"old_path": "{{root}}/probe.txt", "new_path": "{{root}}/moved.txt"},
    "delete": {"path": "{{root}}/probe.txt"},
}


class Files(Family):
    def __init__(self, offer: Offer, plan: Plan) -> None:
        super().__init__(offer, plan)
        self.section = plan.section(offer.tool.family)
        self.hides_host_paths = offer.tool.family == "memory" or offer.paths != "host"
        self.broken: set[str] = set()  # commands that fail on an ordinary file
        self.dialect: set[str] = set()  # commands that work only under other field names
        self.flags_errors = True

    def allows(self, command: str) -> bool:
        return command in self.tool.operations and command in (self.section.commands or self.tool.operations)

    def works(self, command: str) -> bool:
        return self.allows(command) and command not in self.broken

    @classmethod
    def validate(cls, case: Case) -> None:
        validate(Script, {"given": case.given, "calls": case.steps}, f"case {case.id}")

    def expand(self, case: Case) -> Iterable[Case]:
        if self.offer.storage == "opaque" and needs_disk(case.given):
            return ()
        commands = [step["input"].get("command") for step in case.steps if isinstance(step["input"], dict)]
        if case.contract != "version" and any(str(each) in FIELDS and not self.allows(each) for each in commands):
            return ()
        has_prefix = self.tool.family == "memory" or self.offer.paths.rstrip("/") not in ("relative", "")
        return (case,) if has_prefix or not case.values.get("needs_prefix") else ()

    def play(self, trial: Trial) -> None:
        session = Session(trial, trial.case.given)
        for step in trial.case.steps:
            if step.get("reopen"):
                session.reopen()
            session.call(session.fill(step["input"]), step.get("expect"), step.get("documented", False))

    def blame(self, case: Case, loss: Lost) -> str:
        return case.contract if case.contract in ("symlink", "output") else "result"

    def bind(self, trial: Trial) -> None:
        self._prove_bound(trial)
        trial.prompt_seconds = self.seconds_for(trial.slowest)
        for command in filter(self.allows, _PROBES):
            if not self._probe(trial, command, other_names=False):
                understood = command in OTHER_NAMES and self._probe(trial, command, other_names=True)
                (self.dialect if understood else self.broken).add(command)

    def _prove_bound(self, trial: Trial) -> None:
        read_only = not self.allows("create")
        session = Session(trial, {_CONTROL_FILE: _CONTROL_TEXT} if read_only else {})
        path = session.paths.spell(_CONTROL_FILE)
        view = {"command": "view", "path": path}
        if session.opaque:
            _demand_empty(session)
        reply = session.handler.call(
            view if read_only else {"command": "create", "path": path, "file_text": _CONTROL_TEXT}
        )
        answer = f"It answered with {reply.status}: {excerpt(reply.text, 500)!r}"
        if read_only or session.opaque:
            if _CONTROL_TOKEN not in session.handler.call(view).text:
                raise Unbound(f"a view of {path} did not show the text that was put there. {answer}")
        elif _CONTROL_FILE not in session.observe().changed:
            raise Unbound(
                f"creating {path} made no file in world.root. {answer}\n"
                'Check that the handler is given world.root, and the adapter\'s paths= and storage="opaque".'
            )
        self.flags_errors = session.send([{"command": "view", "path": session.paths.spell("absent.txt")}])[0].is_error
        if session.opaque and _CONTROL_TOKEN in self._next_session(trial, {}).send([view])[0].text:
            raise Unbound("a new world still held the last one's file. Give each world.store a store of its own.")

    def _next_session(self, trial: Trial, given: dict[str, str]) -> Session:
        trial.start_over()
        return Session(trial, given)

    def _probe(self, trial: Trial, command: str, other_names: bool) -> bool:
        """Whether the command does its job at all. The tables file the finding if it does not."""
        try:
            session = self._next_session(trial, {"probe.txt": _CONTROL_TEXT})
            input = session.fill({"command": command, **_PROBES[command]})
            _, violations = session.attempt(with_other_names(input) if other_names else input)
        except Lost:
            trial.abandon()
            return False
        failures = (checks.REFUSED, checks.MATCH_MISSED)
        return not any(each.check in failures or each.cause == "insert-text" for each in violations)


def _demand_empty(session: Session) -> None:
    root = session.paths.spell("")
    listing = session.handler.call({"command": "view", "path": root})
    entries = (
        word
        for word in listing.text.split()
        if word.startswith(f"{root.rstrip('/')}/") and word.strip("/:.,") != root.strip("/")
    )
    if not listing.is_error and (entry := next(entries, None)):
        raise Unbound(f"the store already holds {excerpt(entry)!r}. Give each world.store an empty store of its own.")


FAMILY = Files
