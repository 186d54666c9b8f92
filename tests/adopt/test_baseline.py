import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from adopt.helpers import REFERENCE, edit, invoke, report_of, verdicts

GATE = "run naive.py --contract edit --baseline known.toml"
UNIQUE = "run naive.py --case edit/unique/on-two-lines --baseline known.toml"
ENTRY = """
[[waive]]
tool = "memory_20250818"
contract = "edit"
check = "edit.ambiguous-match"
reason = "ticket 12"
cases = ["edit/unique"]
"""
COUNT_LINES = """        if sum(call["old_str"] in line for line in text.splitlines()) > 1:
            raise ValueError("not unique")
        if call["old_str"] not in text:"""

pytestmark = pytest.mark.usefixtures("project")


def test_a_gate_goes_red_baselined_newly_broken_fixed_and_stale():
    assert verdicts(report_of("run naive.py --contract edit", status=1)) == {"edit": "fail"}

    invoke(GATE, "--update-baseline", "--reason", "ticket 12", status=0)
    baselined = report_of(GATE, status=0)
    assert verdicts(baselined) == {"edit": "waived"}
    assert {each["waiver"] for each in baselined["findings"]} == {"ticket 12"}

    literal, stripped = 'call.get("new_str", "")))', 'call.get("new_str", "").replace("$", "")))'
    edit("naive.py", literal, stripped)
    broken = report_of(GATE, status=1)
    assert verdicts(broken) == {"edit": "fail"}
    assert [each["check"] for each in broken["findings"] if not each["waiver"]] == ["edit.not-literal"]

    edit("naive.py", stripped, literal)
    invoke(GATE, status=0)

    Path("naive.py").write_text(REFERENCE)
    stale = report_of(GATE, status=1)
    assert verdicts(stale) == {"edit": "pass"}
    assert {each["state"] for each in stale["baseline"]} == {"stale"}

    assert "0 added" in invoke(GATE, "--update-baseline", status=0)
    assert report_of(GATE, status=0)["baseline"] == []


def test_a_known_cause_in_a_new_case_fails():
    edit("naive.py", '        if call["old_str"] not in text:', COUNT_LINES)
    invoke(GATE, "--update-baseline", status=0)
    edit("naive.py", "> 1:", "> 99:")
    [finding] = [each for each in report_of(GATE, status=1)["findings"] if each["check"] == "edit.ambiguous-match"]
    assert finding["waiver"] is None
    assert "edit/unique/on-two-lines" in finding["beyond_baseline"]


def test_an_entry_for_advice_does_not_waive_a_failure():
    Path("known.toml").write_text(ENTRY + 'level = "should"\n')
    invoke(UNIQUE, status=1)


@pytest.mark.parametrize(("days", "status", "state"), [(1, 0, "used"), (-1, 1, "expired")])
def test_an_entry_holds_until_it_expires_and_an_update_does_not_renew_it(days, status, state):
    Path("known.toml").write_text(f"{ENTRY}expires = {datetime.now(UTC).date() + timedelta(days)}\n")
    assert report_of(UNIQUE, "--update-baseline", status=status)["baseline"][0]["state"] == state


def test_a_baseline_neither_excuses_nor_records_an_unusable_run():
    Path("known.toml").write_text(ENTRY)
    edit("naive.py", "handle(world.root, call)", '"ok"')
    assert report_of(GATE, "--update-baseline", status=2)["verdict"] == "unusable"
    assert Path("known.toml").read_text() == ENTRY


@pytest.mark.parametrize("part", ["--contract durability", "--case edit/literal", "--contract edit --shard 1/2"])
def test_a_partial_run_calls_no_entry_stale_and_drops_none(part):
    Path("known.toml").write_text(ENTRY)
    report = report_of(f"run sound.py {part} --baseline known.toml --update-baseline", status=0)
    assert [each["state"] for each in report["baseline"]] == ["idle"]
    assert Path("known.toml").read_text() == ENTRY


def test_an_update_keeps_comments_reasons_and_other_subjects_entries():
    other = ENTRY.replace("memory_20250818", "text_editor_20250728")
    Path("known.toml").write_bytes(f"\ufeff# ours{ENTRY}# ask Ops\n{other}".replace("\n", "\r\n").encode())
    invoke(GATE, "--update-baseline", status=0)
    text = Path("known.toml").read_text()
    assert all(kept in text for kept in ("# ours", "# ask Ops", "text_editor_20250728", "edit.other-bytes"))
    assert text.count("ticket 12") == 2
    assert "0 added, 0 removed" in invoke(GATE, "--update-baseline", status=0)
    assert Path("known.toml").read_text() == text


def test_a_json_baseline_works_alike():
    line = UNIQUE.replace(".toml", ".json")
    invoke(line, "--update-baseline", status=0)
    assert json.loads(Path("known.json").read_text())["waive"][0]["cases"] == ["edit/unique/on-two-lines"]
    invoke(line, "--strict", status=0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENTRY.replace("reason", "reson"), "waive[0].reson: unknown key 'reson'; did you mean 'reason'?"),
        (ENTRY.replace("ticket 12", " "), "waive[0].reason: say why"),
        (ENTRY + 'expires = "01/02/2030"', "waive[0].expires: write the day as year-month-day"),
        (ENTRY + "expires = 2030", "waive[0].expires: write the day as year-month-day"),
        (ENTRY * 2, "waive[1] has the same cause as waive[0]"),
        (None, "add --update-baseline"),
    ],
)
def test_a_faulty_baseline_is_refused(text, message):
    if text:
        Path("known.toml").write_text(text)
    assert message in invoke(GATE, status=2)


def test_a_pinned_revision_shows_newer_cases_without_failing():
    view = {"command": "view", "path": "{{root}}"}
    row = {"title": "No listing.", "contract": "operations", "tools": ["memory"], "calls": [view], "expect": "refused"}
    Path("new.json").write_text(json.dumps({"cases": [row | {"id": "operations/new", "since": 2}]}))
    line = "run sound.py --cases new.json --case operations/new --case edit/literal --strict"
    invoke(line, status=1)
    [finding] = report_of(line, "--revision", 1, status=0)["findings"]
    assert finding["preview"] and finding["case"] == "operations/new"
    invoke(line.replace("sound", "naive"), "--revision", 1, "--case", "edit/unique", status=1)
    assert "no revision 99" in invoke(line, "--revision", 99, status=2)
