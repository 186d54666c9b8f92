"""Runs the gate, confined, on a copy of the references with one file changed, and stops at the first finding."""

import contextlib
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from handlercheck.confine import choose
from handlercheck.conformance.catalog import cases_for
from handlercheck.conformance.quick import witnesses
from handlercheck.conformance.references import references
from handlercheck.errors import Unusable
from handlercheck.gate import Gate
from handlercheck.lane import Setup
from handlercheck.plan import load_plan
from handlercheck.run import Selection, select_jobs
from handlercheck.schedule import Schedule
from handlercheck.subject.stdio import PythonSubject

PLANS = {adapter.name: load_plan(plan) for adapter, plan in references().items()}
REFERENCES = next(iter(references())).parent

_QUICK = witnesses()
_CONFINEMENT = choose("auto")
_kills = Counter()


def verdict(adapters, changed, whole):
    """What caught the handler, or {}. `changed` maps file names to their new text."""
    with tempfile.TemporaryDirectory(prefix="mutant-") as temporary:
        copy = shutil.copytree(REFERENCES, Path(temporary, REFERENCES.name))
        Path(temporary).chmod(0o755)  # the subject may run as another user
        for name, text in changed.items():
            (copy / name).write_text(text, encoding="utf-8")
        found = (first_finding(copy / adapter, whole) for adapter in (adapters if whole else adapters[:1]))
        return next(filter(None, found), {})


def first_finding(adapter, whole):
    setup = Setup(PythonSubject(str(adapter)), PLANS[adapter.name], _CONFINEMENT)
    try:
        with Gate(setup) as gate, contextlib.closing(outcomes(gate, whole)) as played:
            outcome = next((each for each in played if each.sightings), None)
    except Unusable as problem:
        return {"by": "unusable", "saw": str(problem)[-200:]}
    if outcome is None:
        return {}
    _kills[outcome.case.id] += 1
    violation = min((each.violation for each in outcome.sightings), key=lambda each: each.check.level)
    return {"by": violation.check.level, "check": violation.check.id, "case": outcome.case.id, "saw": violation.saw}


def outcomes(gate, whole):
    """Likeliest first. Short of `whole`, only the cases of --quick, each on the newest version that has it."""
    yield from map(gate.bind, gate.families)
    jobs = [job for family in gate.families for job in select_jobs(family, cases_for, Selection())]
    likely = list({case.id: (family, case) for family, case in jobs if case.id in _QUICK}.values())
    likely.sort(key=lambda job: (-_kills[job[1].id], job[1].contract not in ("operations", "edit", "action")))
    tried = {(family, case.id) for family, case in likely}
    rest = [(family, case) for family, case in reversed(jobs) if (family, case.id) not in tried]
    # A schedule starts all the cases that wait at once, which is wasted on a mutant that a prompt case would catch.
    for batch in ([job for job in likely if job[1].waits == waits] for waits in (False, True)):
        yield from Schedule(gate, batch, lanes=1)
    if whole:
        yield from Schedule(gate, rest, lanes=1)
