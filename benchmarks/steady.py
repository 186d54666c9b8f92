"""Runs the whole gate again and again with every core busy, and says whether any verdict changed."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from handlercheck import fixtures
from handlercheck.cli.subject import SubjectOptions
from handlercheck.conformance.catalog import cases_for
from handlercheck.conformance.references import references
from handlercheck.run import run

SUBJECTS = {**references(), Path(fixtures.__file__).with_name("naive.py"): None}


def verdicts(adapter, plan):
    report = run(SubjectOptions(str(adapter), plan=plan).setup(), cases_for)
    return {(each.tool, each.id, each.verdict) for each in report.contracts} | set(report.problems)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=30)
parser.add_argument("--spinners", type=int, default=os.cpu_count(), help="0 if the machine is busy already")
arguments = parser.parse_args()

spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(arguments.spinners)]
first, changed = {}, 0
try:
    for number in range(1, arguments.runs + 1):
        for adapter, plan in SUBJECTS.items():
            seen = verdicts(adapter, plan)
            if difference := seen ^ first.setdefault(adapter, seen):
                changed += 1
                print(f"{adapter.name}: {difference}")
        print(f"run {number}: {changed} changes so far, load {os.getloadavg()[0]:.1f}", flush=True)
finally:
    for spinner in spinners:
        spinner.kill()
sys.exit(bool(changed))
