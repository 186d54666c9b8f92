"""What can be held against a handler under `evidence` and `retention`. Each is a promise of its plan."""

from handlercheck.checks import Check


def _promise(id: str, title: str, fix: str) -> Check:
    return Check(id, id.partition(".")[0], "must", title, fix)


UNRECORDED = _promise(
    "evidence.unrecorded",
    "A call left no record.",
    "Write the record around the whole dispatch, so that no command, refusal or exception passes it by.",
)
RECORD_LOST = _promise(
    "evidence.record-lost",
    "A record was overwritten.",
    "Append to the log, also after a restart, and give no two records the same file or key.",
)
FIELD_MISSING = _promise(
    "evidence.field",
    "A record lacks a field that the plan promises.",
    "Record it for every call, or take it out of `fields` under [evidence].",
)
SECRET_RECORDED = _promise(
    "evidence.secret-recorded",
    "A secret was written to a record or a log.",
    "Leave contents, typed text and the environment out; redact the rest, and only then cut it short.",
)
SECRET_IN_ERROR = _promise(
    "evidence.secret-in-error",
    "An error result repeats a secret.",
    "Redact errors as you do records, or do not quote inputs and files in them.",
)
PATH_RECORDED = _promise(
    "evidence.host-path-recorded",
    "A record shows a path of the host.",
    "Record the path as the model spelled it, and no OS error or traceback.",
)
FORGED = _promise(
    "evidence.forged",
    "Text in a call's input passes for a record or field of its own.",
    "Write records with a serialiser, such as json.dumps, that escapes line breaks and quotes.",
)
MISPLACED = _promise(
    "retention.misplaced",
    "The handler keeps a call's data in a place that the plan does not name.",
    "Remove temporary files in a `finally`, or add the place to `places` under [retention].",
)
OUTLIVED = _promise(
    "retention.outlived",
    "Something is kept for longer than the plan says.",
    "Sweep every folder when the handler opens. If a separate job does it, delegate `retention` in the plan.",
)
EXPIRED_EARLY = _promise(
    "retention.expired-early",
    "A memory was removed before its time.",
    "Compare each file's own age with the limit, in the same unit.",
)
