"""The `version` contract on a `tools[]` entry, whether an adapter hands it over or it is seen on the wire."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from handlercheck import spec
from handlercheck.api.problems import brief
from handlercheck.checks import Check, Violation
from handlercheck.errors import unknown
from handlercheck.plan import Plan

WRONG_TYPE = Check(
    "version.type",
    "version",
    "must",
    "The tool is not declared with the type that the handler implements.",
    "Send the exact dated `type`. Without it the model gets an ordinary tool that it was not trained on.",
)
WRONG_NAME = Check(
    "version.name",
    "version",
    "must",
    "The declared name is not the one that goes with this type.",
    "Each type has one fixed name, and a toolset has none.",
)
WRONG_FIELD = Check(
    "version.fields",
    "version",
    "must",
    "The declaration has a field that the API rejects, or lacks one that it requires.",
    "Send only the fields of this version. The schema is built into the model, so there is no `input_schema`.",
)
MISSING_BETA = Check(
    "version.beta-header",
    "version",
    "must",
    "The tool's beta header is not sent.",
    "Add it to `betas`, or move to a version that needs none.",
)
OFF_PLAN = Check(
    "version.plan",
    "version",
    "must",
    "What is sent to the API is not what the plan says.",
    "Build the declaration from the plan, or correct the plan.",
)

_FAMILY_BY_TYPE = {"memory": "memory", "text_editor": "editor", "bash": "bash", "computer": "computer"}
_VERSIONED = re.compile(rf"({'|'.join(_FAMILY_BY_TYPE)})(_toolset|_use|_tool)?([_-]\d[\d-]*)?", re.IGNORECASE)
_SIZES = (*spec.REQUIRED_FIELDS, "max_characters")
_FLAGS = ("enable_zoom", "defer_loading", "strict")


def claimed_family(entry: Any) -> str | None:
    """The client tool that an entry's type names, known version or not. None for custom and server tools."""
    kind = entry.get("type") if isinstance(entry, Mapping) else None
    named = _VERSIONED.fullmatch(kind) if isinstance(kind, str) else None
    return _FAMILY_BY_TYPE[named[1].lower()] if named else None


def judge_entry(entry: Any, implemented: spec.Tool | None = None) -> list[Violation]:
    """Hold one client tool's entry to the API's rules. `implemented` is the version that its handler serves."""
    if not isinstance(entry, Mapping):
        return [WRONG_TYPE.broken("an object with a `type`", brief(entry))]
    tool = _tool_of(entry)
    if tool is None or implemented not in (None, tool):
        expected = repr(implemented.type) if implemented else f"one of {', '.join(spec.TOOLS)}"
        return [WRONG_TYPE.broken(f"type {expected}", f"type {brief(entry['type'])}" if "type" in entry else "no type")]
    return [*_name(entry, tool), *_fields(entry, tool), *_members(entry.get("configs"), tool)]


def judge_betas(entry: Any, betas: Collection[str]) -> list[Violation]:
    """`betas` are the beta headers that go with the entry, already split at commas."""
    tool = _tool_of(entry)
    if tool is None or tool.beta is None or tool.beta in betas:
        return []
    return [
        MISSING_BETA.broken(f"{tool.beta}, for {tool.type}", brief(", ".join(betas)) if betas else "no beta header")
    ]


def judge_against_plan(entry: Any, plan: Plan, betas: Collection[str] | None = None) -> list[Violation]:
    """Compare an entry with the plan, and `betas` too if they were seen on the wire."""
    tool = _tool_of(entry)
    if tool is None:
        return []
    pairs: dict[str, tuple[Any, Any]] = {f"{tool.family}.type": (plan.section(tool.family).type, tool.type)}
    if tool.family == "computer":
        if "zoom" in tool.operations:
            pairs["computer.enable_zoom"] = (plan.computer.enable_zoom, _offers_zoom(entry, tool))
        if not tool.is_toolset:
            pairs["computer.display"] = (plan.computer.display, tuple(map(entry.get, spec.REQUIRED_FIELDS)))
    if betas is not None and plan.api.betas is not None:
        pairs["api.betas"] = (sorted(set(plan.api.betas)), sorted(set(betas)))
    return [
        OFF_PLAN.broken(f"{key} = {planned!r}", brief(sent), cause=key)
        for key, (planned, sent) in pairs.items()
        if planned is not None and planned != sent
    ]


def _tool_of(entry: Any) -> spec.Tool | None:
    kind = entry.get("type") if isinstance(entry, Mapping) else None
    return spec.TOOLS.get(kind) if isinstance(kind, str) else None


def _name(entry: Mapping[str, Any], tool: spec.Tool) -> Iterator[Violation]:
    if entry.get("name") != tool.name:
        expected = f"name {tool.name!r}" if tool.name else "no name"
        yield WRONG_NAME.broken(expected, f"name {brief(entry['name'])}" if "name" in entry else "no name")


def _fields(entry: Mapping[str, Any], tool: spec.Tool) -> Iterator[Violation]:
    allowed = spec.entry_fields(tool)
    tolerated = ("name",) if entry.get("strict") else ("name", "strict")  # a toolset rejects only `strict: true`
    if extra := [str(field) for field in entry if field not in (*allowed, *tolerated)]:
        yield WRONG_FIELD.broken(f"only {', '.join(allowed)}", brief(", ".join(extra)), cause=min(extra)[:40])
    for field in (field for field in allowed if field in entry):
        if wanted := _wanted_instead(field, entry[field]):
            yield WRONG_FIELD.broken(f"{wanted} in {field}", brief(entry[field]), cause=field)
    if missing := [field for field in spec.REQUIRED_FIELDS if field in allowed and field not in entry]:
        yield WRONG_FIELD.broken(" and ".join(missing), "nothing of the kind", cause="missing")


def _wanted_instead(field: str, value: Any) -> str | None:
    if value is None and field not in spec.REQUIRED_FIELDS:
        return None
    if field in _SIZES and not (type(value) is int and value > 0):
        return "a whole number above 0"
    if field == "display_number" and not (type(value) is int and value >= 0):
        return "a whole number"
    if field in _FLAGS and not isinstance(value, bool):
        return "true or false"
    if field in ("configs", "cache_control") and not isinstance(value, Mapping):
        return "an object"
    return None


def _members(configs: Any, tool: spec.Tool) -> Iterator[Violation]:
    if not (tool.is_toolset and isinstance(configs, Mapping)):
        return
    for member, config in configs.items():
        if member not in tool.operations:
            saw = unknown("member", str(member)[:80], tool.operations)
            yield WRONG_FIELD.broken("only the toolset's members in configs", saw, cause="configs")
        elif config is not None and not _is_member_config(config):
            expected = f"{' and '.join(spec.MEMBER_FIELDS)} as true or false in configs.{member}"
            yield WRONG_FIELD.broken(expected, brief(config), cause="configs")


def _is_member_config(config: Any) -> bool:
    return isinstance(config, Mapping) and all(
        field in spec.MEMBER_FIELDS and isinstance(value, bool | None) for field, value in config.items()
    )


def _offers_zoom(entry: Mapping[str, Any], tool: spec.Tool) -> bool:
    if not tool.is_toolset:
        return entry.get("enable_zoom") is True
    configs = entry.get("configs")
    zoom = configs.get("zoom") if isinstance(configs, Mapping) else None
    return not (isinstance(zoom, Mapping) and zoom.get("enabled") is False)
