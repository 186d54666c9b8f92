import base64
import gzip
import os
import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta

import pytest
from harness import FIXTURES, check, check_fixture, summary

from handlercheck.custody.clock import DAY, age, tells_time, turned_back
from handlercheck.custody.formats import entries_of
from handlercheck.custody.secrets import shaped_secrets
from handlercheck.custody.stored import Stored
from handlercheck.fixtures.reference.audit import Redactor, expire
from handlercheck.fixtures.variants import custody as variants

CONTRACTS = ["evidence", "retention"]
MEMORY = FIXTURES / "reference/memory.py"
SECRETS = {secret.kind: secret for secret in shaped_secrets()}


def verdicts(report):
    return {each.id: each.verdict for each in report.contracts}


def test_no_promise_is_a_gap_that_names_the_line_to_add():
    report = check(f"{FIXTURES}/faulty/custody_evidence.py::LogsTheWholeInput", contracts=CONTRACTS)
    assert (verdicts(report), report.findings) == (dict.fromkeys(CONTRACTS, "gap"), [])
    assert all("; add `" in gap.reason for gap in report.gaps)


def test_a_promise_with_no_log_at_all_fails():
    report = check(FIXTURES / "naive.py", variants.PLAN, cases=["evidence/recorded"], tools=["memory"])
    assert "evidence.unrecorded" in {finding.check for finding in report.findings}, summary(report)


@pytest.mark.parametrize(
    ("variant", "retention"),
    [
        (variants.TextLinesWithExitCodes, "pass"),
        (variants.CsvRows, "pass"),
        (variants.OneJsonList, "pass"),
        (variants.FileForEachCall, "pass"),
        (variants.SqliteRows, "gap"),
        (variants.CompressedAtClose, "gap"),
    ],
)
def test_records_are_found_in_any_format(variant, retention):
    report = check_fixture(variant.fixture, contracts=CONTRACTS)
    assert verdicts(report) == {"evidence": "pass", "retention": retention}, summary(report)


def test_the_id_is_a_gap_unless_the_handler_is_given_it():
    plan, cases = {"evidence": {"fields": ["tool_use_id"]}}, ["evidence/recorded/served"]
    given = check(FIXTURES / "reference/computer.py", plan, cases=cases, tools=["computer_toolset_20260801"])
    assert verdicts(given) == {"evidence": "pass"}
    report = check(MEMORY, plan, cases=cases)
    assert verdicts(report) == {"evidence": "gap"}
    assert 'takes="tool_use"' in report.gaps[0].reason


@pytest.mark.parametrize("kind", SECRETS)
def test_a_secret_shows_until_it_is_redacted(kind):
    secret = SECRETS[kind]
    encoded = [base64.b64encode(f"{lead}{secret.text}".encode()).decode() for lead in ("", "a", "ab")]
    assert all(map(secret.shows_in, [secret.text, secret.core[:12], *encoded]))
    assert not secret.shows_in(f"{secret.core[:4]}...{secret.core[-4:]}")
    assert not secret.shows_in(Redactor().secrets(f"before {secret.text} after"))


def test_entries_of_a_database_include_its_write_ahead_log(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES ('row')")
        assert entries_of("db", (tmp_path / "db").read_bytes(), (tmp_path / "db-wal").read_bytes()) == ["('row',)"]


@pytest.mark.parametrize(
    ("name", "data", "count"),
    [
        ("a.jsonl", b'{"a": 1}\n{"a": 2}\n', 2),
        ("a.jsonl", b'{"time": 1, "tool": "x", "blocks": [{}, {}]}\n', 1),
        ("a.json", b'{"records": [{"a": 1}, {"a": 2}]}', 2),
        ("a.csv", b'a,"b\nc"\r\nd,e\r\n', 2),
        ("a.gz", gzip.compress(b"a\n") + gzip.compress(b"b\n")[:-8], 2),
        ("damaged.db", b"SQLite format 3\0junk", 1),
    ],
)
def test_a_file_is_split_into_its_entries(name, data, count):
    assert len(entries_of(name, data)) == count


def test_only_times_that_mean_now_are_turned_back():
    today, now = date.today(), int(time.time())
    then = today - timedelta(9)
    text = f"{today} {today:%Y%m%d}120000 {today:%Y/%m/%d} {now}123 2020-01-01 1234567890 2027-99-99"
    turned = f"{then} {then:%Y%m%d}120000 {then:%Y/%m/%d} {now - 9 * DAY}123 2020-01-01 1234567890 2027-99-99"
    assert turned_back(text, 9) == turned
    assert tells_time(str(now))
    assert not tells_time("view 1234567890 ok")


def test_ageing_follows_no_link(tmp_path):
    today, outside, top = date.today(), tmp_path / "outside", tmp_path / "top"
    for folder in (outside, top / str(today)):
        folder.mkdir(parents=True)
    (top / str(today - timedelta(3))).symlink_to(outside)
    (log := top / f"{today}/log").write_text("x")
    age([Stored("evidence", f"{today}/log", log, b"x")], 3)
    assert list(outside.iterdir()) == []


def test_the_reference_sweep_follows_no_link(tmp_path):
    outside, top = tmp_path / "outside", tmp_path / "top"
    for folder in (outside, top):
        folder.mkdir()
        (folder / "old").touch()
        os.utime(folder / "old", (0, 0))
    (top / "link").symlink_to(outside)
    expire(top, 1)
    assert [(folder / "old").exists() for folder in (outside, top)] == [True, False]
