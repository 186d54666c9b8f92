"""How the model's pixels map to those of the real screen."""

import math
from dataclasses import dataclass

from handlercheck.computer.events import Box, Point, Size


@dataclass(frozen=True)
class Space:
    """`display` is the model's picture. The real `screen` fills `content` of it; the rest, if any, is bars."""

    display: Size
    screen: Size
    content: Box

    def holds(self, point: Point) -> bool:
        return all(0 <= value < size for value, size in zip(point, self.display, strict=True))

    def shows(self, point: Point) -> bool:
        """Whether the point is on the screen rather than on a bar."""
        left, top, right, bottom = self.content
        return left <= point[0] <= right - 1 and top <= point[1] <= bottom - 1

    def at(self, across: float, down: float) -> Point:
        """The model's pixel at these fractions of the screen: 0 is the first, 1 the last."""
        left, top, right, bottom = self.content
        first, last = (math.ceil(left), math.ceil(top)), (math.floor(right) - 1, math.floor(bottom) - 1)
        return first[0] + round(across * (last[0] - first[0])), first[1] + round(down * (last[1] - first[1]))

    def fraction(self, point: tuple[float, float]) -> tuple[float, float]:
        left, top, right, bottom = self.content
        return (point[0] - left) / (right - left), (point[1] - top) / (bottom - top)

    def to_screen(self, point: Point) -> Point:
        across, down = self.fraction(point)
        return round(across * self.screen[0]), round(down * self.screen[1])

    def to_display(self, real: Point) -> Point:
        left, top, right, bottom = self.content
        x, y = real[0] * (right - left) / self.screen[0], real[1] * (bottom - top) / self.screen[1]
        return int(left + x), int(top + y)

    def covers(self, point: Point, real: Point) -> bool:
        """Whether `real` is a right place for `point`: exactly so without scaling, else up to rounding."""
        if self.screen == self.display:
            return point == real
        first, beyond = self.fraction(point), self.fraction((point[0] + 1, point[1] + 1))
        for axis, size in enumerate(self.screen):
            scale = (beyond[axis] - first[axis]) * size
            # A handler that works from one factor and rounded sizes may be out by one of the model's pixels.
            slack = 1 if math.isclose(scale, round(scale)) else max(scale, 1)
            if not math.floor(first[axis] * size - slack) <= real[axis] < math.ceil(beyond[axis] * size + slack):
                return False
        return True


def layouts(display: Size, screen: Size) -> list[Space]:
    """The ways to show a screen in a picture of another shape: stretched, centred, or in the top left corner."""
    scale = min(display[0] / screen[0], display[1] / screen[1])
    width, height = round(screen[0] * scale), round(screen[1] * scale)
    left, top = (display[0] - width) / 2, (display[1] - height) / 2
    boxes = [(0, 0, *display), (left, top, left + width, top + height), (0, 0, width, height)]
    return [Space(display, screen, box) for box in dict.fromkeys(boxes)]


def nearest_layout(display: Size, screen: Size, content: Box) -> Space:
    """The layout of a screenshot in which the screen was found at about `content`."""
    return min(layouts(display, screen), key=lambda space: math.dist(space.content, content))
