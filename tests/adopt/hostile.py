"""Every form of the report on a handler whose replies and stderr try to be more than text."""

import base64
import io
import json
from pathlib import Path

import pytest
from adopt.helpers import NAIVE, invoke, report_of
from PIL import Image

FORMS = ("json", "junit", "sarif", "markdown", "html")
SECRET = "correct-horse-battery"
MARKUP = "</dd></pre><b id=planted>x</b><script>document.title=1</script> ``` ]]> [link](x) {0} &amp;"
TEXT = (
    f"{MARKUP}\n```\n# planted\n::error::x\n  ::add-mask::y\r##[error]z ##vso[task]\x1b[2J\x9b\0\x07\u202e\u2028\uffff"
)
ADAPTER = f"""
import os


@adapter("memory_20250818", errors=ValueError)
def memory(world):
    def call(input):
        if input.get("old_str") == "x":
            raise OSError({TEXT!r} + os.environ["APP_TOKEN"] + os.environ["ANTHROPIC_API_KEY"] + "\\ud83d")
        return handle(world.root, input)

    yield call
"""


def hostile_reports(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("APP_TOKEN", SECRET)
        Path("hostile.py").write_text(NAIVE + ADAPTER)
        Path("client-tool-plan.toml").write_text('subject.env = ["APP_TOKEN"]\nmemory.max_output_chars = 9000')
        report = report_of("run hostile.py --case edit --case retention --subject-version release-7", status=1)
        Image.new("RGB", (40, 30), "teal").save(picture := io.BytesIO(), "PNG")
        report["findings"][0]["picture"] = base64.b64encode(picture.getvalue()).decode()
        # Wherever else a handler's words could come to stand.
        report["findings"][-1] |= dict.fromkeys(("title", "cause", "saw", "expected", "waiver"), "::" + TEXT)
        report["gaps"][0]["reason"] = report["about"]["runtime"] = f"Python 3. {TEXT}"
        Path("report.json").write_text(json.dumps(report))
        terminal = invoke("merge report.json", *(f"--{form}={form}" for form in FORMS), status=1)
        return {form: Path(form).read_text() for form in FORMS} | {"terminal": terminal}
