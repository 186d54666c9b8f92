"""Time to the first failure: the fuzzer, the fuzzer without guidance, and plain Hypothesis strategies.

All three run under the same confinement and oracle. A miss counts as the whole budget.
"""

import argparse
import contextlib
import functools
import statistics
from pathlib import Path

from fuzz_hunt import Hunt, Log, hunt
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from handlercheck.fixtures.marks import marked
from handlercheck.fuzz.script import Step
from handlercheck.fuzz.walk import Known, Walk

PATHS = st.lists(st.sampled_from(["a", "b", "c.txt", "d", ".", ".."]), min_size=1, max_size=3).map(
    lambda names: "/".join(["{{root}}", *names])
)
TEXTS = st.text(max_size=40)
FIELDS = {
    "create": {"path": PATHS, "file_text": TEXTS},
    "view": {"path": PATHS},
    "str_replace": {"path": PATHS, "old_str": TEXTS, "new_str": TEXTS},
    "insert": {"path": PATHS, "insert_line": st.integers(-1, 5), "insert_text": TEXTS},
    "delete": {"path": PATHS},
    "rename": {"old_path": PATHS, "new_path": PATHS},
}
CALLS = st.one_of(st.fixed_dictionaries({"command": st.just(name), **fields}) for name, fields in FIELDS.items())


class Done(BaseException):
    """Leaves Hypothesis at once."""


def plain_machine(player, played, number):
    """The state machine that a user would write. Its calls are played when each example ends."""

    @seed(number)
    class Plain(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.steps = []

        @rule(call=CALLS)
        def call(self, call):
            self.steps.append(Step({"input": call}, "operations", (call["command"], "")))

        def teardown(self):
            if self.steps and (outcome := player.play(Walk({}, self.steps, EVERYTHING, float("inf")))):
                played(outcome)

    endless = settings(max_examples=10**9, phases=[Phase.generate], database=None, deadline=None)
    with contextlib.suppress(Done):
        run_state_machine_as_test(Plain, settings=settings(endless, suppress_health_check=list(HealthCheck)))


class Everything(Known):
    def __contains__(self, cause):
        return True


EVERYTHING = Everything()


class Guided(Hunt):
    shrink_seconds = 0


class Plain(Guided):
    def explore(self):
        def played(outcome):
            if any(map(self.is_right, outcome.sightings)):
                self.result |= {"found": True, "seconds": self.spent()}
            if self.result["found"] or self.spent() > self.budget:
                raise Done

        if not self.result["found"]:
            self.spent()
            plain_machine(self.explorers[0].player, played, self.orders.seed)


class Unguided(Guided):
    def explorer_for(self, family):
        explorer = super().explorer_for(family)
        explorer.guide = None
        return explorer


def fault_sets():
    """Chosen by rule, not by result: every eighth memory fault in the order of their names, and the deep ones."""
    memory = sorted((each for each in marked("faulty") if each.tool.startswith("memory")), key=lambda each: each.name)
    on_files = [each for each in memory if Path(each.subject).name.startswith("files_")]
    return {"files": on_files[::8], "deep": [each for each in memory if not each.caught_by]}


if __name__ == "__main__":
    kinds = {"fuzzer": Guided, "unguided": Unguided, "plain": Plain}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", nargs="+", choices=["files", "deep"], default=["files", "deep"])
    parser.add_argument("--kinds", nargs="+", choices=list(kinds), default=list(kinds))
    parser.add_argument("--seconds", type=float, default=10, help="CPU time for each run")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--log", type=Path, help="keep results here, and skip those that it has")
    arguments = parser.parse_args()

    log = Log(arguments.log)
    for name in arguments.faults:
        for kind in arguments.kinds:
            results = [
                log.get(
                    f"{kind} {each.name} {number}",
                    functools.partial(hunt, each, arguments.seconds, number, kinds[kind]),
                )
                for number in range(arguments.seeds)
                for each in fault_sets()[name]
            ]
            median = statistics.median(min(each["seconds"], arguments.seconds) for each in results)
            found = sum(each["found"] for each in results)
            print(f"{name:<6} {kind:<9} median {median:6.3f} s; found in {found} of {len(results)} runs", flush=True)
