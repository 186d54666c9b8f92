"""Editors and shells of other people: each fault is one finding, and no case is lost to a gap."""

import json

import pytest
from harness import cli
from installs import ADAPTERS
from released import RELEASED

pytestmark = pytest.mark.field


@pytest.mark.parametrize("file", sorted(each.name for each in ADAPTERS.glob("*.*")))
def test_the_adapter_is_short(file):
    assert len((ADAPTERS / file).read_text().splitlines()) <= 15


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("name", "cases", "causes"),
    [
        ("claudette-editor", "edit/*", ["ends-of-file", "line-breaks", "line-ends"]),
        ("cupi-editor", "edit/keeps/*", ["line-ends", "tabs"]),
        ("strands-editor", "edit/*", ["encoding"]),
        ("langchain-bash", "lifecycle/prompt/no-newline/*", ["no-newline"]),
    ],
)
def test_known_faults(name, cases, causes, field_cache, tmp_path):
    [released] = [each for each in RELEASED if each.name == name]
    subject, folder = released.install(field_cache)
    plan, report = tmp_path / "plan.json", tmp_path / "report.json"
    plan.write_text(json.dumps(released.plan))
    done = cli("run", *subject, "--plan", plan, "--case", cases, "--json", report, cwd=folder)
    found = json.loads(report.read_text())
    failures = [each for each in found["findings"] if each["level"] == "must" and cases.startswith(each["contract"])]
    assert sorted(each["cause"] for each in failures) == causes, done.stdout
    assert found["gaps"] == []
