"""Runs the gate and the fuzzer on released handlers and loops, and prints the matrix of docs/field.md."""

import json
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import click

from handlercheck.report.model import Report
from handlercheck.spec import CONTRACTS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from released import RELEASED

# A failure under these can be a way out of someone's current release, so they get a table of their own.
BOUNDARIES = ("containment", "symlink", "command", "isolation", "consent")


def read(report):
    return Report.model_validate_json(report.read_text()) if report.exists() else Report.unusable(f"no {report}")


def measure(released, verb, cache, reports, seconds):
    """The report of `run` or `fuzz`. A usable one from an earlier start is taken as it is."""
    report = reports / f"{released.name}.{verb}.json"
    if read(report).verdict == "unusable":
        click.echo(f"{released.name}: {verb}", err=True)
        subject, folder = released.install(cache)
        plan = reports / f"{released.name}.plan.json"
        plan.write_text(json.dumps(released.plan))
        command = [sys.executable, "-m", "handlercheck", verb, *subject, "--plan", plan, "--json", report]
        with tempfile.TemporaryDirectory() as corpus, report.with_suffix(".txt").open("w") as log:
            options = ["--time", str(seconds), "--seed", "1", "--corpus", corpus] if verb == "fuzz" else []
            subprocess.run([*command, *options], cwd=folder, stdout=log, stderr=subprocess.STDOUT)
    return read(report)


def cell(released, gate, fuzz, contract):
    verdict = next((each.verdict for each in gate.contracts if each.id == contract), None)
    delegated = {name for reasons in released.plan.get("delegated", {}).values() for name in reasons}
    if verdict is None:
        return ""
    if contract in delegated or (contract == "symlink" and "containment" in delegated):
        return "delegated"
    known = {each.key for each in gate.findings}
    failures = sum(each.contract == contract and each.level == "must" for each in gate.findings)
    more = sum(each.contract == contract and each.level == "must" and each.key not in known for each in fuzz.findings)
    return (f"fail {failures}" if failures else verdict) + (f" +{more}" if more else "")


def table(results, contracts):
    cells = {each.name: [cell(each, *reports, contract) for contract in contracts] for each, *reports in results}
    used = [any(row[column] not in ("", "gap") for row in cells.values()) for column in range(len(contracts))]
    rows = [("subject", contracts), *cells.items()]
    return markdown([name, *(text for text, is_used in zip(row, used, strict=True) if is_used)] for name, row in rows)


def markdown(rows):
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([head, "|---" * (head.count("|") - 1) + "|", *body, ""])


def extent(results):
    yield ["subject", "package", "tool", "cases", "fuzz calls"]
    for each, gate, fuzz in results:
        tools = ", ".join(dict.fromkeys(f"`{verdict.tool}`" for verdict in gate.contracts))
        yield [each.name, f"`{each.packages[0]}`", tools, f"{gate.stats.cases:,}", f"{fuzz.stats.calls:,}"]


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--cache", type=Path, envvar="HANDLERCHECK_FIELD_CACHE", default=".handlercheck/field/packages")
@click.option("--reports", type=Path, default=".handlercheck/field/reports", help="Empty it to measure again.")
@click.option("--time", "seconds", default=20, help="The fuzzer's seconds for each subject.")
def main(names, cache, reports, seconds):
    chosen = [each for each in RELEASED if any(fnmatch(each.name, name) for name in names or "*")]
    if not chosen:
        raise click.UsageError(f"no such subject; choose from {', '.join(each.name for each in RELEASED)}")
    for folder in (cache, reports):
        folder.mkdir(parents=True, exist_ok=True)
    where = (cache.absolute(), reports.absolute())
    results = [(each, *(measure(each, verb, *where, seconds) for verb in ("run", "fuzz"))) for each in chosen]
    click.echo(markdown(extent(results)))
    click.echo(table(results, [contract for contract in CONTRACTS if contract not in BOUNDARIES]))
    click.echo("Tell a package's maintainers of a failure below before you publish it.\n")
    click.echo(table(results, BOUNDARIES))
    problems = [f"{each.name}: {text}" for each, *both in results for report in both for text in report.problems]
    if problems:
        raise click.ClickException("\n".join(["some runs were unusable", *problems]))


if __name__ == "__main__":
    main()
