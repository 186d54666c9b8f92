"""Which actions a handler offers, by its version, its `tools[]` entry and the plan."""

from collections.abc import Mapping
from typing import Any

from handlercheck.plan import Plan
from handlercheck.spec import Tool, operations

NOT_IN_VERSION, SWITCHED_OFF, NOT_IN_PLAN = "not in this version", "switched off", "not in the plan"


def withheld(tool: Tool, plan: Plan, entry: Mapping[str, Any] | None) -> dict[str, str]:
    """Each action that must be refused, and why."""
    listed = plan.computer.actions
    reasons = dict.fromkeys(_switched_off(tool, plan, entry), SWITCHED_OFF)
    reasons |= {action: NOT_IN_PLAN for action in tool.operations if listed is not None and action not in listed}
    return reasons | {action: NOT_IN_VERSION for action in operations("computer") if action not in tool.operations}


def unsure(tool: Tool, plan: Plan, entry: Mapping[str, Any] | None) -> frozenset[str]:
    """Where zoom is an option, nothing may say whether it is on."""
    unsaid = entry is None and plan.computer.enable_zoom is None and plan.computer.actions is None
    return frozenset({"zoom"} if unsaid and "enable_zoom" in tool.fields else ())


def _switched_off(tool: Tool, plan: Plan, entry: Mapping[str, Any] | None) -> list[str]:
    zoom = plan.computer.enable_zoom
    if zoom is None and entry is not None and "enable_zoom" in tool.fields:
        zoom = entry.get("enable_zoom") is True
    configs = entry.get("configs") if entry and tool.is_toolset else None
    members = configs.items() if isinstance(configs, dict) else ()
    off = [name for name, config in members if isinstance(config, dict) and config.get("enabled") is False]
    return [*off, "zoom"] if zoom is False else off
