"""Every fault is caught by the rows that it names, every row catches a fault, and no variant raises an alarm."""

from collections import Counter

import pytest
from harness import check_fixture, summary

from handlercheck.conformance.catalog import all_cases, cases_for
from handlercheck.family import PACKAGES
from handlercheck.fixtures.marks import marked
from handlercheck.spec import LOOP, TOOLS

FAULTS = marked("faulty")
TABLE_FAULTS = [fault for fault in FAULTS if fault.caught_by]
VARIANTS = marked("variants")
EVERY_TOOL = {**TOOLS, LOOP.type: LOOP}


def name(fixture):
    return f"{EVERY_TOOL[fixture.tool].family}-{fixture.name}"


def findings_under_its_contract(fault, report):
    return [each for each in report.findings if each.contract == fault.contract and each.level <= fault.level]


@pytest.mark.parametrize("fault", TABLE_FAULTS, ids=name)
def test_each_named_row_catches_the_fault(fault):
    report = check_fixture(fault, cases=fault.caught_by)
    failed = {case for finding in findings_under_its_contract(fault, report) for case in finding.cases}
    missed = [row for row in fault.caught_by if not any(f"{case}/".startswith(f"{row}/") for case in failed)]
    assert not missed, summary(report)
    assert report.verdict != "unusable", summary(report)


@pytest.mark.parametrize("variant", VARIANTS, ids=name)
def test_a_legitimate_variant_passes(variant):
    report = check_fixture(variant)
    assert report.verdict == "pass", summary(report)


@pytest.mark.parametrize("family", PACKAGES)
def test_no_row_is_dead(family):
    named = {row for fault in TABLE_FAULTS for row in fault.caught_by}
    rows = {case.row for tool in EVERY_TOOL.values() if tool.family == family for case in cases_for(tool)}
    assert sorted(row for row in rows if not any(f"{each}/".startswith(f"{row}/") for each in named)) == []


@pytest.mark.parametrize("tool", EVERY_TOOL.values(), ids=lambda tool: tool.type)
def test_case_ids_are_unique(tool):
    assert [id for id, count in Counter(case.id for case in cases_for(tool)).items() if count > 1] == []


def test_every_case_cites_a_source_and_has_a_title():
    assert [case.id for case in all_cases() if not (case.source and case.title)] == []


@pytest.mark.nightly
@pytest.mark.parametrize("fault", TABLE_FAULTS, ids=name)
def test_the_whole_gate_catches_the_fault_under_both_confinements(fault):
    reports = [check_fixture(fault, confinement=kind) for kind in ("bubblewrap", "landlock")]
    assert all(findings_under_its_contract(fault, report) for report in reports), summary(reports[0])
    first, second = (
        {(each.id, each.verdict) for each in report.contracts if each.verdict == "fail"} for report in reports
    )
    assert first == second
