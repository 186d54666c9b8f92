"""The text of `handlercheck explain`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from handlercheck.case import Case, fill
from handlercheck.checks import Check, excerpt
from handlercheck.conformance.catalog import all_cases, by_row
from handlercheck.errors import Unusable, unknown
from handlercheck.family import family_class
from handlercheck.promises import PROMISES
from handlercheck.selection import no_such_case
from handlercheck.sources import cited
from handlercheck.spec import CONTRACTS, FAMILIES, LOOP
from handlercheck.tables import load_folder

_MAX_ROWS_IN_FULL = 3


def explain(name: str | None, tables: Sequence[Path]) -> Iterable[str]:
    if name is None:
        return [f"{contract:<12} {promise.text}" for contract, promise in PROMISES.items()]
    cases = [*all_cases(), *(case for path in tables for case in load_folder(path))]
    if name in CONTRACTS:
        return _contract(name, [case for case in cases if case.contract == name])
    # A plan can make further cases of one, so an id from a report may be longer than any in the tables.
    found = [case for case in cases if case.matches([name])] or [c for c in cases if name.startswith(f"{c.id}/")]
    if rows := by_row(found):
        return _listed(rows) if len(rows) > _MAX_ROWS_IN_FULL else [line for row in rows for line in _row(row)]
    checks = _checks()
    if name in checks:
        return _check(checks[name])
    if "/" in name:
        raise Unusable(no_such_case(name, cases))
    raise Unusable(unknown("check", name, checks) if "." in name else unknown("contract", name, CONTRACTS))


def _contract(name: str, cases: Sequence[Case]) -> Iterator[str]:
    yield f"{name}: {PROMISES[name].text}"
    yield _line("tools", ", ".join(CONTRACTS[name]))
    yield _line("fix", PROMISES[name].fix)
    yield from _sources(case.source for case in cases)
    yield "\nWhat goes wrong:"
    for check in _checks().values():
        if check.contract == name:
            yield f"  {check.level:<6}  {check.id}: {check.title}\n          {check.fix}"
    yield "\nCases:"
    yield from _listed(by_row(cases))


def _listed(rows: Iterable[Sequence[Case]]) -> list[str]:
    return [f"  {min(case.level for case in row):<6}  {row[0].row}: {row[0].title}" for row in rows]


def _row(cases: Sequence[Case]) -> Iterator[str]:
    case = cases[0]
    yield f"{case.id}: {case.title}"
    yield _line("contract", f"{case.contract} ({case.level}): {PROMISES[case.contract].text}")
    yield _line("tools", ", ".join(case.tools))
    yield _line("since", f"revision {case.since}")
    for key, value in fill(case.given, case.values).items():
        yield _line("given", f"{key} = {_json(value)}")
    for step in fill(case.steps, case.values):
        yield _line("call", _json(step["input"]))
        if rest := {key: value for key, value in step.items() if key != "input"}:
            yield _line("", _json(rest))
    if others := [each.id.removeprefix(f"{each.row}/") for each in cases[1:]]:
        yield _line("also as", ", ".join(others))
    yield _line("fix", PROMISES[case.contract].fix)
    yield from _sources([case.source])
    yield ""


def _check(check: Check) -> list[str]:
    promise = f"{check.contract} ({check.level}): {PROMISES[check.contract].text}"
    return [f"{check.id}: {check.title}", _line("contract", promise), _line("fix", check.fix)]


def _checks() -> dict[str, Check]:
    """Checks are constants of the modules that use them."""
    for family in (*FAMILIES, LOOP.family):
        family_class(family)
    modules = [module for name, module in sys.modules.items() if name.startswith("handlercheck.")]
    found = {each.id: each for module in modules for each in vars(module).values() if type(each) is Check}
    return dict(sorted(found.items()))


def _sources(written: Iterable[str]) -> list[str]:
    sources = dict.fromkeys(source for each in written for source in cited(each))
    return [_line("source", f"{source.name}  {source.url}".rstrip()) for source in sources]


def _json(value: object) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), 400)


def _line(label: str, text: str) -> str:
    return f"  {label:<8}  {text}"
