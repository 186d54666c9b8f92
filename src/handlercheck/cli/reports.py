"""How every command that gives a verdict ends: baseline, terminal, files and exit status."""

import contextlib
import importlib
import os
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, cast

import click

from handlercheck.atomic import is_stream, write_atomically
from handlercheck.cli.groups import option_group
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.report.model import Report

UNFINISHED = "the run did not finish"

_SOURCE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".toml", ".yaml", ".yml")
# Each is an option, and a module of `report` with a function `render`.
_FORMS = {
    "json": "the JSON report",
    "junit": "JUnit XML",
    "sarif": "SARIF, for code scanning",
    "markdown": "a summary for the CI job's page",
    "html": "one self-contained page",
}
strict_option = click.option(
    "--strict", is_flag=True, help="Also fail on warnings, and on gaps that the plan does not name."
)
baseline_option = click.option(
    "--baseline", type=Path, metavar="FILE", help="Waive the known findings in this TOML or JSON file."
)
_OPTIONS = (
    strict_option,
    baseline_option,
    click.option("--update-baseline", is_flag=True, help="Write this run's findings to the baseline."),
    click.option("--reason", metavar="TEXT", help="Why the entries that --update-baseline adds are waived."),
    *(click.option(f"--{form}", type=Path, metavar="FILE", help=f"Write {what}.") for form, what in _FORMS.items()),
    click.option("--subject-version", metavar="TEXT", help="For the reports. [default: the git commit]"),
)


@dataclass(frozen=True)
class ReportOptions:
    strict: bool = False
    baseline: Path | None = None
    update_baseline: bool = False
    reason: str | None = None
    json: Path | None = None
    junit: Path | None = None
    sarif: Path | None = None
    markdown: Path | None = None
    html: Path | None = None
    subject_version: str | None = None

    def conclude(self, make: Callable[[], "Report"], inputs: Iterable[Path | None] = ()) -> NoReturn:
        """`make` does all the work. No report may replace one of its `inputs`."""
        from handlercheck.report.model import Report
        from handlercheck.report.terminal import print_report

        self._refuse_clashes([self.baseline, *inputs])
        # Whatever happens from here on, no earlier pass is left in place; and a bad path shows before the run.
        self._write(Report.unusable(UNFINISHED), streams=False)
        try:
            report = self._judged(make)
        except Unusable as problem:
            report = Report.unusable(_kept(str(problem)))
        try:
            self._write(report)
        finally:
            print_report(report)
        raise SystemExit(report.exit_status)

    def void(self, problem: str) -> None:
        """Replace earlier reports, for a command line that could not be read."""
        from handlercheck.report.model import Report

        with contextlib.suppress(Unusable):
            self._refuse_clashes([self.baseline])
            self._write(Report.unusable(_kept(problem)), streams=False)

    @property
    def _files(self) -> dict[str, Path]:
        return {form: path for form in _FORMS if (path := getattr(self, form))}

    def _refuse_clashes(self, inputs: Iterable[Path | None]) -> None:
        taken = {os.path.realpath(path): "an input of this command" for path in inputs if path}
        for form, path in self._files.items():
            if path.suffix.lower() in _SOURCE_SUFFIXES:  # as when the option is taken for a flag
                raise Unusable(f"--{form} takes the name of the report to write, which cannot be {path}")
            if (real := os.path.realpath(path)) in taken and not is_stream(path):
                raise Unusable(f"--{form} {path} would replace {taken[real]}; name another file")
            taken[real] = f"the --{form} report"

    def _judged(self, make: Callable[[], "Report"]) -> "Report":
        from handlercheck.report.verdicts import decide

        if self.update_baseline and not self.baseline:
            raise Unusable("--update-baseline needs --baseline FILE, such as --baseline handlercheck-baseline.toml")
        if self.reason is not None and not (self.update_baseline and self.reason.strip() and self.reason.isprintable()):
            raise Unusable("--reason goes with --update-baseline, and takes one line of text")
        if not self.baseline:
            return decide(self._described(make()))
        from handlercheck.report.baseline import Baseline
        from handlercheck.report.waiving import updated, waive

        baseline = Baseline(self.baseline, to_update=self.update_baseline)
        report, waivers = self._described(make()), baseline.waivers
        if self.update_baseline and report.verdict != "unusable":
            waivers = updated(report, waivers, self.reason)
            click.echo(baseline.save(waivers), err=True)
        return waive(report, waivers)

    def _described(self, report: "Report") -> "Report":
        about = report.about
        version = self.subject_version or about.subject_version or (_commit() if self._files else None)
        return report.but(
            about=about.but(strict=about.strict or self.strict, subject_version=version and _kept(version))
        )

    def _write(self, report: "Report", streams: bool = True) -> None:
        refusals = []
        for form, path in self._files.items():
            try:
                if streams or not is_stream(path):
                    write_atomically(path, importlib.import_module(f"handlercheck.report.{form}").render(report))
            except Unusable as problem:
                refusals.append(str(problem))
        if refusals:
            raise Unusable("\n".join(refusals))


report_options = option_group("reports", ReportOptions, _OPTIONS)


def void_reports(command: click.Command, arguments: list[str], problem: str) -> None:
    """Find the reports that a faulty command line names, and void them."""
    named = command.make_context(command.name, arguments, resilient_parsing=True, ignore_unknown_options=True).params
    if named.keys() >= _FORMS.keys():
        files = {name: path for name in (*_FORMS, "baseline") if isinstance(path := named[name], Path)}
        ReportOptions(**cast(Any, files)).void(problem)


def _kept(text: str) -> str:
    """A file's name may hold bytes that no report can encode."""
    return text.encode(errors="backslashreplace").decode()


def _commit() -> str | None:
    try:
        answer = subprocess.run(["git", "describe", "--always", "--tags", "--dirty"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return answer.stdout.decode(errors="replace").strip()
