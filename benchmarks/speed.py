"""Times whole commands, and quotes ratios of medians. Needs a quiet machine; fuzz_speed.py has the fuzzer's ratios."""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from handlercheck.conformance.references import references
from handlercheck.fuzz.corpus import Corpus
from handlercheck.fuzz.script import Script, Step
from handlercheck.plan import load_plan
from handlercheck.spec import TOOLS
from handlercheck.subject.stdio import PACKAGE

REPO = Path(__file__).resolve().parents[1]
ADAPTERS, REFERENCE = REPO / "fixtures" / "adapters", REPO / "fixtures" / "reference"
BIN = Path(sys.executable).parent
MEMORY = "memory_20250818"
TOOL_OF = {
    "memory.py": MEMORY,
    "editor.py": "text_editor_20250728",
    "bash.py": "bash_20250124",
    "computer.py": "computer_toolset_20260801",
    "dispatcher.py": "loop",
}
FLOOD = """
import json, os, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "call":
        for _ in range(1000):
            os.write(1, b"x" * 10**6)
    print(json.dumps({"id": request["id"], "protocol": 1, "adapters": [{"tool": "memory_20250818"}]}), flush=True)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # the peak of the largest process that was waited for


def timed(*command, env=None, statuses=(0, 1), rounds=None):
    runs = []
    for _ in range(rounds or arguments.rounds):
        began = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen([*map(str, command)], env=os.environ | (env or {}), **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in statuses:
            sys.exit(f"exit status {child.returncode} from {shlex.join(map(str, command))}")
        runs.append((time.perf_counter() - began, usage.ru_maxrss / 1024))
    return Timing(*map(statistics.median, zip(*runs, strict=True)))


def suite(*words, **options):
    return timed(BIN / "handlercheck", *words, **options)


def reported(*words, **options):
    timing = suite(*words, "--json", "report.json", **options)
    return timing, json.loads(Path("report.json").read_text())["stats"]


def plain_table(cases):
    command = (BIN / "pytest", "-q", "-p", "no:cacheprovider", arguments.table)
    return timed(*command, env={"CASES": str(cases)}, statuses=(0,))


def show(name, timing, beside=None, note=""):
    ratio = f"{timing.seconds / beside.seconds:5.2f}x {beside.seconds:.2f} s" if beside else ""
    print(f"{name:<58} {timing.seconds:6.2f} s  {ratio}  {note}".rstrip(), flush=True)


def gate():
    python, stats = reported("run", ADAPTERS / "anthropic_memory.py")
    show(f"SDK memory gate, {stats['cases']} cases : the plain table", python, plain_table(stats["cases"]))
    subprocess.run(["npm", "install", "--prefix", ".", "--silent", "--ignore-scripts", "@anthropic-ai/sdk"], check=True)
    for option, file in (("--exec", "anthropic_memory.mjs"), ("--agent", "anthropic_app.mjs")):
        shutil.copy(ADAPTERS / file, file)
        show(f"Node {option} : the Python gate", suite("run", option, f"node {file}", "--tool", "memory"), python)
    each = [
        suite("run", adapter, "--plan", plan, "--tool", TOOL_OF[adapter.name], statuses=(0,))
        for adapter, plan in references().items()
        if adapter.name in TOOL_OF
    ]
    total = Timing(sum(timing.seconds for timing in each), max(timing.megabytes for timing in each))
    show("every tool and the loop : the plain table of 1,000", total, plain_table(1000), f"{total.megabytes:.0f} MB")


def start_up():
    pytest = timed(BIN / "pytest", "--version", rounds=9)
    model = timed(sys.executable, "-c", "import handlercheck.plan.model", rounds=9)
    allowed = Timing(pytest.seconds + model.seconds, 0)
    show("--help : pytest --version + the plan's import", suite("--help", rounds=9), allowed)
    show("plan check : the same", suite("plan", "check", REFERENCE / "client-tool-plan.toml", rounds=9), allowed)


def flood():
    Path("flood.py").write_text(FLOOD)
    timing = suite("run", "--exec", f"{sys.executable} flood.py", statuses=(2,), rounds=1)
    show("a subject that sends 1 GB", timing, note=f"{timing.megabytes:.0f} MB")


def scale():
    """Every second case fails for a cause of its own."""
    timings = []
    for size in (500, 5000):
        call = {"command": "view", "path": "{{root}}"}
        rows = [{"id": f"result/own/{n}", "expect": "refused" if n % 2 else "works"} for n in range(size)]
        defaults = {"title": "A view.", "contract": "result", "tools": ["memory"], "calls": [call]}
        Path("table.json").write_text(json.dumps({"defaults": defaults, "cases": rows}))
        corpus = Corpus(Path(f"corpus-{size}"))
        for n in range(size // 5):
            corpus.add(
                TOOLS[MEMORY], Script({f"{n}.txt": "x"}, [Step({"input": call}, "operations", ("view", "root"))])
            )
        run = ("run", REFERENCE / "memory.py", "--cases", "table.json", "--case", "result/own")
        for shard in (1, 2):
            suite(*run, "--shard", f"{shard}/2", "--json", f"{shard}.json", rounds=1)
        forms = [word for form in ("junit", "sarif", "markdown", "html") for word in (f"--{form}", f"out.{form}")]
        timings.append({
            "run": suite(*run),
            "merge": suite("merge", "1.json", "2.json"),
            "merge and four reports": suite("merge", "1.json", "2.json", *forms),
            "merge a corpus": suite("merge", corpus.folder, "--corpus", f"merged-{size}", rounds=1),
        })  # fmt: skip
    for name, small in timings[0].items():
        show(f"{name}, ten times the input : the usual", timings[1][name], small)


def matrix():
    for file, tool in TOOL_OF.items():
        adapter = REFERENCE / file
        plan = references()[adapter]
        hosted = [REPO / "tests" / "loop" / "hosted.py", adapter, tool, load_plan(plan).model_dump_json()]
        application = ["-m", "handlercheck.fixtures.reference.loop"] if tool == "loop" else hosted
        subjects = {
            "adapter": [adapter],
            "--exec": ["--exec", shlex.join(map(str, [sys.executable, PACKAGE / "worker" / "start.py", adapter]))],
            "--agent": ["--agent", shlex.join(map(str, [sys.executable, *application]))],
        }
        for kind, subject in subjects.items():
            options = [*subject, "--plan", plan, "--tool", tool]
            timing, stats = reported("run", *options, rounds=1)
            _, fuzzed = reported(
                "fuzz", *options, "--time", 4, "--seed", 1, "--corpus", tempfile.mkdtemp(dir="."), rounds=1
            )
            rate = fuzzed["calls"] / fuzzed["seconds"]
            show(f"{tool}, {kind}, {stats['cases']} cases", timing, note=f"fuzz: {rate:,.0f} calls a second")


PARTS = {part.__name__: part for part in (gate, start_up, flood, scale, matrix)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
parser.add_argument("--table", type=os.path.abspath, help="for `gate`: a plain pytest file that runs $CASES cases")
parser.add_argument("--rounds", type=int, default=3)
arguments = parser.parse_args()
chosen = arguments.parts or list(PARTS)
if set(chosen) - set(PARTS) or ("gate" in chosen and not arguments.table):
    parser.error("name known parts, and give --table for `gate`")

with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for name in chosen:
        PARTS[name]()
