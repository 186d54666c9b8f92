"""How many of the faulty handlers the fuzzer finds by itself, and how small it makes each failure."""

import argparse
import functools
from collections import defaultdict
from pathlib import Path

from fuzz_hunt import Log, hunt

from handlercheck.conformance.catalog import all_cases
from handlercheck.fixtures.marks import marked

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pattern", nargs="*", help="only handlers whose FILE::CLASS holds one of these")
parser.add_argument("--seconds", type=float, default=10, help="CPU time for each handler")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--log", type=Path, help="keep results here, and skip those that it has")
arguments = parser.parse_args()

log = Log(arguments.log)
rows = [case for case in all_cases() if not case.scenario]
groups = defaultdict(list)
for fixture in marked("faulty"):
    name = Path(fixture.subject).name
    if arguments.pattern and not any(each in name for each in arguments.pattern):
        continue
    result = log.get(name, functools.partial(hunt, fixture, arguments.seconds, arguments.seed))
    by_table = any(row.matches(fixture.caught_by) for row in rows)
    kind = "table" if by_table else "scenario" if fixture.caught_by else "deep"
    for group in ("all", f"caught by a {kind}" if fixture.caught_by else kind):
        groups[group].append(result)
    found = f"{result['seconds']:6.2f} s, {result['shrunk_to']} calls" if result["found"] else "MISSED"
    print(f"{name:<64} {kind:<9} {found}  {result.get('problem', '')[:200]}", flush=True)

for group, results in groups.items():
    found = [each for each in results if each["found"]]
    small = sum(each["shrunk_to"] <= 3 for each in found)
    print(
        f"{group}: found {len(found)} of {len(results)} ({len(found) / len(results):.0%}); {small} in 3 calls or fewer"
    )
