"""What a campaign finds, and how it treats what it has found. Each ends on a result, not on the clock."""

import time

import pytest
from harness import FIXTURES, check_fixture, setup_for, summary, write

from handlercheck.errors import Unusable
from handlercheck.fixtures.marks import marked
from handlercheck.fuzz.campaign import GRACE_SECONDS, Campaign, Orders
from handlercheck.fuzz.corpus import Corpus
from handlercheck.fuzz.crew import fuzz
from handlercheck.fuzz.triage import Failure
from handlercheck.spec import TOOLS

FAULTS = {each.name: each for each in marked("faulty")}
DEEP = [each for each in FAULTS.values() if not each.caught_by]
SAMPLE = [
    *("ChecksOnlyThePrefix", "PrefixWithoutItsSlash", "RenameSourceUnchecked", "ChecksOnlyTheFirstWord"),
    *("MiddleAndRightSwapped", "DropsCallsOverItsLimit", "RepeatTakenForRetry", "ExpandsItsOwnMacro"),
]
MEMORY = TOOLS["memory_20250818"]
REFERENCE = FIXTURES / "reference" / "memory.py"
PATIENT_SECONDS = 110


def campaign(subject, corpus, until, plan=None, seconds=PATIENT_SECONDS):
    """The failures, and the campaign, once `until(failures, calls)` holds."""
    failures = []

    def hear(event):
        assert not isinstance(event, Unusable), event
        failures.extend([event] if isinstance(event, Failure) else [])
        if until(failures, running.tally().calls):
            running.stop()

    running = Campaign(setup_for(subject, plan), Orders(seconds, 1, corpus), hear)
    running.run()
    return failures, running


def right_findings(fault, corpus, **options):
    def right(failures, calls=0):
        return [each for each in failures if each.sighting.violation.check.contract == fault.contract]

    return right(campaign(fault.subject, corpus, right, fault.plan, **options)[0])


def memory_with(folder, body):
    """The reference, with `body` run before each call."""
    source = f"""
        import os, time
        from handlercheck import adapter
        from handlercheck.fixtures.reference.file_tool import Refused
        from handlercheck.fixtures.reference.memory import DiskMemory

        count = 0

        @adapter("memory_20250818", errors=(Refused,))
        def memory(world):
            def handle(call):
                global count
                count += 1
                {body}
                return DiskMemory(world.root)(call)

            yield handle
    """
    return write(folder / "adapter.py", source)


@pytest.mark.parametrize("name", SAMPLE)
def test_a_fault_is_found_and_shrunk(name, tmp_path):
    [failure] = right_findings(FAULTS[name], tmp_path)
    assert len(failure.script.steps) <= 3 and not failure.flaky


@pytest.mark.nightly
@pytest.mark.parametrize("fault", DEEP, ids=lambda fault: fault.name)
def test_a_deep_fault_passes_the_gate_and_is_found(fault, tmp_path):
    report = check_fixture(fault)
    assert report.verdict == "pass", summary(report)
    assert right_findings(fault, tmp_path, seconds=600)


def test_a_campaign_goes_on_past_its_first_failure(tmp_path):
    failures, _ = campaign(FIXTURES / "naive.py", tmp_path, lambda failures, calls: len(failures) >= 6)
    assert len({each.cause for each in failures}) == len(failures) >= 6


def test_a_seed_repeats_a_campaign(tmp_path):
    pools = [campaign(REFERENCE, tmp_path / each, lambda _, calls: calls > 600)[1].explorers[0].pool for each in "ab"]
    assert len(pools[0]) > 50 and pools[0][:50] == pools[1][:50]


def test_what_happens_once_is_a_flaky_warning_and_twice_a_flaky_failure(tmp_path):
    subject = memory_with(tmp_path, "if count in (40, 900): raise KeyError")

    def crashes(failures):
        return [(each.cause.level, each.flaky) for each in failures if each.cause.check == "result.crash"]

    failures, _ = campaign(subject, tmp_path, lambda failures, calls: len(crashes(failures)) == 2 or calls > 3000)
    assert crashes(failures) == [("should", True), ("must", True)]


def test_a_known_way_to_lose_the_subject_is_avoided(tmp_path):
    subject = memory_with(tmp_path, "if '\\0' in str(call.get('path')): os._exit(1)")
    failures, done = campaign(subject, tmp_path, lambda failures, calls: failures and calls > 4000)
    assert [each.cause.check for each in failures] == ["subject.exit"]
    assert done.explorers[0].losses <= 6


def test_the_budget_holds_while_the_handler_hangs(tmp_path):
    subject = memory_with(tmp_path, "if count > 20: time.sleep(600)")
    began = time.monotonic()
    fuzz(setup_for(subject), Orders(1, 1, tmp_path))
    assert time.monotonic() - began < 1 + GRACE_SECONDS + 30  # the slack is for a busy machine


def test_a_corpus_is_used_again_whatever_lies_in_it(tmp_path):
    campaign(REFERENCE, tmp_path, lambda _, calls: calls > 100)
    cut, flipped, *sound = sorted(tmp_path.glob("inputs-1/*/*.entry"))
    cut.write_text(cut.read_text()[:20])
    flipped.write_text(flipped.read_text().replace("{{root}}", "/"))
    cut.with_name("folder.entry").mkdir()
    (tmp_path / "failures").mkdir()
    (tmp_path / "failures" / "edited.yaml").write_text("cases: [")
    stored = Corpus(tmp_path).entries(MEMORY)
    assert len(stored) == len(sound) and not cut.exists()
    failures, again = campaign(REFERENCE, tmp_path, lambda _, calls: calls > 300)
    assert not failures and any(each.given == stored[0].given for each in again.explorers[0].pool)
    assert (tmp_path / "failures" / "edited.yaml").exists()
