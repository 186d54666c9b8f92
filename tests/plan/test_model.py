import json
import tomllib

import jsonschema
import pytest
from click.testing import CliRunner
from harness import REPO
from hypothesis import example, given, settings
from hypothesis import strategies as st

from handlercheck import spec
from handlercheck.cli.commands.plan import command
from handlercheck.errors import Unusable
from handlercheck.plan import Plan, load_plan, parse_plan
from handlercheck.plan.audit import audit
from handlercheck.plan.model import dotted_keys
from handlercheck.plan.template import template

BASH = spec.TOOLS["bash_20250124"]


def test_no_plan_promises_nothing():
    plan = load_plan(None)
    assert (plan.bash.allow, plan.evidence.fields, plan.families(), plan.unverified()) == (None, (), [], [])


def test_a_plan_survives_the_trip_to_a_subject():
    plan = parse_plan(tomllib.loads(template()))
    sent = plan.model_dump(mode="json")
    assert type(sent["bash"]["timeout_s"]) is int
    assert parse_plan(sent) == plan


@pytest.mark.parametrize("name", ["bash", "bash_20250124"])
def test_a_contract_is_delegated_by_family_or_type(name):
    plan = parse_plan({"delegated": {name: {"isolation": "a container"}}})
    assert plan.delegation("bash", "isolation") == "a container"
    assert plan.delegation("bash", "command") is plan.delegation("editor", "isolation") is None
    assert plan.acknowledges(BASH, "isolation", "isolation/network")


def test_delegating_containment_delegates_links():
    assert parse_plan({"delegated": {"editor": {"containment": "a VM"}}}).delegation("editor", "symlink") == "a VM"


@pytest.mark.parametrize(
    ("gap", "acknowledged"),
    [
        ({"contract": "output"}, True),
        ({"contract": "output", "tool": "bash"}, True),
        ({"contract": "output", "tool": "bash_20241022"}, False),
        ({"contract": "retry"}, False),
        ({"case": "output/flood"}, True),
        ({"case": "output/flo"}, False),
        ({"case": "*/stderr"}, True),
        ({"key": "api.model"}, False),
    ],
)
def test_a_coverage_gap_acknowledges_only_what_it_names(gap, acknowledged):
    plan = parse_plan({"coverage_gap": [{"reason": "x", **gap}]})
    assert plan.acknowledges(BASH, "output", "output/flood/stderr") is acknowledged


def test_keys_that_drive_no_check_are_listed():
    plan = parse_plan({"bash": {"handler": "a.py", "timeout_s": 2}, "residual_risk": [{"risk": "x"}]})
    assert plan.unverified() == ["bash.handler", "residual_risk"]
    assert plan.unverified(served=["memory"]) == ["bash.*", "residual_risk"]


NAMES = st.sampled_from(sorted({*Plan.model_fields, *(key.partition(".")[2] for key in dotted_keys())}))
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(list(spec.TOOLS))
DATA = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(NAMES | LEAVES, inner), max_leaves=12)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(DATA)
@example({"\ud800": 1, "bash": {"handler": "\ud800", "type": "\ud800", "\udc00": 2}})
def test_any_data_is_audited_or_refused_and_never_crashes(data):
    problems = audit(data).problems
    assert problems
    assert all(str(problem).isprintable() for problem in problems)


def test_a_flood_of_mistakes_is_cut_short():
    with pytest.raises(Unusable) as refusal:
        parse_plan({f"key{number}": 1 for number in range(20_000)})
    assert len(str(refusal.value).splitlines()) == 101


def test_the_schema_agrees_with_the_model():
    schema = json.loads(CliRunner().invoke(command, ["schema"]).output)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert validator.is_valid(tomllib.loads(template()))
    for malformed in (
        {"bash": {"timeout": 1}},
        {"bash": {"timeout_s": 0}},
        {"computer": {"confirm": ["typ"]}},
        {"delegated": {"bash": {"isolaton": "x"}}},
    ):
        assert not validator.is_valid(malformed)


def test_new_then_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, file = CliRunner(), tmp_path / "client-tool-plan.toml"
    assert runner.invoke(command, ["new", "--tool", "bash"]).exit_code == 0
    assert runner.invoke(command, ["check"]).exit_code == 0

    edited = file.read_text().replace("timeout_s = 30", "")
    file.write_text(edited)
    checked = runner.invoke(command, ["check"])
    assert checked.exit_code == 1
    assert "bash.timeout_s: missing" in checked.output

    assert isinstance(runner.invoke(command, ["new"]).exception, Unusable)
    assert file.read_text() == edited


def test_the_manual_has_every_key_and_a_valid_example():
    page = (REPO / "docs/plan.md").read_text(encoding="utf-8")
    assert [key for key in dotted_keys() if f"`{key.partition('.')[2]}`" not in page] == []
    assert parse_plan(tomllib.loads(page.split("```toml")[1].split("```")[0])).bash.timeout_s == 2
