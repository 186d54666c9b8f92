"""What Anthropic defines for each client tool, as data."""

from dataclasses import dataclass
from typing import Literal

Family = Literal["memory", "editor", "bash", "computer", "loop"]

MAX_REQUEST_BYTES = 32 * 1024 * 1024


@dataclass(frozen=True)
class Tool:
    """One version of a tool. `family` is also the name of its section in the plan."""

    type: str
    family: Family
    name: str | None  # a toolset has no name
    beta: str | None = None
    operations: tuple[str, ...] = ()  # commands, actions or toolset members
    fields: tuple[str, ...] = ()  # what its `tools[]` entry may hold beyond the common fields

    @property
    def is_toolset(self) -> bool:
        return "_toolset_" in self.type


_EDIT = ("view", "create", "str_replace", "insert")
_DISPLAY = ("display_width_px", "display_height_px", "display_number")
_ACTIONS_2024 = (
    "key",
    "type",
    "mouse_move",
    "left_click",
    "right_click",
    "middle_click",
    "double_click",
    "left_click_drag",
    "screenshot",
    "cursor_position",
)
_ACTIONS_2025 = (*_ACTIONS_2024, "scroll", "triple_click", "left_mouse_down", "left_mouse_up", "hold_key", "wait")
_ACTIONS_ZOOM = (*_ACTIONS_2025, "zoom")

TOOLS = {
    tool.type: tool
    for tool in (
        Tool("memory_20250818", "memory", "memory", None, (*_EDIT, "delete", "rename")),
        Tool("text_editor_20241022", "editor", "str_replace_editor", None, (*_EDIT, "undo_edit")),
        Tool("text_editor_20250124", "editor", "str_replace_editor", None, (*_EDIT, "undo_edit")),
        Tool("text_editor_20250429", "editor", "str_replace_based_edit_tool", None, _EDIT),
        Tool("text_editor_20250728", "editor", "str_replace_based_edit_tool", None, _EDIT, ("max_characters",)),
        Tool("bash_20241022", "bash", "bash", "computer-use-2024-10-22"),
        Tool("bash_20250124", "bash", "bash"),
        Tool("computer_20241022", "computer", "computer", "computer-use-2024-10-22", _ACTIONS_2024, _DISPLAY),
        Tool("computer_20250124", "computer", "computer", "computer-use-2025-01-24", _ACTIONS_2025, _DISPLAY),
        Tool(
            "computer_20251124",
            "computer",
            "computer",
            "computer-use-2025-11-24",
            _ACTIONS_ZOOM,
            (*_DISPLAY, "enable_zoom"),
        ),
        Tool("computer_toolset_20260801", "computer", None, None, _ACTIONS_ZOOM, ("configs",)),
    )
}

LOOP = Tool("loop", "loop", None)

_FILES: tuple[Family, ...] = ("memory", "editor")
_ALL: tuple[Family, ...] = (*_FILES, "bash", "computer")

# Each guardian contract, and the families that it binds.
CONTRACTS: dict[str, tuple[Family, ...]] = {
    "version": _ALL,
    "result": _ALL,
    "operations": _FILES,
    "containment": _FILES,
    "symlink": _FILES,
    "edit": _FILES,
    "durability": _FILES,
    "command": ("bash",),
    "isolation": _ALL,
    "lifecycle": ("bash",),
    "output": _ALL,
    "coordinate": ("computer",),
    "action": ("computer",),
    "consent": ("bash", "computer"),
    "retry": (*_ALL, "loop"),
    "evidence": _ALL,
    "retention": _ALL,
    "pairing": ("loop",),
}

FAMILIES: tuple[Family, ...] = _ALL


def versions(family: Family) -> list[Tool]:
    """Every version of one family's tool, oldest first."""
    return [tool for tool in TOOLS.values() if tool.family == family]


def operations(family: Family) -> list[str]:
    """The commands or actions of any version. A bash call is one of its two inputs."""
    if family == "bash":
        return ["command", "restart"]
    return list(dict.fromkeys(name for tool in versions(family) for name in tool.operations))


# What a `tools[]` entry may hold besides `Tool.fields`. Only the docs, not the SDK, give a toolset `allowed_callers`.
NAMED_TOOL_FIELDS = ("type", "name", "allowed_callers", "cache_control", "defer_loading", "input_examples", "strict")
TOOLSET_FIELDS = ("type", "allowed_callers", "cache_control")
REQUIRED_FIELDS = ("display_width_px", "display_height_px")  # wherever a tool has them
MEMBER_FIELDS = ("enabled", "defer_loading")


def entry_fields(tool: Tool) -> tuple[str, ...]:
    return (*(TOOLSET_FIELDS if tool.is_toolset else NAMED_TOOL_FIELDS), *tool.fields)


# Operations whose second run leaves things as the first one left them.
IDEMPOTENT = frozenset(
    ("view", "create", "delete", "restart", "screenshot", "zoom", "cursor_position", "mouse_move", "wait")
)

# Patterns for the model ids, less their date, that Anthropic's docs pair with each version.
# A pair that is not here is unconfirmed, not wrong.
_CLAUDE_4 = r"claude-[a-z]+-4(-\d)?"
_SONNET_3_7 = "claude-3-7-sonnet"
DOCUMENTED_MODELS = {
    "memory_20250818": r"claude-[a-z]+-[45](-\d)?",
    "text_editor_20250124": _SONNET_3_7,
    "text_editor_20250728": _CLAUDE_4,
    "bash_20250124": f"{_CLAUDE_4}|{_SONNET_3_7}",
    "computer_20250124": f"claude-(sonnet-4(-[05])?|haiku-4-5|opus-4(-[01])?)|{_SONNET_3_7}",
    "computer_20251124": "claude-opus-4-5",
    "computer_toolset_20260801": "claude-opus-5-5",
}
