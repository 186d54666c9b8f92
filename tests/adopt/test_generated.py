"""What is made from the cases is current."""

import pytest
import regenerate
from harness import check_fixture, summary

from handlercheck.conformance import quick
from handlercheck.conformance.catalog import all_cases
from handlercheck.promises import PROMISES
from handlercheck.report.model import REVISION
from handlercheck.sources import cited
from handlercheck.spec import CONTRACTS

HINT = "run `python tests/regenerate.py`"
FAULTS = regenerate.table_faults()


def test_the_page_of_contracts():
    assert list(PROMISES) == list(CONTRACTS)
    assert regenerate.PAGE.read_text().splitlines() == regenerate.contracts_page().splitlines(), HINT


def test_no_source_is_an_unexplained_abbreviation():
    assert {source.name for case in all_cases() for source in cited(case.source) if source.name.isupper()} == set()


@pytest.mark.parametrize("revision", range(1, REVISION + 1))
def test_the_ids_of_a_revision_are_as_recorded(revision):
    recorded = (regenerate.LEDGERS / f"{revision}.txt").read_text().splitlines()
    assert recorded == regenerate.ledger(revision).splitlines(), f"a released id must stay; otherwise {HINT}"


def test_no_case_is_from_a_later_revision():
    assert max(case.since for case in all_cases()) == REVISION


def test_quick_has_a_case_for_each_faulty_handler_and_no_other():
    standing = regenerate.standing_witnesses(FAULTS)
    assert sorted(FAULTS.keys() - standing.keys()) == [], HINT
    assert set(standing.values()) == set(quick.witnesses()), HINT


def test_the_cover_drops_a_greedy_choice_that_later_ones_make_needless():
    cases = {"a": "XL", "b": "XL", "c": "XR", "d": "XR", "e": "LM", "f": "RS"}
    assert set(regenerate.cover({name: set(each) for name, each in cases.items()}, set()).values()) == {"L", "R"}


@pytest.mark.nightly
@pytest.mark.parametrize(
    ("case", "name"), [(case, name) for case, names in quick.witnesses().items() for name in names]
)
def test_the_quick_case_still_catches_its_handler(case, name):
    report = check_fixture(FAULTS[name], cases=[case])
    assert regenerate.catching_cases(FAULTS[name], report), summary(report)
