"""A case checks only what the plan promises. Without the promise it is a gap that names the line to add."""

from collections.abc import Callable, Sequence

from handlercheck.custody.ledger import Ledger
from handlercheck.family import Family
from handlercheck.plan.model import Retention
from handlercheck.trial import Trial


def promises(name: str) -> Callable[[Family], bool]:
    """For `applies`: whether the plan lists this record field or redaction."""
    return lambda family: name in (*family.plan.evidence.fields, *family.plan.evidence.redact)


def promised_records(trial: Trial) -> Ledger:
    if not trial.plan.evidence.fields:
        trial.gap('no records are promised; add `fields = ["time", "operation", "outcome"]` under [evidence]')
    return Ledger(trial)


def promised_redaction(trial: Trial, kind: str) -> Ledger:
    if kind not in trial.plan.evidence.redact:
        trial.gap('redaction is not promised; add `redact = ["secrets", "host_paths"]` under [evidence]')
    return Ledger(trial)


def promised_days(trial: Trial, key: str) -> float:
    days: float | None = getattr(trial.plan.retention, key)
    if days is None:
        trial.gap(f"no limit is promised; add `{key} = 30` under [retention]")
    return days


def promised_places(trial: Trial) -> Sequence[str]:
    retention = trial.plan.retention
    if retention == Retention(anthropic=retention.anthropic):
        trial.gap('no places are promised; add `places = ["root", "evidence"]` under [retention]')
    return ("root", "evidence") if retention.places is None else retention.places
