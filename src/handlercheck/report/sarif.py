"""SARIF 2.1.0, for code scanning: a rule for each check and a result for each finding."""

import hashlib
import json
import os
import re
from typing import Any
from urllib.parse import quote

from handlercheck.report.markdown import fenced
from handlercheck.report.model import Finding, Report
from handlercheck.report.text import facts, finding_text, inert, inert_lines, waiver_text

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"

_LEVELS = {"must": "error", "should": "warning"}


def render(report: Report) -> str:
    rules = {finding.check: _rule(finding) for finding in reversed(report.findings)}
    errors = [*report.problems, *(waiver_text(waiver) for waiver in report.baseline if waiver.fails)]
    gaps = (f"{gap.contract} of {gap.tool} was not checked: {gap.reason}" for gap in report.gaps)
    notifications = [
        {"level": level, "message": {"text": _literal("\n".join(inert_lines(text)))}}
        for level, texts in (("error", errors), ("note", gaps))
        for text in texts
    ]
    location = _location(report)
    run = {
        "tool": {"driver": {"name": "handlercheck", "version": report.about.suite, "rules": list(rules.values())}},
        "invocations": [
            {
                "executionSuccessful": report.verdict != "unusable",
                "exitCode": report.exit_status,
                "toolExecutionNotifications": notifications,
            }
        ],
        "results": [_result(finding) | {"locations": [location]} for finding in report.findings],
        "properties": {"verdict": report.verdict, **facts(report)},
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    return {
        "id": inert(finding.check),
        "shortDescription": {"text": _literal(inert(finding.title))},
        "fullDescription": {"text": _literal(inert(f"{finding.title} This breaks the {finding.contract} contract."))},
        "help": {"text": _literal(inert(finding.fix))},
        "defaultConfiguration": {"level": _LEVELS[finding.level]},
        "properties": {"tags": [finding.contract]},
    }


def _result(finding: Finding) -> dict[str, Any]:
    text = finding_text(finding)
    identity = hashlib.sha256(json.dumps([*finding.key, finding.preview]).encode()).hexdigest()
    return {
        "ruleId": inert(finding.check),
        # GitHub ignores suppressions, so the level says it too.
        "level": "note" if finding.waiver else _LEVELS[finding.level],
        "message": {"text": _literal(f"{inert(finding.title)}\n{text}"), "markdown": _braced(fenced([text]))},
        # Every result has the same line, whose hash is all that GitHub would otherwise tell them apart by.
        "partialFingerprints": {"primaryLocationLineHash": identity},
        "suppressions": [{"kind": "external", "justification": inert(finding.waiver)}] if finding.waiver else [],
        "properties": {"tool": finding.tool, "contract": finding.contract, "cases": finding.cases},
    }


def _location(report: Report) -> dict[str, Any]:
    """Code scanning needs a file. The suite sees effects, not lines, so it names the adapter or the script."""
    words = [
        word.partition("::")[0].strip("'\"")
        for argument in report.about.subject
        for word in (argument, *argument.split())
    ]
    file = next(
        (word for word in words if os.path.isfile(word) and "." in os.path.basename(word)), "client-tool-plan.toml"
    )
    uri = quote(os.path.relpath(file), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": 1}}}


def _literal(text: str) -> str:
    """Even plain SARIF text may hold links."""
    return _braced(re.sub(r"[\\\[\]]", r"\\\g<0>", text))


def _braced(text: str) -> str:
    """Single braces mark placeholders."""
    return text.replace("{", "{{").replace("}", "}}")
