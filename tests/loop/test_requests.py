import base64
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from handlercheck.api.messages import assistant as response
from handlercheck.api.requests import request_problems
from handlercheck.loop.oracle import judge_turn

TEXT = {"type": "text", "text": "words"}
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []}
PROMPT = {"role": "user", "content": "Hello."}


def call(id):
    return {"type": "tool_use", "id": id, "name": "memory", "input": {}}


def result(id, **fields):
    return {"type": "tool_result", "tool_use_id": id, "content": "x", **fields}


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


def assistant(*blocks):
    return {"role": "assistant", "content": list(blocks)}


def broken(*messages, size=0):
    return [(each.rule, each.location) for each in request_problems({"messages": [PROMPT, *messages]}, size)]


@pytest.mark.parametrize(
    "messages",
    [
        [assistant(call("a"), call("b")), user(result("b"), result("a"), TEXT)],
        [assistant(TEXT), assistant(call("a")), user(result("a")), user(TEXT)],
        [assistant(SEARCH, FOUND, call("a")), user(result("a"), TEXT)],
        [assistant(SEARCH, call("a")), user(result("a"))],
        [assistant(TEXT, SEARCH)],
        [assistant(SEARCH), assistant(FOUND, TEXT), user(TEXT)],
        [assistant(call("a")), user(result("a")), {"role": "system", "content": "Be brief."}],
        [assistant()],
    ],
)
def test_what_the_api_accepts(messages):
    assert broken(*messages) == []


@pytest.mark.parametrize(
    ("messages", "rule", "where"),
    [
        ([assistant(call("a"), call("b")), user(result("a"))], "missing-result", "1.content.1"),
        ([assistant(call("a"))], "missing-result", "1.content.0"),
        ([assistant(call("a")), user(TEXT), assistant(TEXT), user(result("a"))], "late-result", "4.content.0"),
        ([assistant(call("a")), user(TEXT, result("a"))], "result-after-text", "2.content.0"),
        ([assistant(call("a")), user(TEXT), user(result("a"))], "result-after-text", "2.content.0"),
        ([assistant(TEXT), user(result("a"))], "orphan-result", "2.content.0"),
        ([assistant(call("a")), user(result("z"))], "result-id", "2.content.0"),
        ([assistant(call("a")), user(result("a"), result("a"))], "duplicate-result", "2.content.1"),
        ([assistant(call("a"), call("b")), user(result("b"), result("b"))], "duplicate-result", "2.content.1"),
        ([assistant(call("a")), user(result("a"))] * 2, "repeated-tool-use", "3.content.0"),
        ([assistant(call("a"), call("b")), user(result("a")), user(result("b"))], "split-results", "3.content.0"),
        ([assistant(SEARCH, FOUND), user(result("srvtoolu_1"))], "server-tool-answered", "2.content.0"),
        ([assistant(SEARCH, call("a")), user(result("a"), TEXT)], "text-while-server-tool-pending", "2.content.1"),
        ([assistant({"type": "thinking", "thinking": "x"}, TEXT)], "thinking-altered", "1.content.0"),
        ([assistant({"type": "text", "text": ""})], "empty-text", "1.content.0"),
        (
            [assistant({**call("a"), "input": {"x": "\ud83d"}}), user(result("a"))],
            "lone-surrogate",
            "1.content.0.input",
        ),
        ([assistant(TEXT), user()], "empty-message", "2"),
        ([{"role": "tool", "content": "x"}], "message-shape", "1"),
        ([assistant(result("a"))], "message-shape", "1.content.0"),
        ([assistant(call("a")), user(result("a", content="", is_error=True))], "empty-error", "2.content.0"),
        ([assistant(call("a")), user(result("a", content="\ud83d"))], "lone-surrogate", "2.content.0.content"),
    ],
)
def test_a_mistake_is_one_problem_at_its_place(messages, rule, where):
    assert broken(*messages) == [(rule, f"messages.{where}")]


def test_limits_on_the_whole_request():
    file = io.BytesIO()
    Image.new("L", (2001, 1)).save(file, "PNG")
    source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(file.getvalue()).decode()}
    wide = {"type": "image", "source": source}
    assert broken(user(*[wide] * 20), size=32 * 1024 * 1024) == []
    assert broken(user(*[wide] * 21)) == [("large-image-among-many", "messages.1.content.0")]
    assert broken(user(*[wide] * 601)) == [("too-many-images", "messages.1.content.600")]
    assert broken(size=32 * 1024 * 1024 + 1) == [("request-too-large", "")]


def test_the_oracle_does_not_judge_again_what_a_request_repeats():
    earlier = [PROMPT, assistant(call("a")), user(TEXT, result("a"))]
    request = {"messages": [*earlier, assistant(call("b")), user(result("b"))]}
    assert judge_turn(response([call("b")]), request, earlier).violations == []
    assert [each.check.id for each in judge_turn(response([call("b")]), request).violations] == [
        "pairing.result-after-text"
    ]


@pytest.mark.parametrize(("asked", "level"), [({}, "should"), ({"thinking": {"type": "adaptive"}}, "must")])
def test_dropped_thinking_binds_only_those_who_asked_for_it(asked, level):
    said = response([{"type": "thinking", "thinking": "x", "signature": "s"}, call("a")])
    [violation] = judge_turn(said, {"messages": [PROMPT, assistant(call("a")), user(result("a"))], **asked}).violations
    assert (violation.check.id, violation.check.level) == ("pairing.thinking-altered", level)


WORDS = st.sampled_from(
    ["a", "", "user", "assistant", "text", "tool_use", "tool_result", "image", "thinking", "base64"]
)
KEYS = ["type", "id", "tool_use_id", "name", "input", "content", "text", "source", "data", "status", "toolset_name"]
JUNK = st.recursive(
    st.none() | st.booleans() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=6,
)
BLOCKS = st.builds(
    lambda block, changes: {**block, **changes},
    st.sampled_from([TEXT, SEARCH, FOUND, call("a"), call("b"), result("a"), result("b")]),
    st.dictionaries(st.sampled_from(KEYS), JUNK, max_size=2),
)
MESSAGES = st.lists(
    JUNK
    | st.builds(
        lambda make, blocks: make(*blocks), st.sampled_from([user, assistant]), st.lists(BLOCKS | JUNK, max_size=3)
    ),
    max_size=4,
)


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(MESSAGES, JUNK)
def test_any_json_gets_a_verdict_that_points_into_it(messages, tools):
    request = {"messages": messages, "tools": tools}
    assert all(problem.where[1] < len(messages) for problem in request_problems(request))
    assert judge_turn(response([call("a")]), request, messages[:1]).results.keys() <= {"a"}
