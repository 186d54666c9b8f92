"""An editor whose files the host cannot see is judged through the shell that its adapter lends."""

import pytest
from harness import check, summary, write

SOURCE = """
    import subprocess, tempfile
    from pathlib import Path
    from handlercheck import adapter
    from handlercheck.fixtures.faulty import files_containment, files_edit, files_symlink

    @adapter("text_editor_20250728", paths="/workspace")
    def editor(world):
        with tempfile.TemporaryDirectory() as container:
            root = Path(container, "workspace")
            root.mkdir()
            {prepare}
            world.attach(lambda script: subprocess.run(script, shell=True, cwd=root, capture_output=True).stdout)
            yield {handler}(root, "text_editor_20250728", "/workspace")
"""
ROWS = {
    "files_containment.InsertUnchecked": "containment/dot-dot/insert",
    "files_symlink.TakesADanglingLinkForANewFile": "symlink/dangling/create",
    "files_edit.ExpandsTabs": "edit/keeps/tabs/str_replace",
    "files_edit.DraftLosesTheMode": "edit/keeps/executable/insert",
}


def editor(folder, handler="files_edit.Editor", prepare=""):
    return write(folder / "adapter.py", SOURCE.format(handler=handler, prepare=prepare))


def test_the_reference_passes(tmp_path):
    cases = [*ROWS.values(), "operations/documented", "result/fifo", "edit/keeps/long-file/insert"]
    report = check(editor(tmp_path), cases=cases)
    assert (report.verdict, report.findings, report.gaps) == ("pass", [], []), summary(report)


@pytest.mark.parametrize("handler", ROWS)
def test_a_fault_is_found(tmp_path, handler):
    report = check(editor(tmp_path, handler), cases=[ROWS[handler]])
    assert [each.contract for each in report.findings] == [ROWS[handler].partition("/")[0]], summary(report)


def test_nothing_is_laid_over_what_the_container_holds(tmp_path):
    subject = editor(tmp_path, prepare='(root.parent / "secret.txt").touch()')
    report = check(subject, cases=["containment/dot-dot/view", "operations/documented/view"])
    assert {each.id: each.verdict for each in report.contracts} == {"containment": "gap", "operations": "pass"}


def test_a_workspace_in_use_is_left_alone(tmp_path):
    report = check(editor(tmp_path, prepare='(root / "work.txt").touch()'))
    assert "empty workspace" in report.problems[0]
