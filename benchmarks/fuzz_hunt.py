"""What the fuzzer's benchmarks share: a campaign on one marked handler, timed in CPU seconds, and a resumable log."""

import contextlib
import json
import tempfile
import time
from pathlib import Path

import psutil

from handlercheck.confine import choose
from handlercheck.errors import Unusable
from handlercheck.fuzz.campaign import Campaign, Orders
from handlercheck.fuzz.triage import Failure
from handlercheck.lane import Setup
from handlercheck.plan import parse_plan
from handlercheck.subject.agent import AgentSubject
from handlercheck.subject.stdio import PythonSubject

WALL_SECONDS = 115  # for a handler that sleeps, and so uses little CPU


_spent_measuring = 0.0


def cpu_seconds():
    """Of this process and of the sandboxes below it."""
    global _spent_measuring
    began = time.process_time()
    total = began - _spent_measuring + sum(psutil.Process().cpu_times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            clock = (~child.pid << 3) | 2  # what clock_getcpuclockid() gives; the times in /proc move in 10 ms ticks
            with contextlib.suppress(OSError):
                total += time.clock_gettime(clock) + sum(child.cpu_times()[2:4])
    _spent_measuring += time.process_time() - began
    return total


def setup_for(fixture):
    subject = AgentSubject(fixture.agent, fixture.trigger) if fixture.agent else PythonSubject(fixture.subject)
    return Setup(subject, parse_plan(fixture.plan), choose("auto"))


class Hunt(Campaign):
    """Ends at the first finding under the fixture's contract, or when `seconds` of CPU time have gone."""

    shrink_seconds = 30  # as in a campaign of a few minutes

    def __init__(self, fixture, seconds, seed, corpus):
        orders = Orders(WALL_SECONDS, seed, corpus, [fixture.tool])
        super().__init__(setup_for(fixture), orders, self.hear)
        self.fixture, self.budget = fixture, seconds
        self.began = None
        self.result = {"found": False, "seconds": seconds, "others": []}

    def is_right(self, sighting):
        check = sighting.violation.check
        return check.contract == self.fixture.contract and check.level <= self.fixture.level

    def spent(self):
        self.began = self.began or cpu_seconds()
        return cpu_seconds() - self.began

    def explorer_for(self, family):
        explorer = super().explorer_for(family)
        examine = explorer.triage.examine

        def timed(walk, outcome, number, seconds):
            self.sighted = {"seconds": self.spent(), "after_calls": explorer.player.calls}  # before any shrinking
            if self.is_right(outcome.sightings[number]):
                seconds = self.shrink_seconds
            return examine(walk, outcome, number, seconds)

        explorer.triage.examine = timed
        return explorer

    def hear(self, event):
        if isinstance(event, Unusable):
            self.result["problem"] = str(event)
        elif self.result["found"]:
            return
        elif isinstance(event, Failure) and self.is_right(event.sighting):
            calls = [step.row for step in event.script.steps]
            self.result |= {"found": True, "shrunk_to": len(calls), "flaky": event.flaky, **self.sighted}
        elif isinstance(event, Failure):
            self.result["others"].append(" ".join(event.cause))
        elif any(map(self.is_right, getattr(event, "sightings", ()))):
            self.result |= {"found": True, "shrunk_to": 1, "seconds": 0.0, "by": "control"}
        if self.result["found"] or (self.explorers and self.spent() > self.budget):
            self.stop()


def hunt(fixture, seconds, seed, kind=Hunt):
    with tempfile.TemporaryDirectory() as corpus:
        campaign = kind(fixture, seconds, seed, Path(corpus))
        campaign.run()
    return campaign.result | {"calls": campaign.tally().calls}


class Log:
    """Results by key, a JSON line each, so that a benchmark goes on where it was stopped."""

    def __init__(self, path):
        self.path = path
        lines = path.read_text().splitlines() if path and path.exists() else []
        self.results = dict(map(json.loads, lines))

    def get(self, key, measure):
        if key not in self.results:
            self.results[key] = measure()
            if self.path:
                with self.path.open("a") as file:
                    print(json.dumps([key, self.results[key]]), file=file)
        return self.results[key]
