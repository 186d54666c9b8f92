from pathlib import Path

import pytest
from adopt.helpers import invoke, report_of

TABLE = """
cases:
  - id: operations/ours/no-scripts
    title: A script cannot be stored.
    contract: operations
    tools: [memory]
    given: {a.txt: hello}
    calls: [{command: create, path: "{{root}}/run.sh", file_text: "true"}]
    expect: refused
"""

pytestmark = pytest.mark.usefixtures("project")


def test_a_tool_is_selected_by_family_or_version():
    Path("two.py").write_text("from handlercheck.fixtures.reference.editor import *\nfrom sound import memory")
    for name, tools in (("memory", 1), ("editor", 4), ("text_editor_20250429", 1)):
        listed = invoke(f"run two.py --tool {name} --case 'edit/unique/on-*' --list", status=0)
        assert listed.count("edit/unique/on-two-lines") == tools


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--tool memroy", "did you mean 'memory'?"),
        ("--tool bash", "does not serve bash, only memory_20250818"),
        ("--contract edti", "did you mean 'edit'?"),
        ("--case edit/literal --case edit/uniqe", "did you mean 'edit/unique'?"),
        ("--contract pairing", "nothing was checked"),
        ("--cases nowhere", "there is no case table or folder at nowhere"),
        ("--cases .", "there is no case table in ."),
    ],
)
def test_a_selection_that_matches_nothing_is_refused(option, message):
    assert message in invoke(f"run sound.py {option}", status=2)


def test_a_teams_own_case_runs_even_with_quick():
    Path("ours").mkdir()
    Path("ours/Rules.YML").write_bytes(("\ufeff" + TABLE.replace("\n", "\r\n")).encode())
    [finding] = report_of("run sound.py --cases ours --contract operations --quick", status=1)["findings"]
    assert finding["case"] == "operations/ours/no-scripts"
    assert "A script cannot be stored." in invoke(finding["replay"].removeprefix("handlercheck "), status=1)


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("title:", "titel:", "titel: unknown key"),
        ("contract: operations", "contract: operation", "contract: unknown contract"),
        ("contract: operations", "contract: lifecycle", "contract: lifecycle binds bash"),
        ("[memory]", "[memroy]", "tools[0]: unknown tool"),
        ("expect: refused", "expect: denied", "calls[0].expect"),
        ("a.txt: hello", "../../a.txt: hello", "given: "),
        ("a.txt: hello", "a.txt: {txt: hello}", "txt: unknown key"),
        ("{{root}}", "{{rot}}", "unknown placeholder 'rot'"),
    ],
)
def test_a_mistake_in_a_table_names_the_file_the_case_and_the_key(old, new, key):
    Path("ours.yaml").write_text(TABLE.replace(old, new))
    output = invoke("run sound.py --cases ours.yaml --case operations/ours", status=2)
    assert "ours.yaml: case operations/ours/no-scripts" in output and key in output


@pytest.mark.parametrize(
    ("table", "owner"),
    [
        (TABLE.replace("operations/ours/no-scripts", "edit/literal"), "the suite"),
        (TABLE + TABLE.replace("cases:", ""), "ours.yaml"),
    ],
)
def test_a_clashing_id_is_refused(table, owner):
    Path("ours.yaml").write_text(table)
    assert f"id: {owner} already has a case of this name" in invoke("run sound.py --cases ours.yaml", status=2)


def test_quick_finds_the_causes_in_fewer_cases_and_says_what_it_left_out():
    line = "run naive.py --contract containment --contract edit"
    whole, quick = report_of(line, status=1), report_of(line, "--quick", status=1)
    assert {each["check"] for each in quick["findings"]} == {each["check"] for each in whole["findings"]}
    left_out = whole["stats"]["cases"] - quick["stats"]["cases"]
    assert left_out > quick["stats"]["cases"]
    assert f"--quick left out {left_out} cases" in invoke("merge report.json")
