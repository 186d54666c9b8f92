"""What a reviewer should know about a plan, although it is sound: warnings, and what nobody can check."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from handlercheck import spec
from handlercheck.plan.model import Plan
from handlercheck.problems import Problem

_LAUNCHERS = {
    "it is a shell": "sh bash dash ash zsh ksh csh tcsh fish busybox toybox pwsh powershell",
    "it is an interpreter": "python pypy ipython node nodejs deno bun perl ruby php lua tclsh expect java Rscript "
    "awk gawk mawk nawk",
    "it takes a command as its argument": "env xargs sudo su doas runuser nice ionice nohup timeout time watch setsid "
    "stdbuf flock chroot nsenter unshare taskset chrt strace ltrace gdb script parallel eval exec command builtin "
    "source . trap at crontab screen tmux ssh docker podman kubectl",
    "it runs a project's scripts": "make cmake ninja npm npx yarn pnpm pip pipx uv uvx poetry tox pytest cargo go mvn "
    "gradle bundle rake",
    "an option or a setting names a program to run": "find fd git sed tar zip rsync scp sort split rg gcc cc wget",
    "it has a shell escape": "vi vim nvim ed emacs less more man sqlite3 psql mysql",
}
_WHY_IT_LAUNCHES = {program: why for why, programs in _LAUNCHERS.items() for program in programs.split()}
_TYPING = ("type", "key", "hold_key")


def warnings(plan: Plan) -> Iterator[Problem]:
    yield from _bash(plan)
    if "computer" in plan.families():
        yield from _computer(plan)
    if "memory" in plan.families() and plan.retention.memories_days is None:
        yield Problem(
            ("retention", "memories_days"), "memories never expire; say for how many days an idle one is kept"
        )
    if plan.evidence.redact and "host_paths" not in plan.evidence.redact:
        yield Problem(("evidence", "redact"), 'records may show how the host is laid out; add "host_paths"')


def gaps(plan: Plan) -> Iterator[Problem]:
    """What neither this audit nor a run can confirm."""
    tools = [tool for family in plan.families() if (tool := plan.section(family).tool)]
    for tool in tools:
        if plan.api.model and not _documented(plan.api.model, tool):
            yield Problem(("api", "model"), f"the docs do not confirm {tool.type} on {plan.api.model[:80]!r}")
    if plan.retention.anthropic:
        yield Problem(("retention", "anthropic"), "what Anthropic keeps or deletes cannot be seen from here")
    for name, table in plan.delegated.items():
        for contract, reason in table.items():
            yield Problem(("delegated", name, contract), f"left to something else: {reason!r}")
    for index, gap in enumerate(plan.coverage_gap):
        named = " ".join(filter(None, (gap.tool, gap.contract, gap.case, gap.key)))
        yield Problem(("coverage_gap", index), f"{named!r} is not checked: {gap.reason!r}")


def _documented(model: str, tool: spec.Tool) -> bool:
    pattern = spec.DOCUMENTED_MODELS.get(tool.type)
    return bool(pattern and re.fullmatch(rf"({pattern})(-\d{{8}})?", model))


def _bash(plan: Plan) -> Iterator[Problem]:
    bash = plan.bash
    for index, program in enumerate(bash.allow or ()):
        at, name = ("bash", "allow", index), PurePosixPath(program).name or program
        if program in bash.deny:
            yield Problem(at, f"{program!r} is also denied, and deny wins; remove one of them")
        elif program not in bash.confirm and (why := _WHY_IT_LAUNCHES.get(name) or _launcher_with_version(name)):
            yield Problem(at, f"{program!r} runs other programs ({why}); remove it, or move it to `confirm`")
    if bash.deny and bash.allow is None:
        yield Problem(("bash", "deny"), "whatever a denylist forgets can run; prefer `allow`")


def _launcher_with_version(name: str) -> str | None:
    return _WHY_IT_LAUNCHES.get(name.rstrip("0123456789.-"))


def _computer(plan: Plan) -> Iterator[Problem]:
    computer = plan.computer
    offered = computer.actions or (computer.tool.operations if computer.tool else _TYPING)
    if computer.confirm and (unasked := [each for each in _TYPING if each in offered and each not in computer.confirm]):
        yield Problem(("computer", "confirm"), f"keys can be pressed without a yes; add {', '.join(unasked)}")
    if computer.domains is None:
        yield Problem(("computer", "domains"), "the desktop may visit any host; list those that it needs")
