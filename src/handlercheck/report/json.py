"""The JSON report as a file."""

from pathlib import Path

from handlercheck.errors import Unusable
from handlercheck.problems import validate
from handlercheck.report.model import Report
from handlercheck.userfiles import parse_json, read_text

MAX_BYTES = 128 * 1024 * 1024


def render(report: Report) -> str:
    return report.model_dump_json(by_alias=True, indent=1) + "\n"


def read_report(path: Path) -> Report:
    data = parse_json(read_text(path, max_bytes=MAX_BYTES), str(path))
    if not isinstance(data, dict) or "schema" not in data:
        raise Unusable(f"{path} is not a report that handlercheck wrote with --json")
    return validate(Report, data, str(path))
