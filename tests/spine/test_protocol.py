"""`--exec`: the published schema, the Node helper, and subjects that break the protocol."""

import contextlib
import json
import os
import shlex
import sys
import threading
import tracemalloc

import jsonschema
import pytest
from harness import FIXTURES, check, summary, write
from hypothesis import given, settings
from hypothesis import strategies as st

from handlercheck.errors import Unusable
from handlercheck.reply import Reply
from handlercheck.spec import TOOLS
from handlercheck.subject import Lost, Offer, lines, stdio
from handlercheck.subject.handshake import read_offers
from handlercheck.subject.stdio import PACKAGE, ExecSubject, read_reply

SCHEMA = json.loads((PACKAGE / "subject" / "protocol.schema.json").read_text())

NODE_ADAPTER = """
    import fs from "node:fs";
    import { execSync } from "node:child_process";
    const { adapter, serve } = await import(process.env.HANDLERCHECK_NODE);
    serve(adapter("memory_20250818", function* (world) {
      world.declare({ type: "memory_20250818", name: "memory" });
      yield async ({ command, path, file_text }) => {
        console.log("noise");
        execSync("echo noise; cat", { stdio: "inherit" });
        if (!(await world.confirm({ command }))) throw new Error("refused");
        const file = world.root + path.slice("/memories".length);
        if (command === "create") return fs.writeFileSync(file, file_text) ?? "done";
        if (command === "view") return fs.readFileSync(file, "utf8");
        throw new Error("not written yet");
      };
    }));
"""

# Serves the reference handler, but runs MISBEHAVE in place of one answer.
SCRIPTED = f"""
    import json, os, pathlib, sys, time
    sys.path[:0] = [{str(FIXTURES.parent)!r}]
    from fixtures.reference.memory import DiskMemory
    for line in sys.stdin:
        request, answer = json.loads(line), {{}}
        if request["op"] == "hello":
            answer = {{"protocol": 1, "adapters": [{{"tool": "memory_20250818"}}]}}
        elif request["op"] == "open":
            handler = DiskMemory(pathlib.Path(request["world"]["root"]))
        elif request["op"] == "call" and request["input"].get("view_range") == [2, 4]:
            print("about to misbehave", file=sys.stderr, flush=True)
            MISBEHAVE
            sys.stdout.flush()
            continue
        elif request["op"] == "call":
            try:
                answer = {{"value": handler(request["input"])}}
            except Exception as error:
                answer = {{"error": repr(error)}}
        print(json.dumps({{"id": request["id"], **answer}}), flush=True)
"""


def scripted(tmp_path, monkeypatch, misbehave):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "subject.py", SCRIPTED.replace("MISBEHAVE", misbehave))
    return check(ExecSubject(f"{shlex.quote(sys.executable)} subject.py"), cases=["operations/view/range"], lanes=1)


@pytest.mark.parametrize("confinement", ["bubblewrap", "landlock"])
def test_a_node_adapter_may_use_its_standard_streams_and_keeps_to_the_schema(tmp_path, monkeypatch, confinement):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "adapter.mjs", NODE_ADAPTER)
    sent, received = [], []
    send, receive = lines.Lines.send, lines.Lines.receive
    monkeypatch.setattr(lines.Lines, "send", lambda *args: sent.append(args[1]) or send(*args))
    monkeypatch.setattr(lines.Lines, "receive", lambda *args: received.append(receive(*args)) or received[-1])

    report = check(ExecSubject("node adapter.mjs"), cases=["operations/create/exact"], confinement=confinement)

    assert report.verdict == "pass", summary(report)
    assert {message.get("event") for message in received} == {None, "confirm", "declare"}
    for side, messages in (("from_suite", sent), ("from_subject", received)):
        validator = jsonschema.Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{side}"})
        for message in messages:
            validator.validate(message)


@pytest.mark.parametrize(
    ("misbehave", "message"),
    [
        ("print('Listening on port 3000')", "not a JSON object: 'Listening on port 3000'"),
        ("print('[1]')", "not a JSON object"),
        ("print(json.dumps({'id': 0, 'value': 'x'}))", "with id 0"),
        ("print(json.dumps({'id': request['id']}))", "no value, error or crash"),
        ("print(json.dumps({'event': 'surprise'}))", "unknown event 'surprise'"),
        ("print('{\"id\": ', end='', flush=True); os._exit(7)", "after half a line"),
        ("os._exit(7)", "exit status 7"),
        ("pass", "no answer within"),
    ],
)
def test_a_broken_answer_costs_one_case_and_is_named(tmp_path, monkeypatch, misbehave, message):
    report = scripted(tmp_path, monkeypatch, misbehave)
    [finding] = report.findings
    assert finding.cases == ["operations/view/range/middle"]
    assert message in finding.saw
    assert finding.stderr.count("about to misbehave") == 1  # the call was not sent again
    first, *later = (case.status for case in report.cases)
    assert (first, set(later)) == ("fail", {"pass"})


def test_a_flood_is_counted_and_not_kept(tmp_path, monkeypatch):
    tracemalloc.start()
    try:
        report = scripted(tmp_path, monkeypatch, "[os.write(1, b'x' * 10**6) for _ in range(300)]; print()")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert [(each.check, each.saw) for each in report.findings] == [("output.over-request-limit", "300,000,000 bytes")]
    assert peak < 2 * lines.MAX_LINE_BYTES


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program", "command not found"),
        ("echo hello; cat", "not a JSON object"),
        ("""echo '{"id": 1, "protocol": 2}'; cat""", "speaks protocol 2"),
        ("""echo '{"id": 1, "protocol": 1}'; cat""", "named no adapter"),
        ("sleep 60", "no answer within"),
    ],
)
def test_a_failed_handshake_is_unusable(monkeypatch, command, message):
    monkeypatch.setattr(stdio, "START_SECONDS", 1.0)
    report = check(ExecSubject(command))
    assert report.exit_status == 2
    assert message in report.problems[0]


KEYS = st.sampled_from(
    ["value", "error", "crash", "oversize", "content", "type", "text", "protocol", "adapters", "can", "tool", "paths"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.sampled_from([0, 1, 1.5, "memory_20250818", "tool_result", "image"]) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(deadline=None)
@given(st.lists(st.binary(max_size=30) | VALUES.map(lambda value: json.dumps(value).encode())))
def test_any_bytes_give_objects_and_then_a_loss(pieces):
    reader, writer = os.pipe()
    feeder = threading.Thread(target=lambda: (os.write(writer, b"\n".join(pieces)), os.close(writer)))
    feeder.start()
    with open(os.devnull, "wb") as nowhere, pytest.raises(Lost):
        channel = lines.Lines(reader, nowhere.fileno())
        while True:
            assert isinstance(channel.receive(lambda: None), dict)
    feeder.join()
    os.close(reader)


@settings(deadline=None)
@given(st.dictionaries(KEYS, VALUES), st.sampled_from(["input", "tool_use"]))
def test_any_answer_gives_a_reply_or_a_clear_error(answer, takes):
    with contextlib.suppress(Lost):
        reply = read_reply(answer, Offer(TOOLS["memory_20250818"], takes), {"id": "toolu_1"})
        assert isinstance(reply, Reply) and isinstance(reply.text, str) and isinstance(reply.oversize, int)
    with contextlib.suppress(Unusable):
        assert read_offers({"protocol": 1} | answer)
