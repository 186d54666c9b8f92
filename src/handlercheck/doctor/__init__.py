"""Checks the machine and a subject's wiring, and names the likely mistake."""

import platform
import shutil
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from handlercheck import __version__
from handlercheck.confine import choose
from handlercheck.doctor.probes import likely_mistake, plain_text_error
from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.gate import Gate
from handlercheck.lane import Setup
from handlercheck.report.scrub import Scrubber

_SLOW_SECONDS = 0.25


class Note(NamedTuple):
    """`gap`: something is missing that not every subject needs."""

    verdict: Literal["pass", "gap", "warn", "fail"]
    topic: str
    text: str


def examine(confinement: str, make_setup: Callable[[], Setup] | None) -> Iterator[Note]:
    machine = list(_machine(confinement))
    yield from machine
    if make_setup is None or any(note.verdict == "fail" for note in machine):
        return
    scrub = Scrubber({})
    try:
        setup = make_setup()
        scrub = Scrubber(setup.passed_on)
        yield from (note._replace(text=scrub(note.text)) for note in _subject(setup))
    except Unusable as problem:
        yield Note("fail", "subject", scrub(str(problem)))


def _machine(kind: str) -> Iterator[Note]:
    system = f"Python {platform.python_version()}, {platform.system()} {platform.release()}"
    yield Note("pass", "suite", f"handlercheck {__version__} on {system}")
    try:
        confinement = choose(kind)
        verdict: Literal["gap", "pass"] = "gap" if confinement.unenforced else "pass"
        yield Note(verdict, "confinement", "\n".join([confinement.name, *confinement.unenforced]))
    except Unusable as problem:
        yield Note("fail", "confinement", str(problem))
    for program, need in (("bash", "the bash tool"), ("Xvfb", "the computer tool")):
        found = shutil.which(program)
        yield Note("pass" if found else "gap", program, found or f"only {need} needs it: apt install {program.lower()}")


def _subject(setup: Setup) -> Iterator[Note]:
    with Gate(setup) as gate:
        tools = ", ".join(family.tool.type for family in gate.families)
        yield Note("pass", "subject", f"it serves {tools}" + (f" on {gate.runtime}" if gate.runtime else ""))
        for family in gate.families:
            yield _wiring(gate, family)


def _wiring(gate: Gate, family: Family) -> Note:
    tool = family.tool.type
    try:
        control = gate.bind(family)
    except Unusable as problem:
        mistake = likely_mistake(gate, family)
        return Note("fail", tool, "\n".join(filter(None, (mistake, str(problem).replace(tool, "It", 1)))))
    if control.gap:
        return Note("warn", tool, f"its cases would be gaps: {control.gap}")
    if mistake := plain_text_error(gate, family):
        return Note("warn", tool, mistake)
    slow = f"; a call takes {family.latency:.1f} s, so consider --quick or -n" if family.latency > _SLOW_SECONDS else ""
    return Note("pass", tool, f"the handler works in the world that it is given{slow}")
