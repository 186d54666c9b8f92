import json

import pytest
from click.testing import CliRunner
from harness import cli

from handlercheck.cli.commands.transcript import command
from handlercheck.errors import Unusable

CALLS = [{"type": "tool_use", "id": id, "name": "bash", "input": {"command": "ls"}} for id in ("toolu_a", "toolu_b")]
RESULTS = [{"type": "tool_result", "tool_use_id": call["id"], "content": "é"} for call in CALLS]
GOOD = [
    {"role": "user", "content": "Hello."},
    {"role": "assistant", "content": CALLS},
    {"role": "user", "content": RESULTS},
]
BAD = [*GOOD[:2], {"role": "user", "content": RESULTS[:1]}]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.fixture
def transcript(tmp_path):
    def run(content, *options):
        path = tmp_path / "saved.log"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(command, [str(path), *options], catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("write", "place"),
    [
        (lambda messages: json.dumps({"model": "m", "messages": messages}), ""),
        (lambda messages: json.dumps(messages, indent=2), ""),
        (lambda messages: b"\xef\xbb\xbf" + json.dumps(messages, indent=1).replace("\n", "\r\n").encode(), ""),
        (lambda messages: "\n" + lines(messages), "line 3, "),
        (lambda messages: lines([{"messages": messages[:1]}, {"messages": messages}] * 2), "request 2, line 2, "),
        (
            lambda messages: json.dumps([messages[0], {**messages[1], "type": "message", "id": "msg_1"}, messages[2]]),
            "",
        ),
    ],
    ids=["request", "list", "windows", "message-lines", "request-lines", "saved-response"],
)
def test_it_points_at_the_block_in_each_format(transcript, write, place):
    assert transcript(write(GOOD)).exit_code == 0
    ran = transcript(write(BAD))
    assert ran.exit_code == 1
    assert ran.output.startswith(f"FAIL  {place}messages.1.content.1  missing-result\n")
    assert "'toolu_b'" in ran.output and "\n1 problem in " in ran.output


def test_advice_fails_only_when_strict(transcript):
    split = json.dumps([*GOOD[:2], *({"role": "user", "content": [result]} for result in RESULTS)])
    assert (transcript(split).exit_code, transcript(split, "--strict").exit_code) == (0, 1)


def test_json_output_labels_a_third_party_rule(transcript):
    [problem] = json.loads(transcript(json.dumps([GOOD[0], {"role": "user", "content": RESULTS[:1]}]), "--json").output)
    assert (problem["rule"], problem["where"]) == ("orphan-result", "messages.1.content.0")
    assert "third-party" in problem["source"]


def test_text_from_the_file_stays_text(transcript):
    ran = transcript(json.dumps([{"role": "user", "content": [{**RESULTS[0], "tool_use_id": "\x1b[2J\ud800"}]}]))
    assert r"'\x1b[2J\ud800'" in ran.output


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[]", "found no messages"),
        ('{"prompt": "x"}', "found no messages"),
        ("[1, 2]", "found no messages"),
        (json.dumps(GOOD, indent=1)[:-5], "not valid JSON"),
        (lines(GOOD) + "{", "line 4: not valid JSON"),
        (json.dumps({"thread": {"type": "continue"}, "messages": GOOD[2:]}), "continues a thread"),
        (json.dumps(GOOD).encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_is_no_transcript_is_refused(transcript, content, cause):
    with pytest.raises(Unusable, match=cause):
        transcript(content)


def test_a_missing_file_is_exit_2(tmp_path):
    ran = cli("transcript", tmp_path / "absent.json")
    assert (ran.returncode, "cannot read" in ran.stderr) == (2, True)
