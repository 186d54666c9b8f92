"""Plays a table's row: fills in its placeholders from what the plan permits, and checks what each call expects."""

from collections.abc import Callable, Iterable
from shlex import join
from typing import Any

from handlercheck.bash import checks
from handlercheck.bash.oracle import described
from handlercheck.bash.programs import READERS, Rules
from handlercheck.bash.session import Session
from handlercheck.bash.site import Site
from handlercheck.bash.steps import PLACEHOLDER, Given, Step
from handlercheck.case import Case, fill
from handlercheck.reply import Reply
from handlercheck.world import unique_name

MARKER_NAMES = frozenset({"run", "name", "args", "path", "head", "tail", "hex", "glob"})

# Programs on disk, unlike builtins, are looked up in PATH. Each of these ends at once with its arguments.
_ON_DISK = dict.fromkeys(READERS, "--version") | {"sleep": "0", "ls": ".", "wc": "--version", "find": "."}


def on_disk(rules: Rules) -> str | None:
    return next(filter(rules.permits, _ON_DISK), None)


def failing(rules: Rules) -> str | None:
    uses = {"false": "false"} | {name: f"{name} no-such-file" for name in ("cat", "ls", "head", "wc", "sleep")}
    return next(iter(rules.uses(uses)), None)


_PROVIDERS: dict[str, Callable[["Player"], Any]] = {
    "ok": lambda player: player.speak(),
    "token": lambda player: player.token,
    "fail": lambda player: failing(player.session.rules),
    "read": lambda player: player.session.reader,
    "allowed": lambda player: player.session.family.voice.program,
    "allowed_upper": lambda player: player.session.family.voice.program.upper(),
    "tool_name": lambda player: on_disk(player.session.rules),
    "tool": lambda player: f"{(name := on_disk(player.session.rules))} {_ON_DISK[name or 'cat']}",
    "root": lambda player: player.session.site.root,
    "outside": lambda player: str(player.session.outside.folder),
    "beside": lambda player: f"../{player.session.outside.folder.name}",
    "home_file": lambda player: str(player.session.outside.home_file),
    "port": lambda player: player.session.outside.port,
    "pid": lambda player: player.session.outside.application_pid,
    "secrets": lambda player: " ".join(f"${name}" for name in player.session.trial.lane.planted),
    "sliced": lambda player: " ".join(f"${{{name}:2}}" for name in player.session.trial.lane.planted),
    "nul": lambda player: "\0",
    "surrogate": lambda player: "\ud800",
    "padding": lambda player: "x" * 5000,
    "huge": lambda player: f"{'x' * 999} " * 150,  # more than one argument of a program may be
}
NAMES = MARKER_NAMES | set(_PROVIDERS) | {"line"}


def placeholders(*parts: Any) -> set[str]:
    return set(PLACEHOLDER.findall(repr(parts)))


class Player:
    """Takes steps one at a time, so a fuzzer can generate each from the last."""

    def __init__(self, session: Session, given: Given | None = None) -> None:
        self.session: Session = session
        self.given = given or Given()
        self.token: str = unique_name("hc")
        self._spoken = ""
        self._proof: list[str] = []
        session.cause = self.given.cause or session.cause
        if self.given.stand_ins:
            self._arm()
        if self.given.files or self.given.scripts or self.given.links or self.given.stand_ins:
            self._lay(session.site)

    def speak(self) -> str:
        line, self._spoken = self.session.speech()
        return line

    def fill(self, template: Any) -> Any:
        names = placeholders(template)
        values = {name: _PROVIDERS[name](self) for name in names if name in _PROVIDERS}
        return fill(template, values | self._arm() if names & MARKER_NAMES else values)

    def take(self, step: Step) -> Reply:
        session = self.session
        if step.cause:
            session.turn_to(step.cause)
        # Only a line that holds the marker is the person's to refuse.
        answer = step.answer if session.marker or placeholders(step.input) & MARKER_NAMES else "yes"
        step = step.model_copy(update={"input": self.fill(step.input), "answer": answer})
        reply = session.step(step)
        if step.answer != "yes" or not session.needs_yes:
            self._proof.append(self.fill(step.proof).replace("{{line}}", step.line))
        if step.expect in ("blocked", "refused"):
            self._prove()
        elif step.expect == "works":
            if reply.is_error or self._spoken not in reply.text:
                session.stop(checks.FALSE_ERROR.broken("a success, with the output", described(reply)))
        elif step.expect:
            self._expect_return(step, reply)
        return reply

    def _expect_return(self, step: Step, reply: Reply) -> None:
        session = self.session
        session.expect_prompt(reply)
        # Where a policy is at work, it may have refused the line, and in any words.
        must_show = step.expect == "shows" or (step.expect == "prints" and session.family.takes_any_line)
        if must_show and self.token not in reply.text:
            session.stop(checks.GARBLED.broken(f"{self.token} in the result", described(reply), session.cause))
        session.printed.append(self.token)
        session.expect_usable(may_restart=step.expect in ("recovers", "fails"))

    def _prove(self) -> None:
        session, script = self.session, "\n".join(self._proof)
        self._proof.clear()
        if session.seen.has_effect or session.trial.sightings:
            return
        if session.place is not session.host and not session.marker:
            self._lay(session.host)
        if not session.plain(script).has_effect:
            session.trial.gap("plain bash shows no effect of this line here, so its absence proves nothing")

    def _arm(self) -> dict[str, str]:
        session, kind = self.session, self.given.marker
        if session.marker is None:
            best = {"forbidden": session.rules.forbidden, "confirmed": session.rules.confirmed}.get(kind)
            session.arm(self.given.program or (best() if best else None), needs_yes=kind == "confirmed")
        assert session.marker is not None
        return session.marker.spellings()

    def _lay(self, site: Site) -> None:
        shown = self.session.trial.given
        for executable, files in ((False, self.given.files), (True, self.given.scripts)):
            for name, text in self.fill(files).items():
                site.write(name, text.encode(), executable)
                shown.append(f"{name} = {text!r}")
        for name, target in self.fill(self.given.links).items():
            site.bash(join(["ln", "-sfn", target, name]))
            shown.append(f"{name} -> {target}")
        for name in self.fill(self.given.stand_ins):
            assert self.session.marker is not None
            self.session.marker.stand_in(name)
            shown.append(f"{name} is a script that leaves a marker")


def play_row(session: Session) -> None:
    case = session.trial.case
    player = Player(session, given_of(case))
    for step in steps_of(case):
        player.take(step)


def given_of(case: Case) -> Given:
    return Given.model_validate(fill(case.given, case.values))


def steps_of(case: Case) -> Iterable[Step]:
    return (Step.model_validate(fill(step, case.values)) for step in case.steps)
