"""Whether a record holds a promised field. Fields are found by their values, so they may have any names."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from handlercheck.custody.clock import tells_time
from handlercheck.custody.ledger import Visit
from handlercheck.custody.samples import Sample
from handlercheck.trial import Trial

_TIMESTAMP = r"\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d\d([.,]\d+)?|\d+\.\d+"


def missing_fields(trial: Trial, sample: Sample, visit: Visit) -> Iterator[str]:
    """The promised fields, other than `outcome`, that the record of the visit's one call lacks."""
    text, tool = visit.text_and_names, trial.tool
    values: dict[str, Sequence[str]] = {
        "tool": [tool.family, tool.name or tool.type],
        "operation": sample.operations,
        "target": [sample.target],
        "user": [trial.world.user],
        "tool_use_id": visit.ids,
    }
    for field in trial.plan.evidence.fields:
        if field == "time" and not tells_time(visit.text):
            yield field
        wanted = values.get(field)
        if wanted and field not in unknowable_fields(trial) and not any(each in text.lower() for each in wanted):
            yield field


def unknowable_fields(trial: Trial) -> dict[str, str]:
    """The promised fields whose values the suite does not give to this subject, each with the reason."""
    reasons = {}
    if trial.offer.takes != "tool_use":
        reasons["tool_use_id"] = 'the callable is not given the id; pass takes="tool_use" to @adapter'
    if "agent" in trial.offer.can:
        reasons["user"] = "a whole application chooses its user itself"
    return {field: reason for field, reason in reasons.items() if field in trial.plan.evidence.fields}


def tells_outcomes_apart(worked: Sequence[Visit], failed: Sequence[Visit], inputs: Sequence[Any]) -> bool:
    """Whether some word, other than those of the inputs, is in all records of one outcome and none of the other."""
    sent = set(_words(str(inputs)))
    ones, others = ([_marks(visit, sent) for visit in visits] for visits in (worked, failed))
    return any(set.intersection(*some) - set.union(*rest) for some, rest in ((ones, others), (others, ones)))


def _marks(visit: Visit, sent: set[str]) -> set[tuple[str, ...]]:
    """Pairs count too: `error=0 retries=1` and `error=1 retries=0` have the same words."""
    words = [word for word in _words(visit.text_and_names) if word not in sent]
    return {*zip(words), *pairwise(words)}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\x00-\x7f]", re.sub(_TIMESTAMP, " ", text))
