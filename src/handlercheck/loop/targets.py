"""The tools behind a loop."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from handlercheck import spec
from handlercheck.declarations import claimed_family
from handlercheck.plan import Plan


@dataclass(frozen=True)
class Target:
    """One tool, and how to address it. With no `tool`, only its name is known."""

    tool: spec.Tool | None
    name: str
    paths: str = "host"
    storage: str = "disk"
    entry: Any = None  # in the request's `tools[]`


UNKNOWN = Target(None, "no_such_tool")


def declared_targets(entries: Iterable[Any], plan: Plan) -> dict[spec.Tool, Target]:
    """The client tools in `tools[]`. One that is declared wrongly is kept, so that its `version` can fail."""
    targets: dict[spec.Tool, Target] = {}
    for entry in entries:
        if isinstance(entry, dict) and (tool := _tool_meant(entry, plan)):
            section = plan.section(tool.family)
            name = entry["name"] if isinstance(entry.get("name"), str) else tool.name or tool.family
            paths, storage = getattr(section, "paths", None), getattr(section, "storage", None)
            targets.setdefault(tool, Target(tool, name, paths or "host", storage or "disk", entry))
    return targets


def _tool_meant(entry: Mapping[str, Any], plan: Plan) -> spec.Tool | None:
    if family := claimed_family(entry):
        versions = [tool for tool in spec.TOOLS.values() if tool.family == family]
        namesakes = [tool for tool in versions if tool.name == entry.get("name")]
        return spec.TOOLS.get(entry["type"]) or (namesakes or versions)[-1]
    # Anybody may call a tool of their own "bash". Only the plan can say that it was meant to be Anthropic's.
    planned = (plan.section(family).tool for family in spec.FAMILIES if family != spec.LOOP.family)
    return next((tool for tool in planned if tool and tool.name and tool.name == entry.get("name")), None)
