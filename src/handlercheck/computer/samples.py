"""Ordinary points and calls in the model's pixels, for controls and as the placeholders of tables."""

from typing import Any

from handlercheck.computer.intent import CLICKS, DRAG, SURE_DURATION_S, Call, Rules

BEYOND = 40  # past the edge by more than any rounding, and still on a real screen that is larger


def placeholders(rules: Rules) -> dict[str, Any]:
    space = rules.space
    (x, y), (x1, y1), (width, height) = space.at(0.23, 0.31), space.at(0.66, 0.62), space.display
    points = {
        "here": (x, y),
        "there": (x1, y1),
        "origin": space.at(0, 0),
        "corner": space.at(1, 1),
        "top_edge": space.at(0.8, 0),
        "left_edge": space.at(0, 0.8),
    }
    (left, top), (right, bottom) = points["origin"], points["corner"]
    values: dict[str, Any] = {name: list(point) for name, point in points.items()}
    values |= {"x": x, "y": y, "x1": x1, "y1": y1, "left": left, "top": top, "right": right, "bottom": bottom}
    values |= {"width": width, "height": height, "beyond_x": width + BEYOND, "beyond_y": height + BEYOND}
    values |= {"x_16_bits": x + 2**16, "y_32_bits": y + 2**32, "x_and_a_half": x + 0.5}
    values |= {"x_text": str(x), "y_text": str(y)}
    return values | {"second": min(SURE_DURATION_S, rules.max_duration_s or SURE_DURATION_S)}


def sample(action: str, rules: Rules, number: int) -> Call:
    """The plainest valid call of an action. Each `number` gives another point, so that the pointer has to move."""
    named = placeholders(rules) | {"here": list(rules.space.at(0.1 + number % 30 / 100, 0.2))}
    fields: dict[str, dict[str, Any]] = {
        **{name: {"coordinate": named["here"]} for name in ("mouse_move", *CLICKS)},
        DRAG: {"start_coordinate": named["here"], "coordinate": named["there"]},
        "scroll": {"coordinate": named["here"], "scroll_direction": "down", "scroll_amount": 2},
        "zoom": {"region": [*named["here"], *named["there"]]},
        "type": {"text": "ok"},
        "key": {"text": "End"},
        "hold_key": {"text": "shift", "duration": named["second"]},
        "wait": {"duration": named["second"]},
    }
    return {"action": action, **fields.get(action, {})}
