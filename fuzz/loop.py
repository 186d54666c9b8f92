"""Scripts for the loop: conversations with parallel calls, stop reasons and faults of the transport."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from handlercheck.family import Family
from handlercheck.loop.family import LoopFamily
from handlercheck.loop.script import CALLS, FAULTS

from .dice import Dice
from .grammar import Draft, Grammar
from .script import Script, Step
from .shrink import cuts, replaced
from .vocabulary import NO_HINT, Hint

_COSTLY = ("huge", "slow")
_WIDTHS = (1, 1, 2, 2, 3, 4, 6, 11, 17, 33)


class LoopDraft(Draft):
    def __init__(self, dice: Dice, family: LoopFamily, given: Mapping[str, Any]) -> None:
        self.dice = dice
        self.given = given
        self._is_application = bool(given.get("application"))
        self._has_effects = family.reach.lever is not None and given.get("tools") == "first"
        kinds = [kind for kind in CALLS if kind not in _COSTLY and (kind != "effect" or self._has_effects)]
        self._kinds = ["short", *dice.some(kinds, 0.5)]

    def draw(self) -> Step:
        dice = self.dice
        calls = [dice.pick(self._kinds) for _ in range(dice.pick(_WIDTHS))]
        # One effect a message, since not every tool's effects can be told apart.
        calls = [
            kind if kind != "effect" or "effect" not in calls[:place] else "short" for place, kind in enumerate(calls)
        ]
        if dice.chance(0.06):
            calls[dice.below(len(calls))] = dice.pick(_COSTLY)
        for other in ("text", "text", "server-tool"):
            if dice.chance(0.15):
                calls.insert(dice.below(len(calls) + 1), other)
        blocks = [kind for kind in ("redacted-thinking", "thinking") if dice.chance(0.15)] + calls
        message = self._unusual(blocks) if dice.chance(0.3) else {"blocks": blocks}
        trait = str(message.get("fault") or message.get("stop") or "")
        aim = "retry" if "effect" in message["blocks"] else "pairing"
        return Step({"input": message}, aim, ("message", trait, "+".join(sorted(set(message["blocks"])))))

    def follow(self, step: Step) -> None:
        """Any message may follow any other. The player ends a conversation that cannot go on."""

    def vary(self, step: Step) -> Step:
        """The same message with one more ordinary call."""
        blocks = list(step.row["input"]["blocks"])
        if "pending-server-tool" in blocks or step.tags[1] or len(blocks) > _WIDTHS[-1]:
            return step
        return step.with_fields(blocks=[*blocks, self.dice.pick([kind for kind in self._kinds if kind != "effect"])])

    def _unusual(self, blocks: list[str]) -> dict[str, Any]:
        dice = self.dice
        options: list[dict[str, Any]] = [{"blocks": blocks}, {"blocks": ["pending-server-tool", "short"]}]
        early = dice.pick(("max_tokens", "refusal"))
        if self._has_effects:
            options.append({"blocks": ["text", "effect"], "stop": early})
        if self._is_application:
            options += [
                {"blocks": blocks, "stop": early},
                {"blocks": ["text", "pending-server-tool"], "stop": "pause_turn"},
                {"blocks": ["text", "page", "short"], "repeat": dice.pick((4, 24, 64))},
                *[{"blocks": dice.pick((["text"], blocks)), "fault": dice.pick(FAULTS)}] * 3,
            ]
        return dice.pick(options)


class LoopGrammar(Grammar):
    longest = 10

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._loop = cast(LoopFamily, family)

    def begin(self, dice: Dice, given: Mapping[str, Any] | None = None, hint: Hint = NO_HINT) -> LoopDraft:
        if given is None:
            tools = dice.pick(("first", "first", "each"))
            given = {"tools": tools, "application": tools == "first" and "agent" in self.family.offer.can}
        return LoopDraft(dice, self._loop, given)

    def admits(self, script: Script) -> bool:
        """A script only names kinds of block. What each stands for is the family's to say."""
        return "tools" in script.given

    def simpler(self, script: Script) -> Iterator[Script]:
        for index, step in enumerate(script.steps):
            message = step.row["input"]
            smaller = [step.with_fields(repeat=message["repeat"] // 2)] if message.get("repeat", 1) > 1 else []
            smaller += (step.with_fields(blocks=kept) for kept in cuts(message["blocks"]) if set(kept) & set(CALLS))
            yield from (Script(script.given, replaced(script.steps, index, each)) for each in smaller)


GRAMMAR = LoopGrammar
