"""The stand-in against the real Python SDK, and against clients that send what no SDK would."""

import http.client
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import anthropic
import pytest

from handlercheck.api.messages import assistant, search_result, text, tool_use
from handlercheck.api.standin import StandIn

ASK = {"model": "m", "max_tokens": 99, "messages": [{"role": "user", "content": "Hello."}]}
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "x"}}
BLOCKS = [
    {"type": "thinking", "thinking": " é 😀\n", "signature": "sealed"},
    {"type": "redacted_thinking", "data": "hidden"},
    SEARCH,
    search_result(SEARCH),
    text('Some "words".'),
    tool_use("memory", {"command": "create", "file_text": "😀\n\\" * 5}),
    tool_use("bash", {}),
    {**tool_use("type", {"text": "x"}), "toolset_name": "computer"},
]


@pytest.fixture
def api():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        stand_in = StandIn(listener)
        yield stand_in
        stand_in.close()


@pytest.fixture
def start(api):
    """Runs a client while the test plays the API."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit
        api.hang_up()


def sdk(api, retries=0):
    return anthropic.Anthropic(base_url=api.url, api_key="dummy", max_retries=retries, timeout=60).beta.messages


def ask(messages, streams):
    if not streams:
        return messages.create(**ASK)
    with messages.stream(**ASK) as stream:
        return stream.get_final_message()


def raw(api, path, body):
    connection = http.client.HTTPConnection(api.url.removeprefix("http://"), timeout=60)
    connection.request("POST", path, body)
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def serve_until(api, future):
    seen = []
    while not future.done():
        seen += filter(None, [api.receive(0.01)])
    return seen


@pytest.mark.parametrize("streams", [False, True])
def test_the_sdk_reads_every_kind_of_block_on_one_connection(api, start, streams):
    messages, peers = sdk(api), set()
    for _ in range(2):
        future = start(ask, messages, streams)
        request = api.receive(60)
        api.answer(request, assistant(BLOCKS))
        message = future.result()
        peers.add(request.http.peer)
        for sent, read in zip(BLOCKS, message.content, strict=True):
            assert sent.items() <= read.to_dict().items()
        assert (message.stop_reason, request.streams) == ("tool_use", streams)
    assert len(peers) == 1


@pytest.mark.parametrize(
    ("fault", "streams", "error"),
    [
        ("429", False, anthropic.RateLimitError),
        ("500", False, anthropic.InternalServerError),
        ("529", True, anthropic.OverloadedError),
        ("drop", False, anthropic.APIConnectionError),
        ("cut", False, anthropic.APIConnectionError),
        ("error-event", True, anthropic.APIStatusError),
        ("error-in-call", True, anthropic.APIStatusError),
    ],
)
def test_the_sdk_sees_each_fault_for_what_it_is(api, start, fault, streams, error):
    future = start(ask, sdk(api), streams)
    api.fail(api.receive(60), fault, assistant(BLOCKS[-3:-2]))
    with pytest.raises(error):
        future.result()


def test_a_thread_is_completed_with_what_the_server_holds(api, start):
    messages, tools = sdk(api), [{"type": "bash_20250124", "name": "bash"}]
    first = start(messages.create, **ASK, tools=tools, thread={"type": "create"})
    api.answer(api.receive(60), assistant([text("Hi.")]))
    start(messages.create, **ASK, thread={"type": "continue", "previous_message_id": first.result().id})
    request = api.receive(60)
    assert ([each["role"] for each in request.messages], request.tools) == (["user", "assistant", "user"], tools)


def test_a_chunked_request_without_v1_is_served(api, start):
    future = start(raw, api, "/messages?beta=true", iter([b'{"messages"', b": []}"]))
    api.answer(api.receive(60), assistant([text("Hi.")]))
    assert future.result()[1]["stop_reason"] == "end_turn"


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b'{"messages": "\xe9"}', 400), (b"[" * 100_000, 400), (b"[]", 400), (None, 413)],
    ids=["half", "latin-1", "deep", "list", "too-large"],
)
def test_an_unreadable_request_is_refused_and_reported(api, start, body, status):
    future = start(raw, api, "/v1/messages", body or b" " * (32 * 1024 * 1024 + 1))
    [request] = serve_until(api, future)
    assert future.result()[0] == status
    assert request.refusal and request.is_too_large == (status == 413)
    assert len(request.http.body) < 1_000_000


def test_other_traffic_does_not_reach_the_owner(api, start):
    with socket.create_connection(("127.0.0.1", int(api.url.rpartition(":")[2]))) as stranger:
        stranger.sendall(b"not HTTP\r\n\r\n")
        for path, status in (("/v1/messages/count_tokens", 200), ("/v1/complete", 404)):
            future = start(raw, api, path, b"{}")
            assert (serve_until(api, future), future.result()[0]) == ([], status)
    assert api.stray == "POST /v1/complete"
