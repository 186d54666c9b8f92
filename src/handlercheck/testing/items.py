"""pytest's view of a run. The runner decides every verdict; an item only reports one."""

import contextlib
import functools
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

import pytest

from handlercheck.errors import Unusable
from handlercheck.family import Family
from handlercheck.gate import CONTROL_ID
from handlercheck.report.baseline import Baseline
from handlercheck.report.model import Report
from handlercheck.report.text import finding_text, inert, inert_lines, waiver_text
from handlercheck.report.verdicts import finding_fails, gap_fails
from handlercheck.report.waiving import waive
from handlercheck.run import Run
from handlercheck.schedule import Job
from handlercheck.testing import Contracts
from handlercheck.testing.options import chosen, parse
from handlercheck.trial import Outcome


class Advice(UserWarning):
    """A `should` finding, or a limit of the confinement."""


def collectors(parent: pytest.Collector, name: str, declared: Contracts) -> list["Subject"]:
    config = parent.config
    if declared.arguments is not None:
        return [Subject.from_parent(parent, name=name, arguments=declared.arguments, folder=config.rootpath)]
    folder = config.invocation_params.dir
    return [Subject.from_parent(parent, name=n, arguments=words, folder=folder) for n, words in chosen(config).items()]


class Subject(pytest.Collector):
    """Collecting starts the subject, as only it can say which tools it serves."""

    def __init__(self, *, arguments: Sequence[str], folder: Path, **node: Any) -> None:
        super().__init__(**node)
        self._arguments = arguments
        self._folder = folder
        self._played = False

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        try:
            with contextlib.chdir(self._folder):
                self._start()
        except Unusable as problem:
            raise self.CollectError(_text(str(problem))) from None
        for family in self.run.families:
            yield Tool.from_parent(self, name=family.tool.type, family=family)
        yield Verdict.from_parent(self, name="verdict")

    def _start(self) -> None:
        self.asked = asked = parse(self._arguments)
        self.waivers = Baseline(asked.baseline).waivers if asked.baseline else []
        setup = asked.subject.setup(asked.choice.tables)
        for limit in setup.confinement.unenforced:
            _advise(f"{setup.confinement.name}: {limit}")
        self.run = Run(setup, asked.choice.catalog(), asked.choice.selection())
        self.config.add_cleanup(self.run.__exit__)
        if self.run.__enter__().problems:
            raise Unusable("\n".join(self.run.report().problems))

    @functools.cached_property
    def selected(self) -> list[Job]:
        return [item.job for item in self.session.items if isinstance(item, CaseItem) and item.subject is self]

    def play(self, jobs: Sequence[Job]) -> None:
        """All that pytest selected runs at once. Under xdist each worker learns of its share one test at a time."""
        is_shared = hasattr(self.config, "workerinput")
        if self._played:
            return
        with contextlib.chdir(self._folder):
            self.run.play(jobs if is_shared else self.selected, self.asked.lanes)
        if not is_shared:
            self._played = True
            self.run.__exit__()

    def report(self, only: Outcome | None = None) -> Report:
        return waive(self.run.report(self.asked.strict, only), self.waivers)


class Tool(pytest.Collector):
    def __init__(self, *, family: Family, **node: Any) -> None:
        super().__init__(**node)
        self.family = family

    def collect(self) -> Iterator[pytest.Item]:
        assert isinstance(self.parent, Subject)
        yield Item.from_parent(self, name=CONTROL_ID)
        for family, case in self.parent.run.jobs:
            if family is self.family:
                yield CaseItem.from_parent(self, name=case.id, job=(family, case))


class Item(pytest.Item):
    """Reports the outcome that has its name."""

    def __init__(self, traits: dict[str, str] | None = None, **node: Any) -> None:
        super().__init__(**node)
        subject = self.getparent(Subject)
        assert subject is not None
        self.subject = subject
        self.add_marker(pytest.mark.handlercheck(**traits or {}))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[2]

    def runtest(self) -> None:
        self.subject.play(self._needs())
        assert self.parent is not None
        outcome = self.subject.run.outcomes.get((self.parent.name, self.name))
        if outcome is None:
            _fail(list(map(_text, self.subject.report().problems)))
        if outcome.inapplicable:
            pytest.skip("it does not apply to this subject")
        if outcome.sightings or outcome.gap or outcome.lost:
            _announce(self.subject.report(only=outcome))

    def _needs(self) -> list[Job]:
        return []


class CaseItem(Item):
    def __init__(self, *, job: Job, **node: Any) -> None:
        family, case = self.job = job
        super().__init__({"tool": family.tool.family, "contract": case.contract, "level": case.level}, **node)

    def _needs(self) -> list[Job]:
        return [self.job]


class Verdict(Item):
    """What no one case can show: an unusable run, a contract with no case, a baseline that is out of date."""

    def runtest(self) -> None:
        subject = self.subject
        if subject.waivers or not any(case.observed for case in subject.report().cases):
            subject.play(subject.selected)
        report = subject.report()
        is_whole = len(subject.selected) == len(subject.run.jobs)
        failures = [
            *map(_text, report.problems),
            *(waiver_text(each) for each in report.baseline if each.state == "expired" or (each.fails and is_whole)),
            *(
                inert(f"{gap.contract} of {gap.tool} was not checked: {gap.reason}")
                for gap in report.gaps
                if gap_fails(report, gap) and not gap.cases
            ),
        ]
        if failures:
            _fail(failures)


def _announce(report: Report) -> None:
    gaps = {inert(f"not checked: {gap.reason}"): gap_fails(report, gap) for gap in report.gaps}
    failures = [finding_text(finding) for finding in report.findings if finding_fails(report, finding)]
    if failures := failures + [text for text, fails in gaps.items() if fails]:
        _fail(failures)
    for finding in report.findings:
        if not finding.waiver:
            _advise(f"{finding.contract}: {finding.title} {finding.fix}")
    if waiver := next((finding.waiver for finding in report.findings if finding.waiver), None):
        pytest.xfail(inert(f"waived: {waiver}"))
    if not all(case.observed for case in report.cases):
        pytest.skip("; ".join(gaps) or "not observed")


def _text(problem: str) -> str:
    return "\n".join(inert_lines(problem))


def _advise(text: str) -> None:
    """Past the filters, as `filterwarnings = error` must not change a verdict."""
    warnings.showwarning(Advice(inert(text)), Advice, "handlercheck", 0)


def _fail(texts: Sequence[str]) -> NoReturn:
    pytest.fail("\n\n".join(texts), pytrace=False)
