"""What a plan cannot mean, although each key alone is well formed. No run accepts such a plan."""

from collections.abc import Iterator

from handlercheck import spec
from handlercheck.errors import unknown
from handlercheck.plan.model import Plan, dotted_keys
from handlercheck.problems import Problem

_OPERATION_LISTS = {
    "memory": ("commands", "idempotent"),
    "editor": ("commands", "idempotent"),
    "bash": (),
    "computer": ("actions", "confirm", "idempotent"),
}


def contradictions(plan: Plan) -> Iterator[Problem]:
    for family in spec.FAMILIES:
        yield from _name(plan, family)
        yield from _operations(plan, family)
    yield from _zoom(plan)
    yield from _coverage_gaps(plan)


def _name(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    section = plan.section(family)
    tools = [section.tool] if section.tool else spec.versions(family)
    names = sorted({tool.name for tool in tools if tool.name})
    if section.name is None or section.name in names:
        return
    if names:
        wanted = " or ".join(map(repr, names))
        yield Problem((family, "name"), f"{section.type or family} is named {wanted}, not {section.name[:80]!r}")
    else:
        yield Problem((family, "name"), f"{section.type} is a toolset, which has no name; remove this key")


def _operations(plan: Plan, family: spec.Family) -> Iterator[Problem]:
    section = plan.section(family)
    for key in _OPERATION_LISTS[family] if section.tool else ():
        for index, operation in enumerate(getattr(section, key) or ()):
            if operation not in section.tool.operations:
                having = ", ".join(tool.type for tool in spec.versions(family) if operation in tool.operations)
                yield Problem((family, key, index), f"{section.type} has no {operation!r}; remove it, or use {having}")


def _zoom(plan: Plan) -> Iterator[Problem]:
    computer = plan.computer
    if computer.enable_zoom and computer.tool and "zoom" not in computer.tool.operations:
        yield Problem(("computer", "enable_zoom"), f"{computer.type} has no zoom; remove this key")
    if computer.enable_zoom is False and "zoom" in (computer.actions or ()):
        yield Problem(("computer", "actions"), "holds 'zoom', which enable_zoom switches off; change one of them")


def _coverage_gaps(plan: Plan) -> Iterator[Problem]:
    for index, gap in enumerate(plan.coverage_gap):
        if not (gap.contract or gap.case or gap.key):
            yield Problem(("coverage_gap", index), "names no gap; add `contract`, `case` or `key`")
        elif gap.key and gap.key not in dotted_keys():
            yield Problem(("coverage_gap", index, "key"), unknown("key", gap.key[:80], dotted_keys()))
