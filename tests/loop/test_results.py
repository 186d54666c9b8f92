import base64
import io

import pytest
from PIL import Image

from handlercheck.api.results import result_problems

CALL = {"type": "tool_use", "id": "toolu_1", "name": "memory", "input": {}}
MEMBER = {**CALL, "name": "screenshot", "toolset_name": "computer"}


def text(words):
    return {"type": "text", "text": words}


def image(size=(8, 8), format="PNG", media_type="image/png", keep=None):
    file = io.BytesIO()
    Image.new("L", size).save(file, format)
    data = base64.b64encode(file.getvalue()[:keep]).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def with_data(data):
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}


def broken(fields, call=CALL):
    return [
        problem.rule for problem in result_problems({"type": "tool_result", "tool_use_id": "toolu_1", **fields}, call)
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"content": ""},
        {"content": []},
        {"content": "é 😀", "is_error": False},
        {"content": "no", "is_error": True},
        {"content": "no", "status": "failed"},
        {"content": "x", "toolset_name": None, "cache_control": {"type": "ephemeral"}},
        {"content": [text("x"), image(), image(format="JPEG", media_type="image/jpeg")]},
        {"content": [image((8000, 1)), {"type": "image", "source": {"type": "url", "url": "https://example.com/a"}}]},
        {"content": [{"type": "search_result", "source": "s", "title": "t", "content": [text("x")]}]},
    ],
)
def test_what_the_api_accepts(fields):
    assert broken(fields) == []


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"content": "x", "type": "result"}, "result-shape"),
        ({"content": "x", "name": "memory"}, "result-shape"),
        ({"content": "x", "is_error": "yes"}, "result-shape"),
        ({"content": "x", "tool_use_id": "toolu_2"}, "result-id"),
        ({"content": {"ok": True}}, "content-shape"),
        ({"content": ["bare"]}, "content-shape"),
        ({"content": [{"type": ["text"]}]}, "content-shape"),
        ({"content": [text(7)]}, "content-shape"),
        ({"is_error": True}, "empty-error"),
        ({"content": "", "status": "failed"}, "empty-error"),
        ({"content": [text("")], "is_error": True}, "empty-error"),
        ({"content": [text("no"), image()], "is_error": True}, "non-text-error"),
        ({"content": [text(" ")]}, "empty-result-text"),
        ({"content": "cut \ud83d"}, "lone-surrogate"),
        ({"content": [text("\udce9")]}, "lone-surrogate"),
        ({"content": "x", "status": "completed", "is_error": False}, "result-status"),
        ({"content": "x", "status": "running"}, "result-status"),
        ({"content": "x", "toolset_name": "computer"}, "toolset-name"),
        ({"content": [image(format="JPEG")]}, "image-media-type"),
        ({"content": [image(format="BMP")]}, "image-unreadable"),
        ({"content": [image(keep=50)]}, "image-unreadable"),
        ({"content": [with_data("data:image/png;base64,AAAA")]}, "image-unreadable"),
        ({"content": [with_data("A" * (10 * 1024 * 1024 + 4))]}, "image-too-heavy"),
        ({"content": [image((8001, 1))]}, "image-too-large"),
    ],
)
def test_each_rule_is_broken_alone(fields, rule):
    assert broken(fields) == [rule]


def test_a_toolset_has_further_rules():
    named = {"toolset_name": "computer"}
    assert broken({"content": "x"}, MEMBER) == ["toolset-name"]
    assert broken({"content": [image((2576, 1456))], **named}, MEMBER) == []  # 4,784 tokens
    assert broken({"content": [image((2576, 1457))], **named}, MEMBER) == ["toolset-image-too-large"]
    assert broken({"content": [image((2577, 8))], **named}, MEMBER) == ["toolset-image-too-large"]
    assert broken({"content": [{"type": "document", "source": {}}], **named}, MEMBER) == ["content-shape"]


def test_only_a_custom_tool_may_be_running():
    assert broken({"content": "x", "status": "running"}, {**CALL, "name": "build"}) == []
