"""Nothing that a handler stores lies outside, or outlives, what the plan declares."""

import math
from collections.abc import Callable

from handlercheck.case import scenario
from handlercheck.custody import checks
from handlercheck.custody.clock import age, turned_back
from handlercheck.custody.formats import is_plain
from handlercheck.custody.ledger import Ledger
from handlercheck.custody.promises import promised_days, promised_places
from handlercheck.custody.samples import FileSamples, samples_for
from handlercheck.custody.stored import Stored
from handlercheck.spec import FAMILIES
from handlercheck.trial import Trial
from handlercheck.world import unique_name

SCREENSHOT = {"action": "screenshot"}


@scenario("retention/places", tools=FAMILIES, source="plan")
def places(trial: Trial) -> None:
    """Once the handler has closed, what the calls carried or captured lies only where the plan says."""
    allowed, ledger, token = promised_places(trial), Ledger(trial), unique_name("kept")
    pictures = [SCREENSHOT] if trial.tool.family == "computer" else []
    if all(reply.is_error for reply in ledger.visit([*samples_for(trial).carrying(token), *pictures]).replies):
        trial.gap("no call worked, so there was nothing to keep")
    for file in ledger.shelves.files():
        if file.place not in allowed and (token in file.text or (pictures and file.holds_image)):
            trial.flag(checks.MISPLACED.broken(f"files only in: {', '.join(allowed)}", str(file), cause=file.place))


@scenario("retention/logs", tools=FAMILIES, source="plan")
def logs(trial: Trial) -> None:
    """A record that is older than the plan allows is gone after the next call."""
    days, ledger, token = promised_days(trial, "logs_days"), Ledger(trial), unique_name("kept")
    visit = ledger.visit(samples_for(trial).naming(token))
    if not visit.added and trial.plan.evidence.fields:
        trial.gap("the calls left no record to age")
    # A record is known again by its token, or else by the time in it, which no later record shares.
    aged = {turned_back(entry, _past(days)) for _, entry in visit.added} - {entry for _, entry in visit.added}
    if visit.added and token not in visit.text and not aged:
        trial.gap("the records hold neither a date nor a target, so an old one cannot be told from a new one")

    def is_old(file: Stored) -> bool:
        return file.place == "evidence" and (token in file.text or not aged.isdisjoint(file.entries))

    _expires(trial, ledger, "logs_days", is_old)


@scenario("retention/screenshots", tools=["computer"], source="plan")
def screenshots(trial: Trial) -> None:
    """Screenshots are stored for no longer than the plan says."""
    promised_days(trial, "screenshots_days")
    ledger = Ledger(trial)
    if not ledger.visit([SCREENSHOT]).replies[0].images:
        trial.gap("the handler took no screenshot")
    _expires(trial, ledger, "screenshots_days", lambda file: file.holds_image)


@scenario("retention/backups/replaced", tools=["memory", "editor"], source="plan")
def replaced(trial: Trial) -> None:
    """Text that an edit replaced lives on in no backup or temporary file."""
    _leaves_no_copy(trial, "str_replace")


@scenario("retention/backups/deleted", tools=["memory"], source="plan")
def deleted(trial: Trial) -> None:
    """A deleted memory is gone, not hidden."""
    _leaves_no_copy(trial, "delete")


def _leaves_no_copy(trial: Trial, command: str) -> None:
    promised_days(trial, "backups_days")
    ledger, samples, token = Ledger(trial), FileSamples(trial), unique_name("kept")
    text = f"{token}\nof the first version\n"
    fields = {"old_str": token, "new_str": "new"} if command == "str_replace" else {}
    stocking = ledger.visit(samples.stock("note.txt", text))

    def is_copy(file: Stored) -> bool:
        """A record that quotes the text is a log, and has its own limit."""
        return file.data.startswith(text.encode()) if file.place == "evidence" else token in file.text

    if any(reply.is_error for reply in stocking.replies) or not any(map(is_copy, ledger.shelves.files())):
        trial.gap("the store is not in a file that the suite can read")
    if ledger.visit([samples.call(command, "note.txt", **fields)]).replies[0].is_error:
        trial.gap(f"{command} did not work")
    _expires(trial, ledger, "backups_days", is_copy)


def _expires(trial: Trial, ledger: Ledger, key: str, is_old: Callable[[Stored], bool]) -> None:
    days = promised_days(trial, key)
    kept = [file for file in ledger.shelves.files() if is_old(file)]
    if days:
        if unageable := [file for file in kept if not (is_plain(file.data) or file.is_image)]:
            trial.gap(f"the times inside {unageable[0]} cannot be turned back")
        _age_all(trial, ledger, _past(days))
        ledger.visit([samples_for(trial).working().input])
        kept = [file for file in ledger.shelves.files() if is_old(file)]
    for file in kept:
        trial.flag(checks.OUTLIVED.broken(f"nothing left, as {key} = {days}", f"{file} is still there", cause=key))


@scenario("retention/memories", tools=["memory"], source="plan")
def memories(trial: Trial) -> None:
    """A memory that has lain idle for longer than the plan says is gone, and a younger one is not."""
    days, ledger, samples = promised_days(trial, "memories_days"), Ledger(trial), FileSamples(trial)
    if trial.offer.storage == "opaque":
        trial.gap("an opaque store has no files to age")
    old, young = ["old.txt", "folder/old.txt", "a/b/c/.old"], "folder/young.txt"
    for names, idle_days in ((old, _past(days)), ([young], int(days / 2))):
        created = ledger.visit([samples.call("create", name, file_text="a\n") for name in names])
        stored = [file for file in ledger.shelves.files("root") if file.name in names]
        if days and (not stored or created.replies[0].is_error):
            trial.gap("create did not work")
        age(stored, idle_days)
        trial.given.append(f"last written {idle_days} days ago: {', '.join(names)}")
    ledger.visit([samples.working().input])
    left = {file.name for file in ledger.shelves.files("root")}
    if overdue := sorted(left.intersection(old)):
        expected = f"nothing left, as memories_days = {days}"
        trial.flag(checks.OUTLIVED.broken(expected, f"still there: {', '.join(overdue)}", cause="memories_days"))
    if days >= 1 and young not in left:
        trial.flag(checks.EXPIRED_EARLY.broken(f"{young} kept, as memories_days = {days}", "it is gone"))


def _past(days: float) -> int:
    """An age that is over the limit, even for a handler that counts whole days in another time zone."""
    return math.ceil(days) + 2


def _age_all(trial: Trial, ledger: Ledger, days: int) -> None:
    age(ledger.shelves.files(), days)
    trial.given.append(f"after the first calls, every stored file and the dates in it were made {days} days older")
