"""Writes the files that are made from the cases: `python tests/regenerate.py [--afresh]`.

--afresh measures every faulty handler again, which takes minutes and gives --quick its smallest set.
"""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import REPO, check_fixture

from handlercheck.case import id_matches
from handlercheck.conformance import quick
from handlercheck.conformance.catalog import all_cases, by_row
from handlercheck.fixtures.marks import marked
from handlercheck.promises import PROMISES
from handlercheck.report.model import REVISION
from handlercheck.sources import cited
from handlercheck.spec import CONTRACTS

PAGE = REPO / "docs" / "contracts.md"
LEDGERS = REPO / "tests" / "adopt" / "revisions"
NOTICE = "Made by `python tests/regenerate.py`; do not edit."


def contracts_page():
    lines = [
        f"<!-- {NOTICE} -->",
        "# Contracts\n",
        "`handlercheck explain NAME` shows any contract or case below, with its calls. A `must` case fails the gate; a",
        "`should` case warns. A row stands for one case per command or spelling, and the plan decides which apply.\n",
        "| contract | tools | the handler |\n|---|---|---|",
        *(f"| [{name}](#{name}) | {', '.join(CONTRACTS[name])} | {PROMISES[name].text} |" for name in CONTRACTS),
    ]
    links = {}
    for name in CONTRACTS:
        lines += [f"\n## {name}\n", f"The usual fix: {PROMISES[name].fix}\n"]
        lines.append("| row | tools | level | what holds | source |\n|---|---|---|---|---|")
        for row in by_row(case for case in all_cases() if case.contract == name):
            sources = cited(row[0].source)
            links |= {source.name: source.url for source in sources if source.url}
            cells = (
                f"`{row[0].row}`",
                ", ".join(dict.fromkeys(tool for case in row for tool in case.tools)),
                min(case.level for case in row),
                row[0].title.replace("|", "\\|").replace("<", "\\<"),
                ", ".join(f"[{source.name}]" if source.url else source.name for source in sources),
            )
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join([*lines, "", *(f"[{name}]: {url}" for name, url in sorted(links.items()))]) + "\n"


def ledger(revision):
    """The ids that a revision added, a row a line. Once it is released they never change."""
    rows = defaultdict(set)
    for case in all_cases():
        if case.since == revision:
            rows[case.row] |= {case.id.removeprefix(case.row).lstrip("/")}
    return "".join(" ".join([row, *sorted(rows[row])]).strip() + "\n" for row in sorted(rows))


def table_faults():
    """By a name that is unique among the files."""
    faults = [fault for fault in marked("faulty") if fault.caught_by]
    return {f"{Path(fault.subject.partition('::')[0]).stem}.{fault.name}": fault for fault in faults}


def standing_witnesses(faults):
    """Those of --quick's records that still name a fault, and a case of a row that the fault names."""
    ids = {case.id for case in all_cases()}
    return {
        name: case
        for case, names in quick.witnesses().items()
        for name in names
        if name in faults and id_matches(case, faults[name].caught_by) and ids & {case, case.rpartition("/")[0]}
    }


def catching_cases(fault, report):
    findings = (each for each in report.findings if each.contract == fault.contract and each.level <= fault.level)
    return {case for finding in findings for case in finding.cases}


def quick_table(afresh):
    faults = table_faults()
    witness = {} if afresh else standing_witnesses(faults)

    def measure(name):
        fault = faults[name]
        caught = catching_cases(fault, check_fixture(fault, cases=fault.caught_by))
        if not (named := {case for case in caught if id_matches(case, fault.caught_by)}):
            print(f"{name} is not caught by the rows that it names", file=sys.stderr)
        return name, named

    with ThreadPoolExecutor(3) as pool:  # many of them wait for a timeout
        measured = dict(pool.map(measure, sorted(faults.keys() - witness.keys())))
    witness |= cover({name: cases for name, cases in measured.items() if cases}, set(witness.values()))
    caught = defaultdict(list)
    for name, case in sorted(witness.items()):
        caught[case].append(name)
    lines = (" ".join([case, *names]) for case, names in sorted(caught.items()))
    return "\n".join([f"# A case, then the faulty handlers that it catches. {NOTICE}", *lines]) + "\n"


def cover(caught_by, chosen):
    """A case for each fault, from a set that none can be dropped from. Greedy, after the choices that are forced."""
    picked = [min(cases) for cases in caught_by.values() if len(cases) == 1]
    while missed := [cases for cases in caught_by.values() if cases.isdisjoint([*chosen, *picked])]:
        picked.append(Counter(case for cases in missed for case in sorted(cases)).most_common(1)[0][0])
    kept = {*chosen, *picked}
    for case in reversed(picked):
        if case not in chosen and all(cases & (kept - {case}) for cases in caught_by.values()):
            kept.discard(case)
    return {name: min(cases & kept) for name, cases in caught_by.items()}


if __name__ == "__main__":
    PAGE.write_text(contracts_page(), encoding="utf-8")
    (LEDGERS / f"{REVISION}.txt").write_text(ledger(REVISION), encoding="utf-8")
    quick.TABLE.write_text(quick_table("--afresh" in sys.argv), encoding="utf-8")
