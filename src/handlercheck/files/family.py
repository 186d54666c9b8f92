"""The file tools' controls, and how their tables are played."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from handlercheck.case import Case, fill
from handlercheck.checks import excerpt
from handlercheck.errors import Unusable, unknown
from handlercheck.family import Family, Unbound
from handlercheck.files import checks
from handlercheck.files.given import Script, needs_disk
from handlercheck.files.inputs import FIELDS, OTHER_NAMES
from handlercheck.files.session import PLACEHOLDERS, Session
from handlercheck.files.traits import Traits
from handlercheck.plan import Plan
from handlercheck.problems import validate
from handlercheck.subject import Lost, Offer
from handlercheck.trial import Trial

_GLUED_TO_PREFIX = re.compile(r"\{\{root\}\}\w")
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
        self.traits = Traits.declared(offer, plan)
        self.hides_host_paths = offer.tool.family == "memory" or offer.paths != "host"

    def allows(self, command: str) -> bool:
        return command in self.traits.allowed

    def works(self, command: str) -> bool:
        return self.allows(command) and command not in self.traits.broken

    @classmethod
    def validate(cls, case: Case) -> None:
        validate(Script, {"given": case.given, "calls": case.steps}, f"case {case.id}")
        for name in re.findall(r"\{\{(\w+)\}\}", repr(fill([case.given, case.steps], case.values))):
            if name not in PLACEHOLDERS:
                raise Unusable(f"case {case.id}: {unknown('placeholder', name, [*PLACEHOLDERS, *case.values])}")

    def expand(self, case: Case) -> Iterable[Case]:
        if self.traits.opaque and needs_disk(case.given) and case.contract != "symlink":
            return ()
        if case.contract != "version" and not all(map(self._is_offered, case.steps)):
            return ()
        if case.contract == "evidence" and case.steps and not self.hides_host_paths:
            return ()
        has_prefix = self.traits.is_memory or self.offer.paths.rstrip("/") not in ("relative", "")
        return (case,) if has_prefix or not _GLUED_TO_PREFIX.search(str(case.values)) else ()

    def _is_offered(self, step: Mapping[str, Any]) -> bool:
        """A `documented` step also shows that a command which the plan leaves out is refused."""
        command = str(step["input"].get("command")) if isinstance(step["input"], dict) else ""
        return command not in FIELDS or command in (
            self.traits.commands if step.get("documented") else self.traits.allowed
        )

    def play(self, trial: Trial) -> None:
        if self.traits.opaque and needs_disk(trial.case.given):
            family = self.tool.family
            trial.gap(f"no link can be put in an opaque store; if it holds none, say so under [delegated.{family}]")
        session = Session(trial, trial.case.given)
        for step in trial.case.steps:
            if step.get("reopen"):
                session.reopen()
            session.call(session.fill(step["input"]), step.get("expect"), step.get("documented", False))

    def blame(self, case: Case, loss: Lost) -> str:
        if case.row == "operations/documented":
            return case.contract  # a documented command does not work
        reopening = case.contract == "durability" and loss.kind == "adapter"
        return case.contract if reopening or case.contract in ("symlink", "output") else "result"

    def bind(self, trial: Trial) -> None:
        self._prove_bound(trial)
        trial.prompt_seconds = self.seconds_for(trial.slowest)
        for command in filter(self.allows, _PROBES):
            if self._probe(trial, command):
                continue
            self.traits.dialect |= OTHER_NAMES.keys() & {command}
            if command not in self.traits.dialect or not self._probe(trial, command):
                self.traits.dialect.discard(command)
                self.traits.broken.add(command)

    def _prove_bound(self, trial: Trial) -> None:
        read_only = not self.allows("create")
        given = {_CONTROL_FILE: _CONTROL_TEXT} if read_only else {}
        session = Session(trial, given)
        if session.handler.opening.attached and not (self.traits.is_memory or self.traits.opaque):
            self.traits.attached = True
            session = self._next_session(trial, given)
        for entry in trial.world.declared:
            if isinstance(entry, dict) and type(limit := entry.get("max_characters")) is int and limit > 0:
                self.traits.max_characters = limit
                self.traits.view_budget = min(self.traits.view_budget, limit // 2)
        path = session.paths.spell(_CONTROL_FILE)
        view = {"command": "view", "path": path}
        if session.opaque and (stray := session.opaque.stray_file()):
            raise Unbound(f"the store already holds {excerpt(stray)!r}. Give each world.store an empty one of its own.")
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
        [absent] = session.send([{"command": "view", "path": session.paths.spell("absent.txt")}])
        self.traits.flags_errors = absent.is_error
        if session.opaque and _CONTROL_TOKEN in self._next_session(trial, {}).send([view])[0].text:
            raise Unbound("a new world still held the last one's file. Give each world.store a store of its own.")

    def _next_session(self, trial: Trial, given: dict[str, str]) -> Session:
        trial.start_over()
        return Session(trial, given)

    def _probe(self, trial: Trial, command: str) -> bool:
        """Whether the command does its job at all. The tables file the finding if it does not."""
        try:
            session = self._next_session(trial, {"probe.txt": _CONTROL_TEXT})
            input = session.fill({"command": command, **_PROBES[command]})
            _, violations = session.attempt(session.in_dialect(input))
        except Lost:
            trial.abandon()
            return False
        return not any(each.check in checks.REFUSALS or each.cause == "insert-text" for each in violations)


FAMILY = Files
