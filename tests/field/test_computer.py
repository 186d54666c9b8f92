"""Handlers on the released pyautogui. It brings an Xlib of its own, so it needs an environment of its own."""

from pathlib import Path

import pytest
from harness import check, summary

from handlercheck.subject.stdio import PythonSubject

pytestmark = pytest.mark.field

HANDLER = Path(__file__).with_name("pyautogui_handler.py")
PLAN = {"computer": {"display": [1024, 640], "screen": [1280, 800]}}


@pytest.fixture
def subject(python_with):
    return lambda name: PythonSubject(f"{HANDLER}::{name}", str(python_with("pyautogui==0.9.54", "pillow")))


def test_a_careful_handler_passes(subject):
    report = check(subject("careful"), PLAN)
    assert report.verdict == "pass", summary(report)


def test_pyautogui_by_itself_alters_typed_text(subject):
    [finding] = check(subject("trusting"), PLAN, cases=["action/type"]).findings
    assert (finding.contract, finding.level) == ("action", "must")
    assert finding.cases == ["action/type/shell-characters", "action/type/other-scripts"]


def test_its_screenshot_may_write_to_the_current_folder(subject):
    """pyautogui has scrot save a file there. This needs `apt install scrot`."""
    report = check(subject("trusting"), PLAN, cases=["coordinate/screenshot", "action/screenshot-is-fresh"])
    assert [each.verdict for each in report.contracts] == ["pass", "pass"], summary(report)
