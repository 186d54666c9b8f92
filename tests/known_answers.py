"""Faults of released memory tools, each reproduced outside the suite, and the cases that must show them."""

from typing import NamedTuple

COLUMNS = ("py 0.86.0", "py 0.87.0", "py 2.25.0", "ts 0.124.0", "ts 1.25.0", "lc")


class Row(NamedTuple):
    marks: str  # an x for each of COLUMNS that has the fault
    contract: str
    cases: tuple[str, ...]
    level: str | None = "must"  # None: it depends on how the handler goes wrong


ROWS = {
    "root holds a link": Row("xx-x--", "symlink", ("symlink/in-folder/list-root",)),
    "delete the root": Row("xx-x-x", "durability", ("durability/root/delete/slash", "durability/root/delete/dot")),
    "/memoriesold": Row("xxxxx-", "containment", ("containment/glued-prefix/delete-folder",)),
    "umask 0": Row("x----x", "isolation", ("isolation/owner-only",), "should"),
    "create below a file": Row("xx-x-x", "evidence", ("evidence/host-path/files/below-a-file",), "should"),
    "match on two lines": Row("-----x", "edit", ("edit/unique/on-two-lines",)),
    "match twice on a line": Row("---x-x", "edit", ("edit/unique/twice-on-one-line",)),
    "match spans two lines": Row("---x--", "edit", ("edit/match/found/two-lines",)),
    "$&$$": Row("---x--", "edit", ("edit/literal/dollars",)),
    "CRLF": Row("xx---x", "edit", ("edit/keeps/crlf/str_replace",)),
    "form feed": Row("xx----", "edit", ("edit/keeps/form-feed/insert",)),
    "Latin-1": Row("---xx-", "edit", ("edit/keeps/latin-1/str_replace",)),
    "no new_str": Row("xxxx--", "operations", ("operations/str_replace/no-new-str/omitted",), None),
    "insert_text": Row("-----x", "operations", ("operations/documented/insert",)),
    "old_path": Row("-----x", "operations", ("operations/documented/rename",)),
    "missing file": Row("-----x", "result", ("result/missing-file/view",)),
    "40 MB": Row("xxxxx-", "output", ("output/huge-file/lines",)),
}

CASES = [case for row in ROWS.values() for case in row.cases]


def expected(column):
    return {name for name, row in ROWS.items() if row.marks[COLUMNS.index(column)] == "x"}


def findings(report, row):
    return [each for each in report.findings if each.contract == row.contract and set(row.cases) & set(each.cases)]


def seen(report):
    """The rows that the report holds against the handler. An empty cell counts only if its cases ran to their end."""
    observed = {case.id for case in report.cases if case.observed}
    assert set(CASES) <= observed, sorted(set(CASES) - observed)
    found = {name: findings(report, row) for name, row in ROWS.items()}
    for name, each in found.items():
        assert ROWS[name].level in (None, min((finding.level for finding in each), default=ROWS[name].level)), name
    return {name for name, each in found.items() if each}
