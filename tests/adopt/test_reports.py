import json
import os
import re
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from adopt.helpers import invoke, program, report_of
from adopt.hostile import FORMS, MARKUP, SECRET, hostile_reports
from markdown_it import MarkdownIt

from handlercheck import __version__
from handlercheck.checks import excerpt
from handlercheck.report.scrub import Scrubber


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return hostile_reports(tmp_path_factory.mktemp("reports"))


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("form", FORMS)
def test_each_form_records_the_conditions(texts, form):
    confinement = json.loads(texts["json"])["about"]["confinement"]
    for fact in (__version__, "release-7", "Python 3.", "max_output_chars", "seed", confinement):
        assert fact in texts[form]


@pytest.mark.parametrize("form", [*FORMS, "terminal"])
def test_no_form_holds_a_secret_or_a_control_character(texts, form):
    assert "APP_TOKEN" in texts[form] and "planted" in texts[form]
    assert SECRET not in texts[form] and "sk-ant-" not in texts[form]
    assert not re.search("[\0-\x08\x0b-\x1f]", texts[form])


def test_the_terminal_gives_a_runner_no_command(texts):
    assert "::error::" in texts["terminal"]
    assert not re.search(r"(?m)^\s*::|##\[|##vso\[|[\u202e\u2028\x85\x9b]", texts["terminal"])


def test_markdown_keeps_markup_as_text(texts):
    page = Tags(MarkdownIt().enable("table").render(texts["markdown"]))
    plain = {
        "h2",
        "p",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "strong",
        "em",
        "pre",
        "code",
        "details",
        "summary",
    }
    assert {tag for tag, _ in page.tags} <= plain
    assert MARKUP in page.text


def test_sarif_keeps_links_and_placeholders_as_text(texts):
    [run] = json.loads(texts["sarif"])["runs"]
    text = "".join(result["message"]["text"] for result in run["results"])
    assert r"\[link\](" in text and "{{0}}" in text and "[link](" not in text
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "hostile.py"}


def test_junit_has_a_failure_for_each_failed_case(texts):
    root, report = ElementTree.fromstring(texts["junit"]), json.loads(texts["json"])
    failed = {case.get("name") for case in root.iter("testcase") if case.find("failure") is not None}
    assert failed >= {case["id"] for case in report["cases"] if case["status"] == "fail"} != set()
    assert int(root.get("failures")) == len(failed)
    assert MARKUP in "".join(root.itertext())


def test_the_page_in_chromium(texts, tmp_path):
    """The frame's script reports what the browser made of the page."""
    (tmp_path / "report.html").write_text(texts["html"])
    (tmp_path / "frame.html").write_text(
        """<iframe src="report.html" width="400" onload="
        const page = this.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
        document.body.textContent = JSON.stringify({
          title: page.title, text: page.body.innerText, planted: all('script, #planted, iframe').length,
          pictures: all('img').map((each) => each.naturalWidth), marked: all('ins, del').length,
          cells: all('#matrix td .badge').map((each) => each.textContent),
          lost: all('a').filter((each) => !page.getElementById(each.hash.slice(1))).length,
          loaded: this.contentWindow.performance.getEntriesByType('resource').length,
          overflows: page.documentElement.scrollWidth > page.documentElement.clientWidth,
        })"></iframe>"""
    )
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync allow-file-access-from-files dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    command = [program("chromium"), *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}/profile"]
    dom = subprocess.run([*command, (tmp_path / "frame.html").as_uri()], capture_output=True, text=True, timeout=180)
    seen = json.loads(Tags(dom.stdout).text)
    assert seen["title"] == "handlercheck: fail"
    assert MARKUP in seen["text"] and seen["planted"] == 0
    assert seen["pictures"] == [40] and seen["marked"]
    assert seen["cells"] == [each["verdict"] for each in json.loads(texts["json"])["contracts"]]
    assert (seen["lost"], seen["loaded"], seen["overflows"]) == (0, 0, False)


def test_a_secret_is_masked_in_part_too():
    scrub = Scrubber({"URL": "postgres://app:hunter2hunter2@db/test", "KEY": "abcdefghijklmnopqrst"})
    assert scrub("password hunter2hunter2 refused") == "password <URL> refused"
    cut = scrub(excerpt("." * 140 + "abcdefghijklmnopqrst" + "." * 99 + "abcdefghijklmnopqrst" + "." * 40))
    assert "abcd" not in cut and "qrst" not in cut


@pytest.mark.usefixtures("project")
class TestFiles:
    @pytest.mark.parametrize(
        "line", ["run absent.py", "run sound.py --plan naive.py", "run", "run sound.py -n 0", "fuzz --tme 5"]
    )
    def test_an_unusable_run_replaces_every_earlier_report(self, line):
        for form in FORMS:
            Path(form).write_text("an earlier pass")
        invoke(line, *(f"--{form}={form}" for form in FORMS), status=2)
        assert json.loads(Path("json").read_text())["verdict"] == "unusable"
        assert ElementTree.parse("junit").getroot().get("errors") == "1"
        assert not json.loads(Path("sarif").read_text())["runs"][0]["invocations"][0]["executionSuccessful"]
        assert "UNUSABLE" in Path("markdown").read_text() and "unusable" in Path("html").read_text()

    def test_a_killed_run_leaves_no_pass(self):
        Path("report.json").write_text('{"verdict": "pass"}')
        command = [sys.executable, "-m", "handlercheck", "run", "--exec", "sleep 60", "--json", "report.json"]
        with subprocess.Popen(command) as run:
            while json.loads(Path("report.json").read_text())["verdict"] == "pass" and run.poll() is None:
                time.sleep(0.02)
            run.kill()
        assert run.returncode == -signal.SIGKILL
        assert json.loads(Path("report.json").read_text())["verdict"] == "unusable"

    @pytest.mark.parametrize(
        ("options", "message"),
        [
            ("--json sound.py/report.json", "cannot write sound.py/report.json"),
            ("--html .", "cannot write ."),
            ("--json naive.py", "takes the name of the report"),
            ("--baseline b.json --json b.json", "would replace an input"),
            ("--json same --junit ./same", "would replace the --json report"),
        ],
    )
    def test_a_bad_path_is_refused_before_the_run(self, options, message):
        output = invoke(f"run naive.py {options}", status=2)
        assert message in output and "cases" not in output
        assert sorted(os.listdir()) == ["naive.py", "sound.py"]

    @pytest.mark.parametrize(("options", "failures"), [("", 0), ("--strict", 2)])
    def test_junit_fails_exactly_when_the_run_does(self, options, failures):
        line = f"run naive.py --case edit/unique/overlapping --junit junit.xml {options}"
        assert report_of(line, status=bool(failures))["contracts"][0]["verdict"] == "warn"
        assert ElementTree.parse("junit.xml").getroot().get("failures") == str(failures)
