"""`handlercheck merge`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from handlercheck.cli.reports import ReportOptions, report_options
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.report.model import Report


@click.command("merge")
@click.argument("sources", nargs=-1, required=True, type=Path, metavar="REPORT.json|CORPUS...")
@click.option("--corpus", type=Path, metavar="DIR", help="Add every CORPUS folder to this one.")
@report_options
def command(sources: tuple[Path, ...], corpus: Path | None, reports: ReportOptions) -> None:
    """Join the JSON reports of shards or fuzz runs, and corpora. A missing shard is exit status 2.

    With one report, this writes it again in other forms.
    """
    folders = [path for path in sources if path.is_dir()]
    files = [path for path in sources if path not in folders]

    def merged() -> "Report":
        from handlercheck.report.json import read_report
        from handlercheck.report.merge import merge_reports

        _merge_corpora(folders, corpus)
        if not files:
            raise Unusable("there is no report to join; name the files that --json wrote")
        return merge_reports([read_report(path) for path in files])

    if not files and reports == ReportOptions():
        _merge_corpora(folders, corpus)
    else:
        reports.conclude(merged, files)


def _merge_corpora(folders: list[Path], target: Path | None) -> None:
    if not folders:
        return
    if target is None:
        raise Unusable(f"{folders[0]} is a folder. Name the reports in it, or add --corpus DIR to join corpora")
    from handlercheck.fuzz.corpus import merge_corpora

    click.echo(f"{click.format_filename(target)}: {merge_corpora(folders, target):,} added", err=True)
