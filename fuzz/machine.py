"""The grammars as a Hypothesis state machine, which seeds long campaigns and is the whole of `pytest fuzz`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from .dice import Dice, Item
from .grammar import Grammar
from .script import Script, Step

_MAX_STEPS = 24
_CHARACTERS = st.text(min_size=1, max_size=6)


class HypothesisDice(Dice):
    def __init__(self, data: st.DataObject) -> None:
        self._draw = data.conjecture_data.draw

    def below(self, limit: int) -> int:
        return self._draw(st.integers(0, max(limit - 1, 0)))

    def pick(self, options: Sequence[Item]) -> Item:
        return options[self.below(len(options))]

    def chance(self, share: float) -> bool:
        return self.below(100) >= 100 * (1 - share)

    def characters(self) -> str:
        return self._draw(_CHARACTERS)


def run_machine(grammar: Grammar, check: Callable[[Script], None], examples: int, number: int = 0) -> None:
    """Give `check` each script. If it raises, Hypothesis shrinks the choices that made the script."""

    @seed(number)
    class Scripts(RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.steps: list[Step] = []

        @initialize(data=st.data())
        def world(self, data: st.DataObject) -> None:
            self.draft = grammar.begin(HypothesisDice(data))

        @rule()
        def call(self) -> None:
            self.steps.append(self.draft.draw())
            self.draft.follow(self.steps[-1])

        def teardown(self) -> None:
            if self.steps:
                check(Script(self.draft.given, self.steps))

    chosen = settings(
        max_examples=examples,
        stateful_step_count=min(grammar.longest, _MAX_STEPS),
        phases=(Phase.generate, Phase.shrink),
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Scripts, settings=chosen)


def seed_scripts(grammar: Grammar, examples: int, number: int, cache: Path) -> list[Script]:
    """Hypothesis favours the least and the greatest of everything, and text that has broken other programs."""
    set_hypothesis_home_dir(cache)
    scripts: list[Script] = []
    run_machine(grammar, scripts.append, examples, number)
    return scripts
