"""Spells out the short names by which cases cite their sources."""

import re
from typing import NamedTuple

_DOCS = "https://platform.claude.com/docs/en"
_TOOL_USE = f"{_DOCS}/agents-and-tools/tool-use"


class Source(NamedTuple):
    name: str
    url: str = ""


SOURCES = {
    "MEM": Source("Memory tool", f"{_TOOL_USE}/memory-tool"),
    "ED": Source("Text editor tool", f"{_TOOL_USE}/text-editor-tool"),
    "BASH": Source("Bash tool", f"{_TOOL_USE}/bash-tool"),
    "CU": Source("Computer use tool", f"{_TOOL_USE}/computer-use-tool"),
    "REF": Source("Tool reference", f"{_TOOL_USE}/tool-reference"),
    "HTC": Source("Handle tool calls", f"{_TOOL_USE}/handle-tool-calls"),
    "PAR": Source("Parallel tool use", f"{_TOOL_USE}/parallel-tool-use"),
    "troubleshooting-tool-use": Source("Troubleshooting tool use", f"{_TOOL_USE}/troubleshooting-tool-use"),
    "STOP": Source("Handling stop reasons", f"{_DOCS}/build-with-claude/handling-stop-reasons"),
    "VIS": Source("Vision", f"{_DOCS}/build-with-claude/vision"),
    "STR": Source("Streaming", f"{_DOCS}/build-with-claude/streaming"),
    "ERR": Source("API errors", f"{_DOCS}/api/errors"),
    "SK": Source("Anthropic's skills, tool use concepts", "https://github.com/anthropics/skills"),
    "QS": Source("Anthropic's computer use demo", "https://github.com/anthropics/claude-quickstarts"),
    "SDK": Source("Anthropic's Python SDK", "https://github.com/anthropics/anthropic-sdk-python"),
    "plan": Source("your plan"),
    "field": Source("seen in real handlers"),
}


def cited(written: str) -> list[Source]:
    return [_source(name.strip()) for name in written.split(",") if name.strip()]


def _source(name: str) -> Source:
    if report := re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", name):
        return Source(name, f"https://github.com/{report[1]}/issues/{report[2]}")
    if name.startswith("https://"):
        return Source(name.removeprefix("https://").removeprefix("github.com/"), name)
    return SOURCES.get(name, Source(name))
