"""The picture on a coordinate finding: the real screen, where the handler should have acted, and where it did."""

import io
import math

from PIL import Image, ImageDraw, ImageFont

from handlercheck.checks import excerpt
from handlercheck.computer import pattern
from handlercheck.computer.events import Box, Point, Size
from handlercheck.computer.space import Space

WIDTH, MARGIN, LINE = 640, 24, 22
WANTED, SEEN, INK, PAPER = "#00703c", "#d0021b", "#222222", "#ffffff"
RADIUS = 11
FAR = 10**6


class _Sheet:
    def __init__(self, screen: Size, wanted: str, seen: str) -> None:
        self.screen = screen
        self.scale = WIDTH / max(screen)
        size = (max(1, round(screen[0] * self.scale)), max(1, round(screen[1] * self.scale)))
        self.image = Image.new("RGB", (WIDTH + 2 * MARGIN, size[1] + 2 * MARGIN + 3 * LINE), PAPER)
        self.image.paste(Image.blend(pattern.render(size), Image.new("RGB", size, PAPER), 0.75), (MARGIN, MARGIN))
        self.pen = ImageDraw.Draw(self.image)
        self.pen.rectangle((MARGIN - 1, MARGIN - 1, MARGIN + size[0], MARGIN + size[1]), outline=INK)
        legend = ((wanted, WANTED), (seen, SEEN), ("The real screen is {} x {} pixels.".format(*screen), INK))
        for row, (text, colour) in enumerate(legend):
            self.pen.text((MARGIN, size[1] + MARGIN + 16 + row * LINE), text, colour, ImageFont.load_default(15))

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Whatever lies off the screen is drawn in the margin on its side."""
        width, height = (side * self.scale for side in self.screen)
        return _within(x * self.scale, width), _within(y * self.scale, height)

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.image.save(buffer, "PNG")
        return buffer.getvalue()


def _within(at: float, side: float) -> float:
    return MARGIN + min(max(at, -MARGIN / 2), side + MARGIN / 2)


def of_points(screen: Size, wanted: Point, seen: Point) -> bytes:
    return _points(screen, wanted, seen, f"Ring: it should have landed at {wanted}.")


def of_stray(space: Space, named: Point | None, seen: Point) -> bytes:
    """For a call that should have been refused. `named` is the model's point, if it was only out of bounds."""
    if named is None:
        return _points(space.screen, None, seen, "The call names no valid point: the pointer should have stayed.")
    near = (min(max(named[0], -FAR), FAR), min(max(named[1], -FAR), FAR))
    legend = f"Ring: the model's {excerpt(str(list(named)), 30)} is off the screen, and should have been refused."
    return _points(space.screen, space.to_screen(near), seen, legend)


def _points(screen: Size, wanted: Point | None, seen: Point, legend: str) -> bytes:
    sheet = _Sheet(screen, legend, f"Cross: it landed at {seen}.")
    x, y = sheet.place(*seen)
    if wanted:
        u, v = sheet.place(*wanted)
        if math.dist((u, v), (x, y)) > 2 * RADIUS:
            sheet.pen.line((u, v, x, y), INK)
        sheet.pen.ellipse((u - RADIUS, v - RADIUS, u + RADIUS, v + RADIUS), outline=WANTED, width=3)
    for lean in (-7, 7):
        sheet.pen.line((x - 7, y - lean, x + 7, y + lean), SEEN, 3)
    return sheet.png()


def of_areas(screen: Size, wanted: Box, seen: Box) -> bytes:
    sheet = _Sheet(screen, f"Thick frame: it should show {list(wanted)}.", f"Thin frame: it shows {list(seen)}.")
    for box, colour, width in ((wanted, WANTED, 5), (seen, SEEN, 2)):
        (left, right), (top, bottom) = map(sorted, zip(sheet.place(*box[:2]), sheet.place(*box[2:]), strict=True))
        sheet.pen.rectangle((left, top, right, bottom), outline=colour, width=width)
    return sheet.png()
