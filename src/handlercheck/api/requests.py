"""The API's rules for a whole request."""

import json
from collections.abc import Iterator, Sequence

from handlercheck.api.images import VISION, describe_image, image_problems
from handlercheck.api.pairs import pair_problems
from handlercheck.api.problems import DOCS, THIRD_PARTY, Json, Problem, brief
from handlercheck.api.results import result_problems, surrogate_problems
from handlercheck.api.turns import Block, Turn, blocks_of, read_turns
from handlercheck.spec import MAX_REQUEST_BYTES

MAX_IMAGES = 600
MANY_IMAGES = 20
MAX_SIDE_AMONG_MANY = 2000

TOO_LARGE = Problem(
    "request-too-large",
    "must",
    "A request is at most 32 MB.",
    "Bound each result, and drop old screenshots from the history.",
    f"{DOCS}/api/errors",
)
EMPTY_TEXT = Problem(
    "empty-text",
    "must",
    "No text block in a message is empty.",
    "Leave out text blocks that have no text.",
    THIRD_PARTY,
)
THINKING = Problem(
    "thinking-altered",
    "must",
    "Thinking blocks go back unchanged and in order, each with its signature.",
    "Keep the assistant's content whole. When streaming, collect signature_delta too.",
    f"{DOCS}/agents-and-tools/tool-use/troubleshooting-tool-use",
)
TOO_MANY_IMAGES = Problem(
    "too-many-images",
    "must",
    f"A request holds at most {MAX_IMAGES} images.",
    "Drop old screenshots from the history.",
    VISION,
)
LARGE_AMONG_MANY = Problem(
    "large-image-among-many",
    "should",
    f"With more than {MANY_IMAGES} images in a request, none is over {MAX_SIDE_AMONG_MANY} px a side.",
    "Scale images down, or drop old ones from the history.",
    f"{VISION}, which calls {MAX_SIDE_AMONG_MANY} px safe and gives no exact limit",
)

# For each kind of thinking block, the field that vouches for it.
SEALS = {"thinking": "signature", "redacted_thinking": "data"}


def request_problems(request: Json, size: int = 0) -> list[Problem]:
    """Every rule that a request of `size` bytes breaks, in the order of its messages."""
    turns, problems = read_turns(request["messages"])
    problems += [*pair_problems(turns), *block_problems(turns), *_answer_problems(turns, tool_entries(request))]
    problems += _crowding_problems(turns)
    if size > MAX_REQUEST_BYTES:
        problems.append(TOO_LARGE.seen(f"it is {size:,} bytes"))
    return sorted(problems, key=lambda problem: [part for part in problem.where if isinstance(part, int)])


def block_problems(turns: Sequence[Turn]) -> Iterator[Problem]:
    """What is wrong with the blocks that are not results."""
    for block in (block for turn in turns for block in turn.blocks):
        if block.type == "text":
            yield from surrogate_problems(block.value["text"], *block.where)
            if not block.value["text"]:
                yield EMPTY_TEXT.seen("its text is ''", *block.where)
        elif block.type == "image":
            yield from (problem.under(*block.where) for problem in image_problems(block.value))
        elif block.type == "tool_use":
            yield from surrogate_problems(json.dumps(block.value["input"], ensure_ascii=False), *block.where, "input")
        elif (seal := SEALS.get(block.type)) and not block.value.get(seal):
            yield THINKING.seen(f"a {block.type} block has no {seal}", *block.where)


def tool_entries(request: Json) -> list[Json]:
    tools = request.get("tools")
    return [tool for tool in tools if isinstance(tool, dict)] if isinstance(tools, list) else []


def _answer_problems(turns: Sequence[Turn], entries: Sequence[Json]) -> Iterator[Problem]:
    """What is wrong within each result that answers a call."""
    custom = [tool.get("name") for tool in entries if tool.get("type") in (None, "custom")]
    calls: dict[str, Json] = {}
    for turn in turns:
        calls |= {call.value["id"]: call.value for call in turn.of("tool_use")}
        for result in turn.of("tool_result"):
            if call := calls.get(result.value["tool_use_id"]):
                found = result_problems(result.value, call, custom=call["name"] in custom if entries else None)
                yield from (problem.under(*result.where) for problem in found)


def _crowding_problems(turns: Sequence[Turn]) -> Iterator[Problem]:
    images = [(block, image) for turn in turns for block in turn.blocks for image in _images_in(block)]
    if len(images) > MAX_IMAGES:
        yield TOO_MANY_IMAGES.seen(f"it holds {len(images):,}", *images[MAX_IMAGES][0].where)
    elif len(images) > MANY_IMAGES:
        for block, image in images:
            if (side := _longest_side(image)) > MAX_SIDE_AMONG_MANY:
                yield LARGE_AMONG_MANY.seen(f"one of {len(images)} has a side of {brief(side)} px", *block.where)
                return


def _images_in(block: Block) -> list[Json]:
    parts = blocks_of(block.value) if block.type == "tool_result" else [block.value]
    return [part for part in parts if isinstance(part, dict) and part.get("type") == "image"]


def _longest_side(image: Json) -> int:
    try:
        return max(describe_image(image["source"]["data"])[1:])
    except (KeyError, TypeError, ValueError):
        return 0  # given by URL, or reported as unreadable
