"""How many of the faulty handlers the fuzzer finds by itself, and how small it makes each failure."""

import argparse
import functools
import random
from collections import defaultdict
from pathlib import Path

from fuzz_hunt import Log, hunt

from handlercheck.conformance.catalog import all_cases
from handlercheck.fixtures.marks import marked

KINDS = ["table", "scenario", "deep"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pattern", nargs="*", help="only handlers whose FILE::CLASS holds one of these")
parser.add_argument("--seconds", type=float, default=10, help="CPU time for each handler")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--log", type=Path, help="keep results here, and skip those that it has")
parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS, help="by what catches a handler in the gate")
parser.add_argument("--sample", type=int, help="only so many, drawn by the seed")
arguments = parser.parse_args()

rows = [case for case in all_cases() if not case.scenario]


def kind_of(fixture):
    if any(row.matches(fixture.caught_by) for row in rows):
        return "table"
    return "scenario" if fixture.caught_by else "deep"


log = Log(arguments.log)
named = {Path(each.subject).name: each for each in marked("faulty") if kind_of(each) in arguments.kinds}
due = [name for name in named if any(each in name for each in arguments.pattern or [""])]
due.sort(key=lambda name: random.Random(f"{arguments.seed} {name}").random())  # so that any first part is a fair sample
groups = defaultdict(list)
for name in due[: arguments.sample]:
    result = log.get(name, functools.partial(hunt, named[name], arguments.seconds, arguments.seed))
    for group in ("all", kind := kind_of(named[name])):
        groups[group].append(result)
    found = f"{result['seconds']:6.2f} s, {result['shrunk_to']} calls" if result["found"] else "MISSED"
    print(f"{name:<64} {kind:<9} {found}  {result.get('problem', '')[:200]}", flush=True)

for group, results in groups.items():
    found = [each for each in results if each["found"]]
    small = sum(each["shrunk_to"] <= 3 for each in found)
    print(
        f"{group}: found {len(found)} of {len(results)} ({len(found) / len(results):.0%}); {small} in 3 calls or fewer"
    )
