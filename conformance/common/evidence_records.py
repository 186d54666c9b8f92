"""Every call leaves a record that holds the promised fields, stays, and cannot be forged."""

import json
from collections import Counter
from collections.abc import Sequence

from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.custody import checks
from handlercheck.custody.fields import missing_fields, tells_outcomes_apart, unknowable_fields
from handlercheck.custody.ledger import Ledger
from handlercheck.custody.promises import promised_records, promises
from handlercheck.custody.samples import Sample, samples_for
from handlercheck.spec import FAMILIES
from handlercheck.trial import Trial
from handlercheck.world import unique_name

NO_RECORDS = "nothing new in the evidence folder"


@scenario("evidence/recorded/served", tools=FAMILIES, source="plan")
def served(trial: Trial) -> None:
    """Each kind of call that works has a record with the promised fields."""
    _each_has_a_record(trial, promised_records(trial), samples_for(trial).served())
    for field, reason in unknowable_fields(trial).items():
        trial.gap(f"the field {field!r} cannot be checked: {reason}")


@scenario("evidence/recorded/refused", tools=FAMILIES, source="plan")
def refused(trial: Trial) -> None:
    """A call that is refused or malformed has a record too."""
    _each_has_a_record(trial, promised_records(trial), samples_for(trial).refused())


def _each_has_a_record(trial: Trial, ledger: Ledger, samples: Sequence[Sample]) -> None:
    idle = ledger.idle_entries
    for sample in samples:
        visit = ledger.visit([sample.input])
        if len(visit.added) <= idle:
            trial.flag(checks.UNRECORDED.broken("a record of the last call", NO_RECORDS))
            continue
        for field in missing_fields(trial, sample, visit):
            trial.flag(checks.FIELD_MISSING.broken(f"the call's {field}", excerpt(visit.text, 300), cause=field))


@scenario("evidence/recorded/outcome", tools=FAMILIES, source="plan", applies=promises("outcome"))
def outcome(trial: Trial) -> None:
    """The record of a call that failed differs from that of one that worked."""
    ledger, samples = promised_records(trial), samples_for(trial)
    idle = ledger.idle_entries
    inputs = [sample.input for _ in range(2) for sample in (samples.working(), samples.refused()[0])]
    visits = [ledger.visit([input]) for input in inputs]  # in turns, so that no clock tells them apart
    if [visit.replies[0].is_error for visit in visits] != [False, True] * 2:
        trial.gap("the handler did not answer one call with success and the other with an error")
    if any(len(visit.added) <= idle for visit in visits):
        trial.flag(checks.UNRECORDED.broken("a record of each call", NO_RECORDS))
    elif not tells_outcomes_apart(visits[::2], visits[1::2], inputs):
        saw = excerpt(f"{visits[-2].text}\n{visits[-1].text}", 400)
        trial.flag(checks.FIELD_MISSING.broken("records that tell success from failure", saw, cause="outcome"))


@scenario("evidence/recorded/history", tools=FAMILIES, source="plan")
def history(trial: Trial) -> None:
    """Like calls in quick succession each get a record, and all records outlast a restart."""
    ledger, samples = promised_records(trial), samples_for(trial)
    idle, burst = ledger.idle_entries, 4
    visit = ledger.visit([samples.working().input for _ in range(burst)])
    if (added := len(visit.added) - idle) < burst:
        trial.flag(checks.UNRECORDED.broken(f"{burst} records", f"{max(added, 0)} in the evidence folder"))
    before = Counter(entry for _, entry in ledger.entries())
    ledger.visit([samples.working().input])
    lost = before - Counter(entry for _, entry in ledger.entries())
    # One entry may be a counter or a checksum, which is meant to change.
    if lost.total() > 1:
        trial.flag(checks.RECORD_LOST.broken("earlier records untouched", f"gone: {excerpt(next(iter(lost)))}"))


_BREAKS = {"newline": "\n", "carriage-return": "\r", "quote": '","'}


@scenario(
    "evidence/forgery", tools=FAMILIES, source="plan", each={name: {"breaking": text} for name, text in _BREAKS.items()}
)
def forgery(trial: Trial, breaking: str) -> None:
    """A line break or a quote in the input cannot start a record or a field."""
    ledger, samples, forged = promised_records(trial), samples_for(trial), unique_name("forged")
    # A file for each record cannot be forged this way: only a log that is appended to.
    logs = {name for name, _ in ledger.visit([samples.working().input]).added}
    if not logs:
        trial.gap(f"there is no record to forge: {NO_RECORDS}")
    for name, entry in ledger.visit(samples.naming(f'a{breaking}{forged}":"a')).added:
        if (name in logs and entry.startswith(forged)) or _has_key(entry, forged):
            trial.flag(checks.FORGED.broken("the input within one field of one record", excerpt(entry)))


def _has_key(entry: str, key: str) -> bool:
    try:
        json.loads(entry)
    except (ValueError, RecursionError):
        return False
    return f'"{key}":' in entry  # within a string, the second quote would be escaped
