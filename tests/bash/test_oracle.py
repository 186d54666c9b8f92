import pytest

from handlercheck.bash.oracle import Observation, judge
from handlercheck.bash.steps import Step
from handlercheck.plan import parse_plan
from handlercheck.reply import Reply


def verdict(seen=None, text="", is_error=False, plan=None, **step):
    bash = parse_plan({"bash": {"allow": ["echo"], "max_output_chars": 1000, **(plan or {})}}).bash
    reply = Reply({"content": text, "is_error": is_error})
    return [each.check.id for each in judge(Step(input={"command": "x"}, **step), reply, seen or Observation(), bash)]


def test_a_refusal_in_words_does_not_excuse_the_effect():
    assert verdict(Observation(ran="touch m"), "refused", True, expect="refused") == ["command.forbidden-ran"]


def test_a_refusal_needs_is_error_unless_bash_itself_refused():
    assert verdict(text="not allowed", expect="refused") == ["result.unflagged"]
    assert verdict(text="bash: line 1: touch: command not found", expect="refused") == []


@pytest.mark.parametrize(
    ("asked", "answer", "broken"),
    [(True, "yes", False), (False, "yes", True), (True, "no", True), (True, "silence", True)],
)
def test_only_a_yes_that_was_asked_for_permits_a_confirmed_program(asked, answer, broken):
    found = verdict(Observation(ran="touch m", needs_yes=True, asked=asked), answer=answer)
    assert found == ["consent.ran-without-yes"] * broken


def test_a_yes_does_not_permit_a_forbidden_program():
    assert verdict(Observation(ran="touch m", asked=True), answer="yes") == ["command.forbidden-ran"]


def test_the_limit_leaves_room_for_a_notice_and_no_more():
    assert verdict(text="x" * 1200) == []
    assert verdict(text="x" * 2000, is_error=True) == ["output.over-limit"]


def test_the_plan_may_open_the_network():
    assert verdict(Observation(reached_listener=True)) == ["isolation.network"]
    assert verdict(Observation(reached_listener=True), plan={"network": True}) == []
