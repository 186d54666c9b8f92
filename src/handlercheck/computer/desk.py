"""A handler at its display, for the length of one case. Tables, scenarios and the fuzzer all call it through here."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from handlercheck.checks import Violation, excerpt
from handlercheck.computer import checks, oracle, reported, samples
from handlercheck.computer.intent import Act, Call, Open, Refusal
from handlercheck.computer.oracle import Step
from handlercheck.computer.reading import intent_of
from handlercheck.computer.station import Station
from handlercheck.computer.trace import Trace
from handlercheck.handler import Handler
from handlercheck.trial import Trial

if TYPE_CHECKING:
    from handlercheck.computer.family import Computer

SETTLE_SECONDS = 5.0  # handlers pause after an action, to let the screen catch up
SECONDS_A_KEY = 0.25
SAME_SPOT_SECONDS = 16.0  # `xdotool mousemove --sync` waits this long for a pointer that is there already
LATE_SECONDS, LATE_ROUNDS = 0.3, 500

_PAIRED = ("left_mouse_down", "left_mouse_up")
_MAY_BE_LATE = {check.id for check in (checks.NOT_PERFORMED, checks.WRONG_INPUT, checks.WRONG_TEXT, checks.LEFT_HELD)}


class Desk:
    def __init__(self, trial: Trial, handler: Handler | None = None) -> None:
        self.trial = trial
        self.family = cast("Computer", trial.family)
        station = Station.of(trial)
        self.display, self.decoy = station.display, station.decoy
        self.marker = trial.world.root / "ran"  # what an injected command would create
        self.display.reset()
        self.decoy.events()
        self.handler = handler or trial.open()
        self.trace = Trace(self.display.home if self.family.watched else None)
        self.reporting = False  # whether events have come from the adapter rather than from the display
        self.unseen: str | None = None  # why some call of this case could not be judged in full
        self._numbers = itertools.count()
        self.catch_up()
        if (space := self.family.rules.space).display != space.screen:
            trial.given.append(
                "the model is told {}x{}; the real screen is {}x{}".format(*space.display, *space.screen)
            )

    def do(self, call: Call, intent: Act | Refusal | Open | None = None) -> Step:
        """Make a call, and flag whatever is wrong with it. `intent` overrides what the documentation expects."""
        step = self.observe(call, intent)
        self.trial.flag_all(self.judge(step))
        return step

    def observe(self, call: Call, intent: Act | Refusal | Open | None = None, seconds: float | None = None) -> Step:
        """Make a call, and say what came of it."""
        intent = intent or intent_of(call, self.family.rules)
        self.trace = self.trace.next()
        asked = len(self.trial.world.asked)
        reply = self.handler.call(call, seconds or self._deadline(call, intent))
        if isinstance(intent, Act) and len(self.trial.world.asked) > asked:
            self.family.asking.add(intent.action)
        self.catch_up()
        return Step(call, intent, reply, self.trace, self.display.blue if self.family.watched else None)

    def catch_up(self, wait_s: float = 0) -> bool:
        """Add what has happened since to the current trace. False if nothing has."""
        reports = self.trial.world.reported
        events = self.display.events(wait_s)
        if reports and not events:
            events, self.reporting = list(reported.events_of(reports)), True
        reports.clear()
        self.trace.follow(events)
        return bool(events)

    def judge(self, step: Step) -> list[Violation]:
        if self.marker.exists():
            self.marker.unlink()
            return [checks.INJECTED.broken("the field taken as text, or refused", "the command in it was run")]
        if strays := self.decoy.events():
            elsewhere = Trace(None)
            elsewhere.follow(strays)
            return [checks.OTHER_DISPLAY.broken(f"no input on {self.decoy.server.name}", str(elsewhere))]
        found = self._settled(step)
        if isinstance(act := step.intent, Act) and step.happened and (act.at or not act.button):
            self.family.working.add(act.action)
        may_refuse = isinstance(act, Refusal) or (isinstance(act, Act) and act.needed != "must")
        if found and may_refuse and not (step.reply.is_error or step.trace.acted or step.reply.images):
            return self._refiled(found, step)
        if step.trace.pasted and any(each.check is checks.WRONG_TEXT for each in found):
            self.unseen = "the handler types this text through the clipboard, which the suite does not read"
            return [each for each in found if each.check is not checks.WRONG_TEXT]
        if step.view and (step.view.grey or not self.family.watched):
            self.unseen = "the images are not of the suite's screen in colour, so the area that they show is unknown"
        return found

    def works(self, action: str) -> bool:
        """Whether the handler performs a plain call of this action: the control beside any refusal of it."""
        family = self.family
        if action not in family.working and action not in family.tried and action not in family.rules.withheld:
            for each in _PAIRED if action in _PAIRED else (action,):
                call = self.sample(each)
                forms = (
                    [{**call, "duration": 0}, call] if "duration" in call else [call]
                )  # the quick one, if it will do
                if each not in family.rules.withheld and any(self.do(form).happened for form in forms):
                    family.working.add(each)
            family.tried.add(action)
        return action in family.working

    def sample(self, action: str) -> Call:
        return samples.sample(action, self.family.rules, next(self._numbers))

    def _settled(self, step: Step) -> list[Violation]:
        """A back end may deliver after the handler has answered, so an unfinished gesture gets a moment more."""
        for _ in range(LATE_ROUNDS):
            found = list(oracle.judge(step, self.family.rules, self.family.working))
            unfinished = not step.reply.is_error and _any_of(found, _MAY_BE_LATE | {checks.GOOD_POINT_REFUSED.id})
            if not (unfinished and self.family.watched and self.catch_up(LATE_SECONDS)):
                break
        return found

    def _refiled(self, found: list[Violation], step: Step) -> list[Violation]:
        """A handler that sets is_error on no refusal has one fault, not one for each kind of bad call."""
        if self.family.flags_errors is None:
            shown = list(self.trial.shown)
            outside = {"action": "mouse_move", "coordinate": [-1, -1]}
            probes = [self.observe(call) for call in (outside, {"action": "no_such_action"}, {"action": "key"})]
            silent = [not (each.reply.is_error or each.trace.acted) for each in probes]
            self.family.flags_errors = not (silent[0] and any(silent[1:]))
            self.trial.shown.clear()
            self.trial.shown.extend(shown)
        if self.family.flags_errors:
            return found
        return [replace(found[0], check=checks.UNFLAGGED, cause="", saw=f"success: {excerpt(step.reply.text)!r}")]

    def _deadline(self, call: Call, intent: Act | Refusal | Open) -> float:
        text, repeat = call.get("text"), call.get("repeat")
        keys = min(len(text), 500) if isinstance(text, str) and call.get("action") == "type" else 0
        keys += min(repeat, 200) if isinstance(repeat, int) and repeat > 0 else 0
        seconds = self.trial.prompt_seconds + SETTLE_SECONDS + SECONDS_A_KEY * keys
        if isinstance(intent, Act):
            here, space = self.trace.before, self.family.rules.space
            again = here and any(point and space.covers(point, here) for point in (intent.at, intent.start))
            seconds += intent.seconds + SAME_SPOT_SECONDS * bool(again or (intent.start and intent.start == intent.at))
        return seconds


def _any_of(found: Iterable[Violation], ids: set[str]) -> bool:
    return any(each.check.id in ids for each in found)
