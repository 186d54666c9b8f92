import pytest

from handlercheck.declarations import claimed_family, judge_against_plan, judge_betas, judge_entry
from handlercheck.plan import parse_plan

MEMORY = {"type": "memory_20250818", "name": "memory"}
EDITOR = {"type": "text_editor_20250728", "name": "str_replace_based_edit_tool"}
COMPUTER = {"type": "computer_20251124", "name": "computer", "display_width_px": 800, "display_height_px": 600}
TOOLSET = {"type": "computer_toolset_20260801"}


def named(violations):
    return [f"{each.check.id.partition('.')[2]} {each.cause}".strip() for each in violations]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (MEMORY | {"cache_control": {"type": "ephemeral"}, "strict": True}, []),
        (EDITOR | {"max_characters": None}, []),
        (COMPUTER | {"display_number": 0, "enable_zoom": True}, []),
        (TOOLSET | {"configs": {"zoom": {"enabled": False}, "key": None}, "allowed_callers": ["direct"]}, []),
        ("memory", ["type"]),
        ({"name": "memory", "input_schema": {}}, ["type"]),
        (MEMORY | {"type": "memory_20990101"}, ["type"]),
        (MEMORY | {"type": ["memory_20250818"]}, ["type"]),
        (MEMORY | {"name": "Memory"}, ["name"]),
        (TOOLSET | {"name": "computer"}, ["name"]),
        (MEMORY | {"input_schema": {}}, ["fields input_schema"]),
        (EDITOR | {"type": "text_editor_20250429", "max_characters": 9}, ["fields max_characters"]),
        (COMPUTER | {"display_width_px": "800"}, ["fields display_width_px"]),
        ({"type": "computer_20250124", "name": "computer"}, ["fields missing"]),
        (TOOLSET | {"enable_zoom": True}, ["fields enable_zoom"]),
        (TOOLSET | {"strict": True}, ["fields strict"]),
        (TOOLSET | {"configs": {"click": {}}}, ["fields configs"]),
        (TOOLSET | {"configs": {"zoom": False}}, ["fields configs"]),
    ],
)
def test_an_entry_is_held_to_the_spec(entry, expected):
    assert named(judge_entry(entry)) == expected


def test_only_beta_tools_need_a_header():
    assert named(judge_betas(COMPUTER, ["computer-use-2025-01-24"])) == ["beta-header"]
    assert judge_betas(COMPUTER, ["x", "computer-use-2025-11-24"]) == judge_betas(MEMORY, []) == []


@pytest.mark.parametrize(
    ("entry", "plan", "key"),
    [
        (EDITOR, {"editor": {"type": "text_editor_20250429"}}, "editor.type"),
        (COMPUTER, {"computer": {"display": [1280, 800]}}, "computer.display"),
        (COMPUTER, {"computer": {"enable_zoom": True}}, "computer.enable_zoom"),
        (TOOLSET, {"computer": {"enable_zoom": False, "display": [1280, 800]}}, "computer.enable_zoom"),
        (MEMORY, {"api": {"betas": ["compact-2026-09-04"]}}, "api.betas"),
    ],
)
def test_an_entry_is_held_to_the_plan(entry, plan, key):
    assert judge_against_plan(entry, parse_plan({}), []) == []
    assert named(judge_against_plan(entry, parse_plan(plan), [])) == [f"plan {key}"]


@pytest.mark.parametrize(
    ("kind", "family"),
    [("text_editor_20990101", "editor"), ("bash", "bash"), ("web_search_20250305", None), ("custom", None), (1, None)],
)
def test_an_unknown_version_still_names_its_family(kind, family):
    assert claimed_family({"type": kind}) == family
