"""What a plan must say before a team can rely on it. Silence counts against it."""

from collections.abc import Iterator

from handlercheck import spec
from handlercheck.plan.model import Plan, family_of
from handlercheck.problems import Problem

_NEEDS_WALLS = ("containment", "symlink", "command", "isolation")
_RECORD_MINIMUM = ("time", "operation", "outcome")
_EXAMPLES = {
    "model": '"claude-opus-5-5"',
    "location": '"application"',
    "shape": '"is_error"',
    "mode": '"never"',
    "handler": '"app/tools.py"',
    "state_owner": '"one user"',
    "restart": '"state is kept"',
    "root": '"/srv/app/data"',
    "max_output_chars": "30000",
    "max_file_bytes": "1048576",
    "timeout_s": "30",
    "stateful": "true",
    "network": "false",
    "max_memory_mb": "1024",
    "max_cpu_s": "60",
    "display": "[1280, 800]",
    "logs_days": "30",
    "screenshots_days": "0",
}


def unsound(plan: Plan) -> Iterator[Problem]:
    families = plan.families()
    if not families:
        yield Problem((), "declares no tool; add a [memory], [editor], [bash] or [computer] section")
    yield from _required(plan, "api", "model")
    yield from _execution(plan)
    for family in families:
        yield from _declaration(plan, family)
        yield from _required(plan, family, "handler", "state_owner", "restart", "max_output_chars")
        yield from _OWN_RULES[family](plan, family)
        yield from _idempotence(plan, family)
    yield from _errors(plan)
    yield from _retry(plan)
    yield from _evidence(plan)
    yield from _delegations(plan)


def _required(plan: Plan, section: str, *keys: str) -> Iterator[Problem]:
    for key in keys:
        if getattr(getattr(plan, section), key) is None:
            yield Problem((section, key), f"missing; add a line such as `{key} = {_EXAMPLES[key]}` under [{section}]")


def _execution(plan: Plan) -> Iterator[Problem]:
    yield from _required(plan, "execution", "location")
    if plan.execution.location not in (None, "application"):
        yield Problem(("execution", "location"), 'Anthropic does not execute client tools; set it to "application"')
    walled = [f"[{family}]" for family in ("bash", "computer") if family in plan.families()]
    walled += [f"delegating {contract}" for contract in _NEEDS_WALLS if _delegated_anywhere(plan, contract)]
    if walled and plan.execution.isolation in (None, "none"):
        fix = 'run the tools in a "sandbox", "container" or "vm", and say which'
        yield Problem(("execution", "isolation"), f"no isolation, which {' and '.join(walled)} needs; {fix}")


def _delegated_anywhere(plan: Plan, contract: str) -> bool:
    return any(contract in table for table in plan.delegated.values())


def _declaration(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    section = plan.section(family)
    tool = section.tool
    if tool is None:
        yield Problem((family, "type"), f'missing; add a line such as `type = "{spec.versions(family)[-1].type}"`')
        return
    if tool.name and section.name is None:
        yield Problem((family, "name"), f'missing; add `name = "{tool.name}"`')
    if tool.beta and tool.beta not in (plan.api.betas or ()):
        yield Problem(("api", "betas"), f'{tool.type} needs a beta header; add "{tool.beta}"')


def _files(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    yield from _required(plan, family, "root", "max_file_bytes")


def _bash(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    if plan.bash.allow is None and not plan.bash.deny and not plan.delegation(family, "command"):
        yield Problem((family, "allow"), 'no executable policy; list the programs, as in `allow = ["ls", "cat"]`')
    yield from _required(plan, family, "timeout_s", "stateful", "network")
    if not plan.delegation(family, "isolation"):
        yield from _required(plan, family, "max_memory_mb", "max_cpu_s", "max_file_bytes")


def _computer(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    yield from _required(plan, family, "display")
    if not plan.computer.confirm and not plan.delegation(family, "consent"):
        yield Problem((family, "confirm"), 'no action needs confirmation; list them, as in `confirm = ["type", "key"]`')
    yield from _required(plan, "retention", "screenshots_days")


_OWN_RULES = {"memory": _files, "editor": _files, "bash": _bash, "computer": _computer}


def _idempotence(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    for index, operation in enumerate(plan.section(family).idempotent):
        if operation not in spec.IDEMPOTENT:
            fix = "remove it, so that [retry] decides"
            yield Problem(
                (family, "idempotent", index), f"{operation!r} is not idempotent, so a retry repeats it; {fix}"
            )


def _errors(plan: Plan) -> Iterator[Problem]:
    yield from _required(plan, "errors", "shape")
    if plan.errors.shape == "text":
        yield Problem(("errors", "shape"), 'words alone look like a success; set the flag, and say "is_error"')


def _retry(plan: Plan) -> Iterator[Problem]:
    yield from _required(plan, "retry", "mode")
    if plan.retry.mode == "replay_safe_key" and plan.retry.key is None:
        fix = 'add `key = "tool_use_id"`, or set mode to "never"'
        yield Problem(("retry", "key"), f"operations that are not idempotent are retried with no key; {fix}")


def _evidence(plan: Plan) -> Iterator[Problem]:
    if lacking := [field for field in _RECORD_MINIMUM if field not in plan.evidence.fields]:
        yield Problem(("evidence", "fields"), f"a record must say when, what and how it ended; add {_listed(lacking)}")
    needed = ["secrets", "typed_text"] if "computer" in plan.families() else ["secrets"]
    if lacking := [kind for kind in needed if kind not in plan.evidence.redact]:
        yield Problem(("evidence", "redact"), f"no redaction of {' or '.join(lacking)}; add {_listed(lacking)}")
    yield from _required(plan, "retention", "logs_days")


def _delegations(plan: Plan) -> Iterator[Problem]:
    for name, table in plan.delegated.items():
        for contract in table:
            if family_of(name) not in spec.CONTRACTS[contract]:
                binds = ", ".join(spec.CONTRACTS[contract])
                yield Problem(("delegated", name, contract), f"this contract binds only {binds}; remove it")


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
