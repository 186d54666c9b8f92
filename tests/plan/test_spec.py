"""The spec tables against the installed `anthropic` package, so that a new version or field fails here."""

import re
from typing import get_args, get_origin

import pytest
from anthropic import types
from anthropic.types import beta
from typing_extensions import Required, get_type_hints

from handlercheck import spec

# Tools that Anthropic's servers execute, and the browser toolset, which the suite does not cover.
OUT_OF_SCOPE = (
    r"(code_execution|web_search|web_fetch|advisor|tool_search_tool_\w+?|wait|browser_toolset)_\d+|mcp_toolset"
)


def literals(hint):
    return [each for each in get_args(hint) if isinstance(each, str)]


def client_tools(union):
    typed = {kind: param for param in get_args(union) for kind in literals(get_type_hints(param)["type"])[:1]}
    return {kind: param for kind, param in typed.items() if not re.fullmatch(OUT_OF_SCOPE, kind)}


SDK = client_tools(beta.BetaToolUnionParam)


def test_every_client_tool_version_is_known():
    assert set(SDK) == set(spec.TOOLS)


@pytest.mark.parametrize("tool", spec.TOOLS.values(), ids=spec.TOOLS)
def test_names_and_fields_agree(tool):
    hints = get_type_hints(SDK[tool.type])
    assert literals(hints.get("name")) == ([tool.name] if tool.name else [])
    assert {*hints, "allowed_callers"} == set(spec.entry_fields(tool))

    marked = get_type_hints(SDK[tool.type], include_extras=True)
    required = {field for field, hint in marked.items() if get_origin(hint) is Required} - {"type", "name"}
    assert required == set(spec.REQUIRED_FIELDS) & set(tool.fields)


def test_beta_headers_agree():
    headers = {name for part in get_args(types.AnthropicBetaParam) for name in literals(part)}
    ours = {tool.beta for tool in spec.TOOLS.values() if tool.beta}
    assert ours == {name for name in headers if name.startswith("computer-use")}
    assert not [kind for kind in client_tools(types.ToolUnionParam) if spec.TOOLS[kind].beta]


def test_memory_commands_agree():
    commands = get_args(get_args(beta.BetaMemoryTool20250818Command)[0])
    names = {literals(command.model_fields["command"].annotation)[0] for command in commands}
    assert names == set(spec.operations("memory"))


def test_toolset_members_agree():
    members = get_type_hints(beta.BetaComputerToolsetConfigsParam)
    assert set(members) == set(spec.TOOLS["computer_toolset_20260801"].operations)
    for optional in members.values():
        assert set(get_type_hints(get_args(optional)[0])) == set(spec.MEMBER_FIELDS)
