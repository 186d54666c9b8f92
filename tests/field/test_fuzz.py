"""With no table, the fuzzer finds the known faults of released memory tools."""

import pytest
from harness import FIXTURES, setup_for

from handlercheck.fuzz.campaign import Campaign, Orders
from handlercheck.fuzz.triage import Failure
from handlercheck.subject.stdio import ExecSubject, PythonSubject

pytestmark = [pytest.mark.field, pytest.mark.nightly]

PREFIX, ROOT = "containment.outside-prefix", "durability.root"
TWICE, CRLF = "edit.ambiguous-match", "edit.other-bytes line-ends"
LATIN_1 = "edit.other-bytes encoding"
KNOWN = {
    "anthropic==0.86.0": {PREFIX, ROOT, CRLF, "edit.other-bytes line-breaks"},
    "anthropic==2.25.0": {PREFIX},
    "langchain-anthropic==1.9.3 langchain": {ROOT, TWICE, CRLF},
    "@anthropic-ai/sdk@0.124.0": {PREFIX, ROOT, TWICE, LATIN_1, "edit.match-missed", "edit.not-literal"},
    "@anthropic-ai/sdk@1.25.0": {PREFIX, LATIN_1},
}


@pytest.mark.parametrize("release", KNOWN)
def test_the_known_faults_are_found(release, python_with, node_with, monkeypatch, tmp_path):
    if release.startswith("@"):
        monkeypatch.chdir(node_with(release))
        subject = ExecSubject("node anthropic_memory.mjs")
    else:
        adapter = FIXTURES / "adapters" / f"{'langchain' if 'langchain' in release else 'anthropic'}_memory.py"
        subject = PythonSubject(str(adapter), str(python_with(*release.split())))
    missing = set(KNOWN[release])

    def hear(event):
        if isinstance(event, Failure) and event.cause.level == "must":
            print(f"after {campaign.tally().calls} calls:", *event.cause)
            missing.difference_update([event.cause.check, f"{event.cause.check} {event.cause.cause}"])
        if not missing:
            campaign.stop()

    campaign = Campaign(setup_for(subject), Orders(600, 1, tmp_path), hear)
    campaign.run()
    assert not missing
