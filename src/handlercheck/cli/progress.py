"""Shows how far a run has come."""

from handlercheck.report.terminal import StatusLine
from handlercheck.run import Progress
from handlercheck.trial import Outcome


class ShownProgress(Progress):
    def __init__(self) -> None:
        self.line = StatusLine()
        self.line.show("starting the subject")
        self._total = self._done = self._failed = 0

    def planned(self, cases: int) -> None:
        self._total = cases

    def finished(self, outcome: Outcome) -> None:
        self._done += 1
        self._failed += bool(outcome.sightings)
        self.line.show(f"{self._done}/{self._total} cases, {self._failed} with findings  {outcome.case.contract}")
