"""Judged calls a second on the SDK's memory tool, on one core and on two. Needs a quiet machine."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from handlercheck import fixtures

ADAPTER = Path(fixtures.__file__).with_name("adapters") / "anthropic_memory.py"
CORES = sorted(os.sched_getaffinity(0))


def output(cores, *arguments):
    def pin():
        os.sched_setaffinity(0, CORES[:cores])

    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, preexec_fn=pin).stdout


def fuzz_rate(cores, seconds, seed):
    """Start-up, shrinking and tracing all count as time spent."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--time", seconds, "--seed", seed, "-n", cores, "--corpus", folder, "--json", report]
        output(cores, "-m", "handlercheck", "fuzz", ADAPTER, *options)
        stats = json.loads(report.read_text())["stats"]
    return stats["calls"] / stats["seconds"]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--baseline", type=Path, help='a script that prints {"calls_per_second": N}')
parser.add_argument("--seconds", type=float, default=30)
parser.add_argument("--rounds", type=int, default=3)
arguments = parser.parse_args()

rates = {"baseline": [], "one core": [], "two cores": []}
for seed in range(arguments.rounds):
    if arguments.baseline:
        rates["baseline"].append(json.loads(output(1, arguments.baseline))["calls_per_second"])
    rates["one core"].append(fuzz_rate(1, arguments.seconds, seed))
    rates["two cores"].append(fuzz_rate(2, arguments.seconds, seed))

before = None
for name, each in rates.items():
    if each:
        median = statistics.median(each)
        print(
            f"{name:<10} {median:8,.0f} calls a second" + (f", {median / before:.2f}x the line above" if before else "")
        )
        before = median
