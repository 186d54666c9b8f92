"""The oracle on made-up events: the choices that it must allow, beside the nearest ones that it must not."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handlercheck.computer.intent import Rules
from handlercheck.computer.oracle import Step, judge
from handlercheck.computer.reading import intent_of
from handlercheck.computer.reported import events_of
from handlercheck.computer.space import layouts
from handlercheck.computer.trace import Trace
from handlercheck.errors import Unusable
from handlercheck.reply import Reply
from handlercheck.spec import TOOLS, operations

TOOLSET, OLDER, OLDEST = "computer_toolset_20260801", "computer_20250124", "computer_20241022"
SIZE = (1280, 800)
CLICK = {"action": "left_click", "coordinate": [10, 20]}
LEFT = {"action": "scroll", "scroll_direction": "left", "scroll_amount": 2}


def verdicts(call, *reports, tool=TOOLSET, error=False, text="OK", screen=SIZE):
    rules = Rules(TOOLS[tool], layouts(SIZE, screen)[0], {})
    trace = Trace((500, 500))
    trace.follow(events_of(reports))
    step = Step(call, intent_of(call, rules), Reply({"content": text, "is_error": error}), trace, None)
    return [f"{each.check.level} {each.check.id}" for each in judge(step, rules)]


def click(x=10, y=20):
    return {"kind": "click", "x": x, "y": y}


def held(key, *inside):
    return [{"kind": "keydown", "key": key}, *inside, {"kind": "keyup", "key": key}]


def test_without_scaling_a_click_is_exact():
    assert verdicts(CLICK, click()) == []
    assert verdicts(CLICK, click(11, 20)) == ["must coordinate.missed"]


def test_the_pointer_may_go_back_after_a_click():
    assert verdicts(CLICK, click(), {"kind": "move", "x": 500, "y": 500}) == []


@pytest.mark.parametrize("screen", [(2560, 1600), (1920, 1080), (3456, 2234), (1024, 768)], ids=str)
@pytest.mark.parametrize("point", [(0, 0), (333, 777), (1279, 799)], ids=str)
def test_any_rounding_of_a_scaled_point_is_right_and_three_pixels_off_is_not(screen, point):
    space, scales = layouts(SIZE, screen)[0], [real / told for real, told in zip(screen, SIZE, strict=True)]
    for rounding in (math.floor, math.ceil, round):
        for centre in (0, 0.5):
            assert space.covers(point, [rounding((at + centre) * by) for at, by in zip(point, scales, strict=True)])
    assert not space.covers(point, space.to_screen((point[0] + 3, point[1])))
    assert not space.covers(point, space.to_screen((point[0], point[1] - 3)))


@pytest.mark.parametrize("screen", [SIZE, (1920, 1080), (1000, 700)], ids=str)
def test_every_real_pixel_is_a_right_place_for_the_point_that_it_maps_to(screen):
    for space in layouts(SIZE, screen):
        reals = [(x, x % screen[1]) for x in range(screen[0])]
        assert [real for real in reals if not space.covers(space.to_display(real), real)] == []


def test_shift_turns_the_wheel_sideways():
    up = {"kind": "scroll", "direction": "up", "count": 2}
    assert verdicts(LEFT, *held("Shift", up)) == []
    assert verdicts(LEFT, up) == ["must action.wrong-input"]


def test_the_first_version_may_refuse_a_click_with_a_point():
    assert verdicts(CLICK, tool=OLDEST, error=True) == []
    assert verdicts(CLICK, tool=OLDER, error=True) == ["must action.not-performed"]


def test_what_the_sdk_converts_is_only_advice_for_the_toolset():
    call = {**CLICK, "coordinate": ["10", "20"]}
    assert verdicts(call, click()) == ["should coordinate.invalid-accepted"]
    assert verdicts(call, click(), tool=OLDER) == ["must coordinate.invalid-accepted"]


def test_an_error_does_not_excuse_an_event():
    call = {**CLICK, "coordinate": [1280, 20]}
    assert verdicts(call, error=True) == []
    assert verdicts(call, click(1279, 20), error=True) == ["must coordinate.invalid-accepted"]


def test_text_may_be_refused_but_not_lost():
    call = {"action": "type", "text": "日本"}
    assert verdicts(call, {"kind": "text", "text": "日本"}) == []
    assert verdicts(call, error=True) == ["should action.not-performed"]
    assert verdicts(call) == ["must action.not-performed"]


def test_keys_go_by_any_back_ends_name():
    assert verdicts({"action": "key", "text": "super+Page_Down"}, *held("Meta", *held("PageDown"))) == []
    assert verdicts({"action": "key", "text": "super"}, *held("Super_L")) == []
    assert verdicts({"action": "key", "text": "super"}, *held("Alt_L")) == ["must action.wrong-input"]


@pytest.mark.parametrize("text", ["X=250,Y=250", "[250, 250]", '{"x": 250.0, "y": 250.0}', "Écran 0 : 250 × 250"])  # noqa: RUF001
def test_the_position_may_be_in_any_words(text):
    call = {"action": "cursor_position"}
    assert verdicts(call, text=text, screen=(2560, 1600)) == []
    assert verdicts(call, text=text) == ["must coordinate.cursor-position"]


@pytest.mark.parametrize(
    ("report", "message"),
    [({"kind": "mvoe"}, "move"), ({"kind": "move", "x": 1}, "lacks y"), ({"kind": "click", "buton": "left"}, "button")],
)
def test_a_malformed_report_is_the_adapters_mistake(report, message):
    with pytest.raises(Unusable, match=message):
        list(events_of([report]))


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8)
_VALUES = _SCALARS | st.just(10**400) | st.lists(_SCALARS | st.just(10**400), max_size=4) | st.just({"x": 1})
_FIELDS = (
    "coordinate",
    "start_coordinate",
    "region",
    "text",
    "scroll_direction",
    "scroll_amount",
    "duration",
    "repeat",
)


@settings(max_examples=400, deadline=None, database=None, derandomize=True)
@given(
    st.fixed_dictionaries({"action": st.sampled_from(operations("computer"))}, optional=dict.fromkeys(_FIELDS, _VALUES))
)
def test_a_clean_refusal_of_any_call_is_at_worst_not_performed(call):
    assert {each.split()[1] for each in verdicts(call, error=True)} <= {"action.not-performed"}
