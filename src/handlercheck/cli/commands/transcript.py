"""`handlercheck transcript`"""

import json
from pathlib import Path

import click

MAX_SHOWN = 50


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--strict", is_flag=True, help="Also fail on what is only recommended or not confirmed.")
@click.option("--json", "as_json", is_flag=True, help="Print every problem as JSON.")
def command(file: Path, strict: bool, as_json: bool) -> None:
    """Say why the API would reject a saved conversation.

    FILE holds a request, a list of messages, or JSON Lines of either.
    """
    from dataclasses import asdict

    from handlercheck.api.problems import Problem
    from handlercheck.api.transcripts import read_transcript

    requests = read_transcript(file)
    # Each request of a log repeats the history, and with it every earlier mistake.
    first: dict[Problem, dict[str, int | None]] = {}
    for number, saved in enumerate(requests, 1):
        for problem in saved.problems():
            first.setdefault(problem, {"request": number, "line": saved.line_of(problem)})
    if as_json:
        rows = [{**place, **asdict(problem), "where": problem.location} for problem, place in first.items()]
        click.echo(json.dumps(rows, indent=2))
    else:
        for problem, place in list(first.items())[:MAX_SHOWN]:
            within = f"request {place['request']}, " if len(requests) > 1 else ""
            within += f"line {place['line']}, " if place["line"] else ""
            label = "FAIL" if problem.level == "must" else "WARN"
            click.echo(f"{label}  {within}{problem.location or 'the whole request'}  {problem.rule}")
            click.echo(f"  {problem.message}")
            click.echo(f"  saw     {problem.detail}\n  fix     {problem.fix}\n  source  {problem.source}\n")
        messages = sum(len(saved.request["messages"]) for saved in requests)
        hidden = f" (the first {MAX_SHOWN} are shown; --json has all)" if len(first) > MAX_SHOWN else ""
        click.echo(f"{_count(len(first), 'problem')} in {_count(messages, 'message')}{hidden}")
    if any(strict or problem.level == "must" for problem in first):
        raise SystemExit(1)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
