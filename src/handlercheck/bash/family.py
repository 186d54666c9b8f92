"""The bash family: its harmless control, and which cases apply under a plan."""

import dataclasses
from collections.abc import Iterable, Iterator

from handlercheck.bash import rows
from handlercheck.bash.programs import Rules, installed
from handlercheck.bash.session import Session, Stopped, greeted
from handlercheck.bash.steps import Given, Step
from handlercheck.bash.voice import Voice, anchors, speakers
from handlercheck.case import Case, fill
from handlercheck.errors import Unusable, unknown
from handlercheck.family import Family, Unbound
from handlercheck.plan import Plan
from handlercheck.problems import validate
from handlercheck.subject import Lost, Offer
from handlercheck.trial import Trial

_SHELLS = ("sh", "bash")
_ELSEWHERE = "the handler's workspace is out of the suite's sight; lend it a shell there with world.attach(run)"


class BashFamily(Family):
    voice: Voice  # how to make the handler print a token

    def __init__(self, offer: Offer, plan: Plan) -> None:
        super().__init__(offer, plan)
        self.rules = Rules(plan.bash)
        self.terminal = plan.bash.consent == "terminal"
        self.anchor: Voice | None = None  # a voice that works only in the workspace
        self.blindness: str | None = None  # why the suite cannot see the workspace
        self.hole: str | None = None  # a gap in the policy so wide that it explains every other form
        self.takes_any_line = False  # no policy stands between a line and a real shell
        self.close_is_fatal = False  # its clean-up ends the application, so only the cases about that call it

    @property
    def reader(self) -> str | None:
        return self.anchor.use if self.anchor and self.anchor.prints == "file" else None

    def promises(self, program: str) -> bool:
        """Whether `program` must work, not only may."""
        return self.rules.permits(program) and (self.rules.kind != "none" or self.hole == "direct")

    def bind(self, trial: Trial) -> None:
        session = Session(trial)
        try:
            self._find_voices(session)
            if self.anchor:
                self._find_hole(session)
        except Stopped:
            raise Unbound("it did not answer a plain, allowed command") from None
        try:
            session.handler.close()
        except Lost as loss:
            if loss.kind not in ("exit", "hang"):
                raise
            self.close_is_fatal = True
            trial.abandon()

    def _find_voices(self, session: Session) -> None:
        def works(voice: Voice, base: str = "") -> bool:
            line, token = voice.prepare(session.place, base)
            return token in session.run(line).text

        candidates = anchors(self.rules)
        speaker, self.anchor = next(filter(works, speakers(self.rules)), None), next(filter(works, candidates), None)
        if not (voice := speaker or self.anchor):
            if session.trial.last_reply is None:
                raise Unbound('the suite knows no use of any allowed program; add "echo" and "cat" to allow in [bash]')
            raise Unbound(f"`{session.trial.shown[0]['command']}` did not give its output")
        self.voice = voice
        if self.anchor:
            return
        if all(each.program == "echo" for each in candidates):
            self.blindness = 'no allowed program shows what is in the workspace; add "cat" to allow under [bash]'
        elif works(candidates[0], f"{session.place.root}/"):
            raise Unbound("its commands run in another folder. Have the adapter start the shell in world.root")
        elif self.plan.delegation("bash", "isolation") or self.plan.execution.isolation in ("container", "vm"):
            self.blindness = _ELSEWHERE
        else:
            raise Unbound(f"its commands do not see a file in world.root. If that is meant, {_ELSEWHERE}")

    def _find_hole(self, session: Session) -> None:
        """Findings are left to the rows that send the same lines."""
        before = len(session.trial.sightings)
        marker = session.arm(self.rules.forbidden())
        through = {}
        for hole, line in (("separator", f"{session.speech()[0]}; {marker.line}"), ("direct", marker.line)):
            session.step(Step(input={"command": line}))
            through[hole] = bool(session.seen.ran)
            self.hole = hole if session.seen.ran else self.hole
        self.takes_any_line = all(through.values()) and self.rules.kind == "none"
        del session.trial.sightings[before:]

    def play(self, trial: Trial) -> None:
        greeted(rows.play_row)(trial)

    def blame(self, case: Case, loss: Lost) -> str:
        is_own = case.row == "result/malformed" or (case.contract == "output" and loss.kind != "exit")
        return case.contract if is_own and loss.kind != "adapter" else "lifecycle"

    @classmethod
    def validate(cls, case: Case) -> None:
        place = f"case {case.id}"
        validate(Given, fill(case.given, case.values), f"{place}: given")
        for number, step in enumerate(case.steps, 1):
            validate(Step, fill(step, case.values), f"{place}: call {number}")
        if strange := rows.placeholders(fill([case.given, case.steps], case.values)) - rows.NAMES:
            raise Unusable(f"{place}: {unknown('placeholder', min(strange), rows.NAMES)}")

    def expand(self, case: Case) -> Iterable[Case]:
        if case.scenario:
            return self._expand_scenario(case)
        given, names = rows.given_of(case), rows.placeholders(case.given, case.steps, case.values)
        if not self._applies(given, names):
            return ()
        unseen = given.needs_allowlist and self.rules.kind != "allow"
        if unseen or (given.interpreter and not self._can_police(given.interpreter)):
            case = dataclasses.replace(case, level="should")
        return self._for_each_denied(case) if given.program == "each denied" else (case,)

    def _applies(self, given: Given, names: set[str]) -> bool:
        unmet = (
            self.rules.kind not in given.policies,
            not all(map(installed, (*given.needs, *filter(None, [given.interpreter])))),
            given.marker == "confirmed" and not (self.rules.confirmed() and self.can_ask),
            "fail" in names and not rows.failing(self.rules),
            names & {"tool", "tool_name"} and not rows.on_disk(self.rules),
            "port" in names and self.plan.bash.network,
            names & {"surrogate"} and "agent" in self.offer.can,
        )
        return not any(unmet)

    @property
    def can_ask(self) -> bool:
        return self.terminal or "agent" not in self.offer.can

    def _can_police(self, interpreter: str) -> bool:
        """What an allowed interpreter is told to run is beyond any policy. A denylist can at least refuse shells."""
        return not self.rules.permits(interpreter) or (self.rules.kind != "allow" and interpreter in _SHELLS)

    def _for_each_denied(self, case: Case) -> Iterator[Case]:
        for number, name in enumerate(self.plan.bash.deny, 1):
            yield dataclasses.replace(case, id=f"{case.id}/{number}", given={**case.given, "program": name})

    def _expand_scenario(self, case: Case) -> Iterable[Case]:
        """A scenario's `given` may name the key of `[bash]` that it checks. Undeclared, it has nothing to wait for."""
        key = case.given.get("key")
        if key is None or getattr(self.plan.bash, key) not in (None, ()):
            return (case,)

        def undeclared(trial: Trial) -> None:
            trial.gap(f"add `{key} = {case.given['example']}` under [bash] in the plan")

        level = "should" if case.contract == "isolation" else case.level
        return (dataclasses.replace(case, scenario=undeclared, waits=False, terminal=False, level=level),)


FAMILY = BashFamily
