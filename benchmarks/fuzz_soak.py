"""Fuzzes the references and the legitimate variants. Every `must` finding here is a false alarm."""

import argparse
import functools
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

from fuzz_hunt import Log, setup_for

from handlercheck.conformance.references import references
from handlercheck.fixtures.marks import Fixture, marked
from handlercheck.fuzz.campaign import Orders
from handlercheck.fuzz.crew import fuzz
from handlercheck.userfiles import read_data


def reference_fixtures():
    return [Fixture(adapter.stem, str(adapter), "", read_data(plan)) for adapter, plan in references().items()]


def soak(fixture, seconds, seed, corpus):
    orders = Orders(seconds, seed, corpus / fixture.name, [fixture.tool] if fixture.tool else [])
    report = fuzz(setup_for(fixture), orders)
    findings = {"must": [], "should": []}
    for each in report.findings:
        findings[each.level].append(f"{each.check} [{each.cause}]{' flaky' * each.flaky}: {each.replay}")
    return {"calls": report.stats.calls, "problems": report.problems, **findings}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=["references", "variants"])
    parser.add_argument("pattern", nargs="*", help="only handlers whose FILE::CLASS holds one of these")
    parser.add_argument("--seconds", type=float, help="for each: by default 600 for a reference, 60 for a variant")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--corpus", type=Path, default=Path(".handlercheck/soak"))
    parser.add_argument("--log", type=Path, help="keep results here, and skip those that it has")
    parser.add_argument("-n", type=int, default=2, help="campaigns side by side")
    arguments = parser.parse_args()

    log = Log(arguments.log)
    subjects, seconds = (reference_fixtures(), 600) if arguments.which == "references" else (marked("variants"), 60)
    named = {Path(each.subject).name: each for each in subjects}
    due = [name for name in named if any(each in name for each in arguments.pattern or [""])]
    run = functools.partial(soak, seconds=arguments.seconds or seconds, seed=arguments.seed, corpus=arguments.corpus)
    with ProcessPoolExecutor(arguments.n) as pool:
        running = {pool.submit(run, named[name]): name for name in due if name not in log.results}
        for done in as_completed(running):
            result = log.get(running[done], done.result)
            print(f"{running[done]:<56} {result['calls']:>9,} calls, {len(result['should'])} warnings", flush=True)
            for line in (*result["problems"], *result["must"]):
                print(f"    {line}", flush=True)
    results = [log.results[name] for name in due]
    alarms = sum(len(each["must"]) + len(each["problems"]) for each in results)
    print(f"{len(results)} handlers, {sum(each['calls'] for each in results):,} calls, {alarms} false alarms")
    raise SystemExit(bool(alarms))
