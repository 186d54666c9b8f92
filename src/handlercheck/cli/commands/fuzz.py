"""`handlercheck fuzz`."""

import secrets
import shlex
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from handlercheck.cli.reports import ReportOptions, report_options
from handlercheck.cli.subject import SubjectOptions, announce, subject_options
from handlercheck.cli.workers import on_workers, parse_workers, workers_option
from handlercheck.errors import Unusable

if TYPE_CHECKING:
    from handlercheck.fuzz.campaign import Orders
    from handlercheck.report.model import Report

MAX_SECONDS = 7 * 24 * 3600

corpus_option = click.option(
    "--corpus",
    type=Path,
    default=Path(".handlercheck/corpus"),
    metavar="DIR",
    help="Keeps inputs and failures between campaigns. [default: .handlercheck/corpus]",
)


@click.command("fuzz")
@subject_options
@click.option("--time", "seconds", type=float, default=60, metavar="SECONDS", help="The budget. [default: 60]")
@click.option("--seed", type=int, metavar="N", help="Repeat a campaign's choices. [default: a new one]")
@corpus_option
@click.option("--tool", "tools", multiple=True, metavar="NAME", help="Only this tool or family. Repeatable.")
@click.option("-n", "processes", type=click.IntRange(1, 64), default=1, metavar="N", help="Use N cores. [default: 1]")
@workers_option
@report_options
def command(
    subject: SubjectOptions,
    seconds: float,
    seed: int | None,
    corpus: Path,
    tools: tuple[str, ...],
    processes: int,
    tx: tuple[str, ...],
    reports: ReportOptions,
) -> None:
    """Search for faults with generated calls, and save each as a small case."""

    def make() -> "Report":
        from handlercheck.fuzz.campaign import Orders

        if not 0 < seconds <= MAX_SECONDS:
            raise Unusable(f"--time {seconds:g}: give more than 0 seconds, and at most {MAX_SECONDS:,}")
        orders = Orders(seconds, secrets.randbelow(10**9) if seed is None else seed, corpus, tools)
        return _on_workers(subject, orders, processes, tx) if tx else _here(subject, orders, processes)

    reports.conclude(make, subject.files)


def _here(subject: SubjectOptions, orders: "Orders", processes: int) -> "Report":
    from handlercheck.fuzz.crew import fuzz
    from handlercheck.report.terminal import StatusLine

    setup = subject.setup()
    announce(setup)
    line = StatusLine()
    line.show("starting the subject")
    try:
        return fuzz(setup, orders, processes, line.show)
    finally:
        line.clear()


def _on_workers(subject: SubjectOptions, orders: "Orders", processes: int, tx: tuple[str, ...]) -> "Report":
    """Each worker gets a seed of its own and a copy of the corpus, and sends back what it added."""
    from handlercheck.fuzz.corpus import Corpus
    from handlercheck.report.merge import merge_reports
    from handlercheck.report.model import Report

    specs, corpus = parse_workers(tx), Corpus(orders.corpus)
    corpus.prepare()
    common = {"subject": subject.to_json(), "seconds": orders.seconds, "tools": list(orders.tools)}
    common |= {"processes": processes, "home": str(orders.corpus), "files": corpus.export()}
    answers = on_workers(specs, fuzz_share, [common | {"seed": orders.seed + index} for index in range(len(specs))])
    for answer in answers:
        corpus.absorb(answer["files"])
    return merge_reports([Report.model_validate_json(answer["report"]) for answer in answers])


def fuzz_share(
    subject: dict[str, Any],
    seconds: float,
    seed: int,
    tools: list[str],
    processes: int,
    home: str,
    files: dict[str, str],
) -> dict[str, Any]:
    """What each worker does. `home` is where the files will lie in the end."""
    from handlercheck.fuzz.campaign import Orders
    from handlercheck.fuzz.corpus import Corpus

    with tempfile.TemporaryDirectory() as folder:
        corpus = Corpus(Path(folder))
        corpus.absorb(files)
        report = _here(SubjectOptions.from_json(subject), Orders(seconds, seed, corpus.folder, tools), processes)
        added = {name: text for name, text in corpus.export().items() if name not in files}
    moved = [each.but(replay=each.replay.replace(folder, shlex.quote(home))) for each in report.findings]
    return {"report": report.but(findings=moved).model_dump_json(by_alias=True), "files": added}
