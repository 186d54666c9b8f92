"""How many mechanical mutants of the reference handlers the gate catches. Needs `pip install cosmic-ray`."""

import argparse
import ast
import difflib
import functools
import sys
from collections import Counter
from pathlib import Path

import yaml
from fuzz_hunt import Log
from mutants_draw import STRATA, draw
from mutants_kill import REFERENCES, verdict

LABELS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
KINDS = {name: kind for kind, group in LABELS.items() for name in group["mutants"]}
UNLABELLED = "unlabelled"


@functools.cache
def texts(mutant):
    source = (REFERENCES / mutant.file).read_text(encoding="utf-8")
    return source, mutant.apply(source)


def compiles(mutant):
    """cosmic-ray takes the `**` in a dictionary for a power. Catching the result would be no credit to the gate."""
    try:
        return bool(ast.parse(texts(mutant)[1]))
    except SyntaxError:
        return False


def judge(mutant, log, quick):
    """What caught the mutant, or {}. A survivor's diff is printed."""
    source, mutated = texts(mutant)
    check = functools.partial(verdict, STRATA[mutant.stratum][1], {mutant.file: mutated})
    result = log.results.get(f"{mutant.name} whole") or log.get(f"{mutant.name} quick", lambda: check(whole=False))
    if not result and not quick:
        result = log.get(f"{mutant.name} whole", lambda: check(whole=True))
    if not result:
        diff = list(difflib.unified_diff(source.splitlines(), mutated.splitlines(), n=0, lineterm=""))[2:]
        print(f"{mutant.name} ({KINDS.get(mutant.name, UNLABELLED)})", *diff, "", sep="\n", flush=True)
    return result


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "none"


def summarise(results, log):
    for stratum in dict.fromkeys(mutant.stratum for mutant in results):
        own = [result for mutant, result in results.items() if mutant.stratum == stratum]
        print(f"{stratum:<11} {share(sum(map(bool, own)), len(own))}")
    caught = Counter(result["by"] for result in results.values() if result)
    survivors = [mutant.name for mutant, result in results.items() if not result]
    kinds = Counter(KINDS.get(name, UNLABELLED) for name in survivors)
    print(f"\ncaught by: {', '.join(f'{how} {count}' for how, count in caught.most_common())}")
    for kind, count in kinds.most_common():
        print(f"survived, {kind}: {count}. {LABELS[kind]['reason'] if kind in LABELS else 'Counted as a miss.'}")
    if partly := sum(f"{name} whole" not in log.results for name in survivors):
        print(f"{partly} survivors met only the cases of --quick, so the raw score is a lower bound")
    missed = sum(count for kind, count in kinds.items() if kind == UNLABELLED or LABELS[kind]["miss"])
    print(f"\nraw score: {share(caught.total(), len(results))}")
    print(
        f"less the survivors that break no contract (model-labelled): {share(caught.total(), caught.total() + missed)}"
    )


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pattern", nargs="*", help="only mutants whose name holds one of these")
parser.add_argument("--size", type=int, default=200, help="of the sample")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--quick", action="store_true", help="do not give the survivors of --quick's cases the whole gate")
parser.add_argument("--log", type=Path, help="keep results here, and skip those that it has")
arguments = parser.parse_args()

log = Log(arguments.log)
sample = draw(REFERENCES, arguments.size, arguments.seed)
sample = [each for each in sample if any(pattern in each.name for pattern in arguments.pattern or [""])]
for adapter in dict.fromkeys(adapter for mutant in sample for adapter in STRATA[mutant.stratum][1]):
    unchanged = functools.partial(verdict, [adapter], {}, whole=not arguments.quick)
    if alarm := log.get(f"{adapter} unchanged {'quick' if arguments.quick else 'whole'}", unchanged):
        sys.exit(f"The unchanged {adapter} does not pass, so a caught mutant would prove nothing: {alarm}")
summarise({mutant: judge(mutant, log, arguments.quick) for mutant in sample if compiles(mutant)}, log)
