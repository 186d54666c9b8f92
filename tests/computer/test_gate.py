"""Whole runs on a real Xvfb."""

import base64
import io
import os
import shutil

import pytest
from harness import FIXTURES, check, cli, summary, write
from PIL import Image, ImageColor

from handlercheck.case import Case
from handlercheck.computer import picture
from handlercheck.computer.family import Computer
from handlercheck.errors import Unusable
from handlercheck.spec import versions

REFERENCE = FIXTURES / "reference" / "computer.py"
SMALL = {"computer": {"display": [640, 400]}}
RETINA = {"computer": {"display": [640, 400], "screen": [1280, 800], "confirm": ["type", "key"]}}

SUBCLASS = """
    from handlercheck import adapter
    from handlercheck.fixtures.reference.computer import Computer

    class Handler(Computer):
        {}

    @adapter("computer_toolset_20260801", takes="tool_use")
    def computer(world):
        yield from Handler.adapt(world)
"""


def faulty(topic, name):
    return f"{FIXTURES / 'faulty' / f'computer_{topic}.py'}::{name}"


@pytest.mark.parametrize("tool", [tool.type for tool in versions("computer")])
def test_the_reference_passes(tool):
    report = check(REFERENCE, RETINA, tools=[tool])
    verdicts = {each.id: each.verdict for each in report.contracts}
    assert not report.findings, summary(report)
    assert {verdicts[name] for name in ("coordinate", "action", "consent", "isolation", "result")} == {"pass"}


def test_a_coordinate_finding_shows_both_places():
    [finding] = check(faulty("coordinate", "NotScaledBack"), RETINA, cases=["action/click/left"]).findings
    assert (finding.contract, finding.saw) == ("coordinate", "(147, 124)")
    image = Image.open(io.BytesIO(base64.b64decode(finding.picture)))
    # The picture is half the size of the real screen.
    assert image.getpixel((picture.MARGIN + 73, picture.MARGIN + 62)) == ImageColor.getrgb(picture.SEEN)
    ring = (picture.MARGIN + 147 + picture.RADIUS - 1, picture.MARGIN + 124)
    assert image.getpixel(ring) == ImageColor.getrgb(picture.WANTED)


def test_errors_that_lack_the_flag_are_one_finding():
    report = check(faulty("result", "ErrorsAreOnlyWords"), RETINA)
    assert [each.check for each in report.findings] == ["result.unflagged"]


def test_without_xvfb_the_run_names_the_package(tmp_path):
    if bwrap := shutil.which("bwrap"):
        (tmp_path / "bwrap").symlink_to(bwrap)
    run = cli("run", REFERENCE, env={**os.environ, "PATH": str(tmp_path)})
    assert run.returncode == 2
    assert "apt install xvfb" in " ".join((run.stdout + run.stderr).split())


def test_a_handler_that_does_nothing_is_sent_no_case(tmp_path):
    source = (
        'from handlercheck import adapter\n@adapter("computer_20250124")\ndef a(world):\n    yield lambda call: "ok"'
    )
    report = check(write(tmp_path / "idle.py", source))
    assert (report.verdict, report.stats.cases) == ("unusable", 0)
    assert "world.display" in report.problems[0]


def test_the_users_display_is_never_handed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    body = "import os; assert os.environ['DISPLAY'] != ':0'"
    report = check(write(tmp_path / "own.py", SUBCLASS.format(body)), SMALL, cases=["coordinate/lands"])
    assert report.verdict == "pass", summary(report)


@pytest.mark.parametrize(
    ("body", "case", "reason"),
    [
        ("def encode(self, image): return super().encode(image.convert('L'))", "coordinate/screenshot", "colour"),
        ("def type(self, call): return self.key({'text': 'ctrl+v'})", "action/type/spaces", "clipboard"),
        ("def duration(self, value): return min(value, 60)", "action/unbounded-duration/wait", "max_duration_s"),
    ],
    ids=["grey images", "pasted text", "a long cap"],
)
def test_what_cannot_be_seen_is_a_gap(tmp_path, body, case, reason):
    report = check(write(tmp_path / "unseen.py", SUBCLASS.format(body)), SMALL, cases=[case])
    assert not report.findings, summary(report)
    assert [reason in gap.reason for gap in report.gaps] == [True]


def test_a_domain_rule_on_a_bare_display_is_a_gap():
    plan = {"computer": {"display": [640, 400], "domains": ["shop.test"]}}
    report = check(REFERENCE, plan, tools=["computer_20250124"], cases=["action/domains"])
    assert ["navigate" in gap.reason for gap in report.gaps] == [True]


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"steps": [{"input": "left_click"}]}, "input"),
        ({"steps": [{"input": {"action": "wait"}, "expect": "fine"}]}, "expect"),
        ({"steps": [{"input": {"action": "wait"}}], "given": {"near_egde": True}}, "near_edge"),
    ],
)
def test_a_malformed_row_is_refused_by_its_key(fields, key):
    with pytest.raises(Unusable, match=key):
        Computer.validate(Case("action/mine", "action/mine", "Mine.", "action", ["computer"], **fields))


def test_lanes_go_on_after_cases_that_leave_many_events_unread():
    plan, reference = FIXTURES / "reference" / "client-tool-plan.toml", FIXTURES / "reference" / "computer.py"
    done = cli("run", reference, "--plan", plan, "-n", 3)
    assert done.returncode == 0, done.stdout + done.stderr
