"""One mistake makes one finding, under its own contract, across the rows in which it shows."""

import pytest
from harness import check_fixture, summary

from handlercheck.files.bad_edits import blame_insert
from handlercheck.fixtures.faulty import files_edit, files_keys, files_operations, files_result

ORDINARY_ROWS = ["operations", "edit", "result/missing-file", "result/no-match", "durability/rename"]


@pytest.mark.parametrize(
    "fault",
    [
        files_operations.InsertReadsNewStr,
        files_operations.RenameReadsPath,
        files_operations.InsertsBeforeTheLine,
        files_result.ReturnsErrorsAsText,
        files_edit.ReadsWithUniversalNewlines,
        files_edit.ReplacesEveryMatch,
        files_keys.KeysAreCutShort,
    ],
    ids=lambda fault: fault.__name__,
)
def test_one_finding(fault):
    report = check_fixture(fault.fixture, cases=ORDINARY_ROWS)
    assert [each.contract for each in report.findings if each.level == "must"] == [fault.fixture.contract], summary(
        report
    )


def test_other_field_names_do_not_stop_the_other_cases():
    report = check_fixture(files_operations.InsertReadsNewStr.fixture, cases=["operations/insert", "edit/keeps"])
    assert (report.verdict, report.gaps) == ("pass", []), summary(report)


def test_a_command_that_never_works_proves_no_containment():
    report = check_fixture(files_operations.HasNoRename.fixture, cases=["containment/dot-dot"])
    assert [each.verdict for each in report.contracts] == ["gap"]


@pytest.mark.parametrize("after", [b"a\nnew\nb", b"a\nnew\n\nb"], ids=["plain", "with-a-blank-line"])
def test_a_lost_final_newline_is_one_cause_in_any_style_of_insert(after):
    assert blame_insert(b"a\nb\n", 1, "new\n", after, b"a\nnew\nb\n")[1] == "ends-of-file"
