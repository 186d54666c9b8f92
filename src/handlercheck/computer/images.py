"""Whether a screenshot or a zoom shows what was asked for."""

from collections.abc import Iterator
from dataclasses import replace

from handlercheck.checks import Violation
from handlercheck.computer import checks, pattern, picture
from handlercheck.computer.events import Box
from handlercheck.computer.intent import Act
from handlercheck.computer.space import Space

SLIVER = 0.05  # of the screen; a thinner region may hold too little of the pattern to be read


def judge_size(view: pattern.View, space: Space) -> Iterator[Violation]:
    if view.size == space.display:
        return
    left, top, right, bottom = space.content
    # An image that is only short of a bar, or of a rounded pixel, still has every point where the model is told.
    harmless = left == top == 0 and abs(view.size[0] - right) <= 1 and abs(view.size[1] - bottom) <= 1
    check = replace(checks.WRONG_SIZE, level="should" if harmless else "must")
    yield check.broken("{}x{}".format(*space.display), "{}x{}".format(*view.size))


def judge_view(act: Act, view: pattern.View, space: Space, blue: int) -> Iterator[Violation]:
    """`blue` marks what the suite's screen shows now."""
    if _is_sliver(act, space):
        return
    if view.blue == pattern.DECOY_BLUE:
        yield checks.OTHER_DISPLAY.broken("an image of its own display", "an image of another one")
    elif view.area is None:
        yield checks.NO_SCREEN.broken("the suite's colour pattern", "an image of something else", "other")
    elif view.blue != blue:
        yield checks.NO_SCREEN.broken("the screen as it is now", "the screen as it was before it changed", "stale")
    else:
        wanted = (*space.fraction(act.region[:2]), *space.fraction(act.region[2:])) if act.region else (0, 0, 1, 1)
        if max(abs(a - b) for a, b in zip(wanted, view.area, strict=True)) > view.precision:
            wanted, seen = _pixels(wanted, space), _pixels(view.area, space)
            drawn = picture.of_areas(space.screen, wanted, seen)
            yield checks.WRONG_AREA.broken(
                f"{list(wanted)} of the real screen", f"about {list(seen)}", act.action, drawn
            )


def _is_sliver(act: Act, space: Space) -> bool:
    x0, y0, x1, y1 = act.region or (0, 0, *space.display)
    return min((x1 - x0) / space.display[0], (y1 - y0) / space.display[1]) < SLIVER


def _pixels(area: Box, space: Space) -> Box:
    width, height = space.screen
    return round(area[0] * width), round(area[1] * height), round(area[2] * width), round(area[3] * height)
