"""The API's rules for one `tool_result` block."""

import re
from collections.abc import Iterator
from typing import Any

from handlercheck.api.images import image_problems
from handlercheck.api.problems import DOCS, HANDLE_TOOL_CALLS, THIRD_PARTY, Json, Problem, brief

__all__ = ["Problem", "result_problems"]

_SDK_TYPES = "anthropic-sdk-python, types/beta/beta_tool_result_block_param.py"
_SDK_SANITIZE = "anthropic-sdk-python, lib/tools/_toolsets/_sanitize.py"

SHAPE = Problem(
    "result-shape",
    "must",
    "A tool_result has the fields and types that the API defines.",
    "Send {type: tool_result, tool_use_id, content, is_error}, with is_error true, false or left out.",
    _SDK_TYPES,
)
WRONG_ID = Problem(
    "result-id",
    "must",
    "A tool_result carries the id of the tool_use that it answers.",
    "Copy the id of the tool_use block into tool_use_id.",
    HANDLE_TOOL_CALLS,
)
CONTENT = Problem(
    "content-shape",
    "must",
    "The content of a tool_result is a string, or a list of text, image, document or search_result blocks.",
    "Turn other values into text, as JSON for instance, and leave content out when there is none.",
    HANDLE_TOOL_CALLS,
)
EMPTY_ERROR = Problem(
    "empty-error",
    "must",
    "An error result has some text.",
    "Fall back to the name of the exception when its message is empty.",
    _SDK_SANITIZE,
)
NON_TEXT_ERROR = Problem(
    "non-text-error",
    "must",
    "An error result holds only text.",
    "Drop images and documents from an error result.",
    _SDK_SANITIZE,
)
EMPTY_TEXT = Problem(
    "empty-result-text",
    "should",
    "A text block in a tool_result is not blank.",
    "Leave the block out, or say that there was no output.",
    f"{THIRD_PARTY}; not confirmed for a block inside a tool_result",
)
SURROGATE = Problem(
    "lone-surrogate",
    "must",
    "Text is valid Unicode, with no lone surrogate.",
    "Cut text between code points, and decode bytes with U+FFFD for what is not UTF-8.",
    _SDK_SANITIZE,
)
STATUS = Problem(
    "result-status",
    "must",
    "status is completed or failed (running only for a custom tool), and is never sent with is_error.",
    "Send is_error alone.",
    _SDK_TYPES,
)
TOOLSET_NAME = Problem(
    "toolset-name",
    "must",
    "A tool_result carries toolset_name exactly when its tool_use does, errors too.",
    "Copy toolset_name from the tool_use block into every result for it, and into no other.",
    f"{DOCS}/agents-and-tools/tool-use/computer-use-tool",
)

_FIELDS = frozenset({"type", "tool_use_id", "content", "is_error", "status", "toolset_name", "cache_control"})
# For each kind of block, the fields that it needs.
_BLOCKS: dict[str, dict[str, type]] = {
    "text": {"text": str},
    "image": {},
    "document": {"source": dict},
    "search_result": {"source": str, "title": str, "content": list},
    "tool_reference": {"tool_name": str},
    "browser_state": {},
}
_DEFINED_TOOLS = ("memory", "bash", "computer", "str_replace_editor", "str_replace_based_edit_tool")
_SURROGATE = re.compile("[\ud800-\udfff]")


def result_problems(result: Json, tool_use: Json, *, custom: bool | None = None) -> list[Problem]:
    """Every rule that `result` breaks as the answer to `tool_use`. Both are values parsed from JSON.

    `custom` says whether the application defined the tool itself; by default the tool's name decides.
    """
    content = result.get("content")
    if (
        type(content) is str
        and content
        and content.isascii()
        and len(result) == 3 + (type(result.get("is_error")) is bool)
        and result.get("type") == "tool_result"
        and result.get("tool_use_id") == tool_use["id"]
        and "toolset_name" not in tool_use
    ):
        return []
    return [
        *_field_problems(result, tool_use),
        *_status_problems(result, tool_use, custom),
        *_content_problems(result, tool_use.get("toolset_name")),
    ]


def is_error(result: Json) -> bool:
    """Whether the API reads `result` as an error."""
    return result.get("is_error") is True or result.get("status") == "failed"


def surrogate_problems(text: str, *where: str | int) -> Iterator[Problem]:
    if not text.isascii() and (found := _SURROGATE.search(text)):
        yield SURROGATE.seen(f"U+{ord(found[0]):04X} at character {found.start():,} of {len(text):,}", *where)


def _field_problems(result: Json, tool_use: Json) -> Iterator[Problem]:
    if result.get("type") != "tool_result":
        yield SHAPE.seen(f"type is {brief(result.get('type'))}", "type")
    if extra := sorted(result.keys() - _FIELDS):
        yield SHAPE.seen(f"it has no field {brief(extra[0])}")
    if not isinstance(result.get("is_error", False), bool):
        yield SHAPE.seen(f"is_error is {brief(result['is_error'])}", "is_error")
    if result.get("tool_use_id") != tool_use["id"]:
        yield WRONG_ID.seen(f"tool_use_id is {brief(result.get('tool_use_id'))}, not {brief(tool_use['id'])}")
    sent, wanted = result.get("toolset_name"), tool_use.get("toolset_name")
    if sent != wanted:
        yield TOOLSET_NAME.seen(f"toolset_name is {brief(sent)}, and that of the tool_use is {brief(wanted)}")


def _status_problems(result: Json, tool_use: Json, custom: bool | None) -> Iterator[Problem]:
    if "status" not in result:
        return
    if custom is None:
        custom = tool_use.get("name") not in _DEFINED_TOOLS and not tool_use.get("toolset_name")
    if "is_error" in result:
        yield STATUS.seen("it has both status and is_error", "status")
    elif result["status"] not in ("completed", "failed") and not (custom and result["status"] == "running"):
        yield STATUS.seen(f"status is {brief(result['status'])}", "status")


def _content_problems(result: Json, toolset: str | None) -> Iterator[Problem]:
    content, failed = result.get("content", ""), is_error(result)
    if not isinstance(content, str | list):
        yield CONTENT.seen(f"content is {brief(content)}", "content")
    elif failed and (not content or (isinstance(content, list) and all(map(_is_empty_text, content)))):
        yield EMPTY_ERROR.seen(f"content is {brief(content) if 'content' in result else 'left out'}")
    elif isinstance(content, str):
        yield from surrogate_problems(content, "content")
    else:
        for index, block in enumerate(content):
            yield from (problem.under("content", index) for problem in _block_problems(block, failed, toolset))


def _is_empty_text(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "text" and block.get("text") == ""


def _block_problems(block: Any, failed: bool, toolset: str | None) -> Iterator[Problem]:
    kind = block.get("type") if isinstance(block, dict) else None
    needs = _BLOCKS.get(kind) if isinstance(kind, str) else None
    if needs is None or not all(isinstance(block.get(field), wanted) for field, wanted in needs.items()):
        yield CONTENT.seen(f"a block is {brief(block)}")
    elif kind == "text":
        yield from surrogate_problems(block["text"], "text")
        if not block["text"].strip():
            yield EMPTY_TEXT.seen(f"the text is {brief(block['text'])}")
    elif failed:
        yield NON_TEXT_ERROR.seen(f"it holds a block of type {kind}")
    elif kind == "image":
        yield from image_problems(block, in_toolset=bool(toolset))
    elif (kind == "browser_state" and toolset != "browser") or (kind != "browser_state" and toolset):
        yield CONTENT.seen(f"a {kind} block answers {f'the {brief(toolset)} toolset' if toolset else 'a plain tool'}")
