"""The picture on the suite's screen, and what a screenshot of it says.

Red grows from left to right and green from top to bottom, so a line fitted through any image of the screen
gives the area that it shows, however it was scaled or compressed. Blue is the same everywhere. It tells the
picture from the bars of a letterbox, and one painting from the next.
"""

import base64
import io
from dataclasses import dataclass
from statistics import linear_regression, median

from PIL import Image, ImageChops

from handlercheck.computer.events import Box, Size

LOW, LEVELS = 24, 208  # clear of 0 and 255, where JPEG clips
BLUES = (70, 190)
DECOY_BLUE = 150
BLUE_SLACK = 14
PRECISION = 3 / LEVELS  # of the screen's width or height
MAX_ERROR = 8  # levels between the fitted line and a typical sample
WIDEST_STAIR = 16  # levels that a palette may merge into one; taken for granted where an axis shows a single level
MAX_PIXELS = 8000 * 8000
SAMPLES = 256


@dataclass(frozen=True)
class View:
    """What an image shows. Without `area`, it is not the pattern."""

    size: Size
    content: Box | None = None  # where the pattern lies in the image
    area: Box | None = None  # which part of the screen that is, with 0 and 1 as its edges
    blue: int | None = None
    precision: float = PRECISION  # of `area`
    grey: bool = False  # it shows something, but without the colours that say what


def ramp(length: int) -> bytes:
    return bytes(LOW + (2 * position + 1) * LEVELS // (2 * length) for position in range(length))


def render(size: Size, blue: int = BLUES[0]) -> Image.Image:
    red = Image.frombytes("L", (size[0], 1), ramp(size[0])).resize(size, Image.Resampling.NEAREST)
    green = Image.frombytes("L", (1, size[1]), ramp(size[1])).resize(size, Image.Resampling.NEAREST)
    return Image.merge("RGB", (red, green, Image.new("L", size, blue)))


def read(data: str) -> View | None:
    """Read an image in base64. None if it cannot be decoded, which the rules for results report."""
    try:
        with Image.open(io.BytesIO(base64.b64decode(data))) as file:
            if file.width * file.height > MAX_PIXELS:
                return None
            image = file.convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None
    step = (max(1, image.width // SAMPLES), max(1, image.height // SAMPLES))
    small = image.reduce(step, (0, 0, image.width - image.width % step[0], image.height - image.height % step[1]))
    red, green, blue = small.split()
    if not any(ImageChops.difference(red, other).getbbox() for other in (green, blue)):
        return View(image.size, grey=len(set(red.tobytes())) > LEVELS // 16)
    for mark in (*BLUES, DECOY_BLUE):
        if found := _locate(small, mark):
            (left, top, right, bottom), area, jump = found
            content = (left * step[0], top * step[1], right * step[0], bottom * step[1])
            return View(image.size, content, area, mark, max(PRECISION, jump / LEVELS))
    return View(image.size)


def _locate(image: Image.Image, mark: int) -> tuple[Box, Box, int] | None:
    """Where the pattern with this blue lies in the image, the area that it shows, and its coarsest step."""
    red, green, blue = image.split()
    mask = blue.point([255 * (abs(level - mark) <= BLUE_SLACK) for level in range(256)])
    across, down = _extent(mask, (image.width, 1)), _extent(mask, (1, image.height))
    if across is None or down is None:
        return None
    box = (across[0], down[0], across[1], down[1])
    row, column = (box[2] - box[0], 1), (1, box[3] - box[1])
    reds, greens = _profile(red.crop(box), row), _profile(green.crop(box), column)
    x, y = _ends(reds), _ends(greens)
    drift = _ends(_profile(blue.crop(box), row))
    # With red and blue swapped, a stripe of the gradient passes for the mark. There, blue changes more than red.
    if x and y and drift and abs(drift[1] - drift[0]) <= abs(x[1] - x[0]):
        return box, (x[0], y[0], x[1], y[1]), max(_jump(reds), _jump(greens))
    return None


def _profile(band: Image.Image, size: Size) -> bytes:
    return band.resize(size, Image.Resampling.BOX).tobytes()


def _extent(mask: Image.Image, size: Size) -> tuple[int, int] | None:
    """The columns or rows that are mostly pattern. Stray matches along the edge of a bar are too thin to count."""
    profile = _profile(mask, size)
    least = max(8, max(profile) // 2)
    inside = [position for position, share in enumerate(profile) if share >= least]
    return (inside[0], inside[-1] + 1) if inside else None


def _inner(levels: bytes) -> range:
    margin = len(levels) // 16  # samples next to a bar are mixed with it
    return range(margin, len(levels) - margin)


def _jump(levels: bytes) -> int:
    """A palette turns the gradient into stairs, and a place is then known only to within one of them."""
    return max((abs(levels[at] - levels[at - 2]) for at in _inner(levels)[2:]), default=0) or WIDEST_STAIR


def _ends(levels: bytes) -> tuple[float, float] | None:
    """Where on the screen a row of samples begins and ends."""
    positions = _inner(levels)
    if len(positions) < 2:
        return None
    slope, start = linear_regression([at + 0.5 for at in positions], [levels[at] + 0.5 - LOW for at in positions])
    if median(abs(start + slope * (at + 0.5) + LOW - levels[at]) for at in positions) > MAX_ERROR:
        return None
    return start / LEVELS, (start + slope * len(levels)) / LEVELS
