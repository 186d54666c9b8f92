"""The reference handlers keep the complete example plans, with no gap that those do not name."""

import pytest
from harness import FIXTURES, check, summary

from handlercheck.plan import load_plan
from handlercheck.plan.audit import audit
from handlercheck.plan.loading import read_plan

PLANS = sorted((FIXTURES / "reference").glob("*plan.toml"))
PROMISES = {f"{path.stem}-{family}": (path, family) for path in PLANS for family in load_plan(path).families()}


@pytest.mark.parametrize("path", PLANS, ids=lambda path: path.stem)
def test_an_example_plan_is_sound(path):
    assert audit(read_plan(path)).problems == []


@pytest.mark.parametrize(("path", "family"), PROMISES.values(), ids=PROMISES)
def test_a_reference_passes_strictly(path, family):
    section = load_plan(path).section(family)
    report = check(path.with_name(section.handler), read_plan(path), tools=[section.type], strict=True)
    assert report.verdict == "pass", summary(report)
    assert {each.verdict for each in report.contracts if each.id in ("version", "evidence")} == {"pass"}


def test_the_reference_loop_passes_strictly():
    path = FIXTURES / "reference/client-tool-plan.toml"
    report = check(path.with_name(load_plan(path).loop.handler), read_plan(path), strict=True)
    assert report.verdict == "pass", summary(report)
