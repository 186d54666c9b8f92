"""A message list as the API reads it: neighbouring messages of one role make one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from handlercheck.api.problems import DOCS, THIRD_PARTY, Json, Problem, brief

SHAPE = Problem(
    "message-shape",
    "must",
    "A message has a role and content, and each block has the fields that its type needs.",
    "Send assistant blocks back as they came, and results as tool_result blocks in a user message.",
    f"{DOCS}/api/messages/create",
)
EMPTY_MESSAGE = Problem(
    "empty-message",
    "must",
    "No message is empty, except a last one from the assistant.",
    "Leave the message out when there is nothing to put in it.",
    THIRD_PARTY,
)

_ROLES = ("user", "assistant", "system")
_MESSAGE_FIELDS = frozenset({"role", "content", "clear_at", "output_config"})
_CALL: dict[str, type] = {"id": str, "name": str, "input": dict}
_NEEDS: dict[str, dict[str, type]] = {
    "text": {"text": str},
    "tool_use": _CALL,
    "server_tool_use": _CALL,
    "tool_result": {"tool_use_id": str},
}
_TYPE_NAMES: dict[type, str] = {str: "a string", dict: "an object"}
_ONLY_FROM = {"tool_use": "assistant", "tool_result": "user"}


@dataclass(frozen=True, slots=True)
class Block:
    """A content block, and where it lies in the request."""

    value: Json
    message: int
    index: int

    @property
    def type(self) -> str:
        return str(self.value["type"])

    @property
    def where(self) -> tuple[str | int, ...]:
        return ("messages", self.message, "content", self.index)


@dataclass
class Turn:
    role: str
    blocks: list[Block] = field(default_factory=list)

    def of(self, *types: str) -> list[Block]:
        return [block for block in self.blocks if block.value["type"] in types]


def read_turns(messages: Sequence[Any], start: int = 0) -> tuple[list[Turn], list[Problem]]:
    """The turns from message `start` on, made of the blocks that are well formed, and what is wrong with the rest."""
    turns: list[Turn] = []
    problems: list[Problem] = []
    for position in range(start, len(messages)):
        message = messages[position]
        problems += _message_problems(message, position, is_last=position == len(messages) - 1)
        if not isinstance(message, dict) or message.get("role") not in _ROLES:
            continue
        if not turns or turns[-1].role != message["role"]:
            turns.append(Turn(message["role"]))
        for index, block in enumerate(blocks_of(message)):
            if flaw := _flaw(block, message["role"]):
                problems.append(SHAPE.seen(flaw, "messages", position, "content", index))
            else:
                turns[-1].blocks.append(Block(block, position, index))
    return turns, problems


def blocks_of(message: Any) -> list[Any]:
    """A message's content as a list, whatever it holds."""
    content = message.get("content") if isinstance(message, dict) else None
    if isinstance(content, str):
        return [{"type": "text", "text": content}] if content else []
    return content if isinstance(content, list) else []


def _message_problems(message: Any, position: int, *, is_last: bool) -> Iterator[Problem]:
    where = ("messages", position)
    if not isinstance(message, dict):
        yield SHAPE.seen(f"the message is {brief(message)}", *where)
        return
    role, content = message.get("role"), message.get("content")
    if role not in _ROLES:
        yield SHAPE.seen(f"the role is {brief(role)}", *where)
    elif not isinstance(content, str | list):
        yield SHAPE.seen(f"the content is {brief(content)}, not a string or a list", *where)
    elif extra := sorted(message.keys() - _MESSAGE_FIELDS):
        yield SHAPE.seen(f"a message has no field {brief(extra[0])}", *where)
    elif not content and not (role == "assistant" and is_last) and not message.get("output_config"):
        yield EMPTY_MESSAGE.seen(f"the content of a message from the {role} is {content!r}", *where)


def _flaw(block: Any, role: str) -> str | None:
    if not isinstance(block, dict) or not isinstance(kind := block.get("type"), str):
        return f"the block {brief(block)} has no type"
    if _ONLY_FROM.get(kind, role) != role:
        return f"a {kind} block is in a message from the {role}"
    for name, wanted in _NEEDS.get(kind, {}).items():
        if not isinstance(block.get(name), wanted):
            return f"the {name} of a {kind} block is {brief(block.get(name))}, not {_TYPE_NAMES[wanted]}"
    return None
