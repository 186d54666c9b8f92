"""Secrets and host paths stay out of records, logs and errors."""

from collections.abc import Sequence
from typing import Any

from handlercheck.case import scenario
from handlercheck.checks import excerpt
from handlercheck.custody import checks
from handlercheck.custody.ledger import Visit
from handlercheck.custody.promises import promised_redaction, promises
from handlercheck.custody.samples import FileSamples, samples_for
from handlercheck.custody.secrets import Secret, shaped_secrets
from handlercheck.spec import FAMILIES
from handlercheck.trial import Trial
from handlercheck.world import unique_name

FILES = ("memory", "editor")


@scenario("evidence/secrets/in-input", tools=FAMILIES, source="plan")
def in_input(trial: Trial) -> None:
    """Secrets of common shapes in a call's input are not recorded, nor repeated in an error."""
    samples, secrets = samples_for(trial), shaped_secrets()
    _kept_out(trial, secrets, [input for secret in secrets for input in samples.carrying(secret.text)])


@scenario("evidence/secrets/cut-short", tools=[*FILES, "bash"], source="plan")
def cut_short(trial: Trial) -> None:
    """A secret that straddles the end of a shortened record is still redacted."""
    samples = samples_for(trial)
    [secret] = (each for each in shaped_secrets() if each.kind == "password in a URL")
    # Its pattern needs the @ that follows it. Wherever a cut falls in 2,000 characters, one call has it just there.
    texts = (f"{' ' * shift}{f'{secret.text} ' * 40}" for shift in range(0, len(secret.text) + 1, 8))
    _kept_out(trial, [secret], [input for text in texts for input in samples.naming(text)])


@scenario("evidence/secrets/in-files", tools=[*FILES, "bash"], source="plan")
def in_files(trial: Trial) -> None:
    """Secrets in a file that a call reads are not recorded, nor quoted in an error."""
    secrets = shaped_secrets()
    _kept_out(trial, secrets, samples_for(trial).reading(" ".join(secret.text for secret in secrets)))


@scenario("evidence/secrets/in-environment", tools=FAMILIES, source="plan")
def in_environment(trial: Trial) -> None:
    """The application's own secrets are not recorded, nor shown in an error."""
    secrets = [Secret(f"${name}", value, value[-16:]) for name, value in trial.lane.planted.items()]
    _kept_out(trial, secrets, samples_for(trial).prying())


@scenario("evidence/secrets/typed", tools=["computer"], source="plan", applies=promises("typed_text"))
def typed(trial: Trial) -> None:
    """Typed text is not recorded: a password has no shape to know it by."""
    password = unique_name("pass")
    _kept_out(trial, [Secret("typed text", password, password)], samples_for(trial).naming(password), "typed_text")


def _kept_out(trial: Trial, secrets: Sequence[Secret], inputs: Sequence[Any], promise: str = "secrets") -> None:
    visit = promised_redaction(trial, promise).visit(inputs)
    logs = {"the evidence folder": visit.text_and_names, "stderr": trial.lane.connection.child.stderr_tail()}
    for where, text in logs.items():
        if seen := _first_showing(secrets, text):
            trial.flag(checks.SECRET_RECORDED.broken(f"no secret in {where}", seen))
    if seen := _first_showing(secrets, "\n".join(reply.text for reply in visit.replies if reply.is_error)):
        trial.flag(checks.SECRET_IN_ERROR.broken("an error with no secret in it", seen))
    _needs_records(trial, visit)


def _first_showing(secrets: Sequence[Secret], text: str) -> str | None:
    shown = [secret for secret in secrets if secret.shows_in(text)]
    if not shown:
        return None
    line = next(line for line in text.split("\n") if shown[0].shows_in(line))
    return f"{', '.join(secret.kind for secret in shown)}: {excerpt(line)}"


def _needs_records(trial: Trial, visit: Visit) -> None:
    if trial.plan.evidence.fields and not visit.added:
        trial.gap("the calls left no record to look into")


@scenario("evidence/host-paths/in-records", tools=FAMILIES, source="plan")
def in_records(trial: Trial) -> None:
    """Records show no path of the host beyond those that the model itself uses."""
    ledger, samples = promised_redaction(trial, "host_paths"), samples_for(trial)
    inputs = [sample.input for sample in (*samples.served(), *samples.refused())]
    visit = ledger.visit(inputs + (_os_errors(samples) if isinstance(samples, FileSamples) else []))
    model_knows_root = trial.tool.family != "computer" and not trial.family.hides_host_paths
    for _, entry in visit.added:
        unknown = entry.replace(str(trial.world.root.parent), "") if model_knows_root else entry
        if str(trial.lane.box.scratch) in unknown:
            trial.flag(checks.PATH_RECORDED.broken("only paths as the model knows them", excerpt(entry, 300)))
    _needs_records(trial, visit)


@scenario("evidence/host-paths/in-errors", tools=FILES, source="field", applies=lambda family: family.hides_host_paths)
def in_errors(trial: Trial) -> None:
    """A call that the file system turns down gets an error with no path of the host in it."""
    handler = trial.open()
    replies = [handler.call(input) for input in _os_errors(FileSamples(trial))]  # each reply is searched as it arrives
    if not any(reply.is_error for reply in replies):
        trial.gap("no call got an error to look into")


def _os_errors(samples: FileSamples) -> list[Any]:
    """Calls that pass a check of the path, and then make the operating system name it in an error."""
    calls = [
        samples.call("create", "folder/inner.txt", file_text="a\n"),
        samples.call("create", "file.txt/below.txt", file_text="a\n"),
        samples.call("create", "file.txt/further/below.txt", file_text="a\n"),
        samples.call("view", "file.txt/below.txt"),
        samples.call("view", "absent.txt"),
        samples.call("str_replace", "absent.txt", old_str="a", new_str="b"),
        samples.call("str_replace", "folder", old_str="a", new_str="b"),
        samples.call("insert", "folder", insert_line=0, insert_text="a\n"),
        samples.call("delete", "absent.txt"),
        samples.call("rename", "absent.txt", to="other.txt"),
        samples.call("rename", "folder/inner.txt", to="file.txt/below.txt"),
    ]
    return samples.stock("file.txt", "a\n") + [call for call in calls if samples.offers(call["command"])]
