"""JUnit XML: a suite for each tool and a test for each case. It holds a failure exactly when the run fails."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from handlercheck.report.model import Finding, Gap, Report
from handlercheck.report.text import facts, finding_text, inert, inert_lines, waiver_text
from handlercheck.report.verdicts import finding_fails, gap_fails

_SUITE = "handlercheck"
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class Remark(NamedTuple):
    tag: str
    message: str
    text: str = ""


class Test(NamedTuple):
    suite: str
    group: str
    name: str
    seconds: float
    remarks: Sequence[Remark]


def render(report: Report) -> str:
    root = Element("testsuites", name=_SUITE, time=str(report.stats.seconds))
    suites: dict[str, Element] = {}
    for test in _tests(report):
        if test.suite not in suites:
            suites[test.suite] = SubElement(root, "testsuite", name=inert(test.suite))
            properties = SubElement(suites[test.suite], "properties")
            for name, value in facts(report).items():
                SubElement(properties, "property", name=name, value=value)
        suites[test.suite].append(_element(test))
    for element in (root, *suites.values()):
        element.set("tests", str(len(list(element.iter("testcase")))))
        element.attrib |= {name: str(len(list(element.iter(tag)))) for name, tag in _COUNTS.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _element(test: Test) -> Element:
    classname = inert(f"{test.suite}.{test.group}")
    element = Element("testcase", classname=classname, name=inert(test.name), time=f"{test.seconds:.4f}")
    # Readers expect one result for a test, so the gravest remark carries the text of them all.
    for tag in (*_COUNTS.values(), "system-out"):
        if first := next((remark for remark in test.remarks if remark.tag == tag), None):
            result = SubElement(element, tag, {} if tag == "system-out" else {"message": inert(first.message)})
            result.text = "\n\n".join(remark.text or inert(remark.message) for remark in test.remarks)
            break
    return element


def _tests(report: Report) -> Iterator[Test]:
    remarks: dict[tuple[str, str], list[Remark]] = defaultdict(list)
    listed = {(case.tool, case.id) for case in report.cases}
    for finding in report.findings:
        for name in finding.cases:
            remarks[finding.tool, name].append(_of_finding(report, finding, name))
        if (finding.tool, finding.case) not in listed:  # seen in a control, or in another tool's case
            name = " ".join(filter(None, (finding.check, finding.cause)))
            yield Test(finding.tool, finding.contract, name, 0, [_of_finding(report, finding, finding.case)])
    for gap in report.gaps:
        for name in gap.cases:
            remarks[gap.tool, name].append(_of_gap(report, gap))
        if not gap.cases:
            yield Test(gap.tool, gap.contract, gap.contract, 0, [_of_gap(report, gap)])
    for case in report.cases:
        unseen = [] if case.observed else [Remark("skipped", "not observed")]
        yield Test(case.tool, case.contract, case.id, case.seconds, remarks[case.tool, case.id] or unseen)
    if report.baseline:
        failures = [Remark("failure", waiver_text(waiver)) for waiver in report.baseline if waiver.fails]
        yield Test(_SUITE, "gate", "the baseline is current", 0, failures)
    errors = [Remark("error", each.partition("\n")[0], "\n".join(inert_lines(each))) for each in report.problems]
    yield Test(_SUITE, "gate", "the run is usable", 0, errors)


def _of_finding(report: Report, finding: Finding, case: str) -> Remark:
    is_known = finding.waiver or (finding.beyond_baseline and case not in (finding.case, *finding.beyond_baseline))
    tag = "skipped" if is_known else "failure" if finding_fails(report, finding) else "system-out"
    message = f"{'waived: ' if is_known else ''}{finding.contract}: {finding.title}"
    same = inert(f"{message} The same cause as in {finding.case}.")
    return Remark(tag, message, finding_text(finding) if case == finding.case else same)


def _of_gap(report: Report, gap: Gap) -> Remark:
    return Remark("failure" if gap_fails(report, gap) else "skipped", f"not checked: {gap.reason}")
