"""Which area an image shows can be read back, whatever a handler did to it on the way."""

import base64
import io

import pytest
from PIL import Image, ImageDraw, ImageOps

from handlercheck.computer import pattern

SCREEN = (1280, 800)
WHOLE = (0, 0, *SCREEN)


def read(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return pattern.read(base64.b64encode(file.getvalue()).decode())


def with_cursor(image):
    ImageDraw.Draw(image).polygon([(60, 40), (60, 58), (72, 52)], "black", "white")
    return image


TREATMENTS = {
    "as it is": read,
    "stretched": lambda image: read(image.resize((1024, 768))),
    "shrunk": lambda image: read(image.resize((200, 125), Image.Resampling.NEAREST)),
    "poor jpeg": lambda image: read(image, "JPEG", quality=20),
    "webp": lambda image: read(image, "WEBP", quality=30),
    "gif": lambda image: read(image, "GIF"),
    "dithered": lambda image: read(image.resize(SCREEN).convert("P")),
    "black bars": lambda image: read(ImageOps.pad(image, (800, 800)), "JPEG"),
    "white bar": lambda image: read(ImageOps.pad(image, (1400, 500), color="white", centering=(0, 0)), "JPEG"),
    "with a cursor": lambda image: read(with_cursor(image)),
}


@pytest.mark.parametrize("blue", pattern.BLUES)
@pytest.mark.parametrize("box", [WHOLE, (294, 248, 844, 495), (1000, 0, 1280, 300)], ids=str)
@pytest.mark.parametrize("treatment", TREATMENTS)
def test_the_area_is_read_back(treatment, box, blue):
    view = TREATMENTS[treatment](pattern.render(SCREEN, blue).crop(box))
    assert view.blue == blue
    assert view.area == pytest.approx(
        [at / side for at, side in zip(box, SCREEN * 2, strict=True)], abs=pattern.PRECISION
    )


@pytest.mark.parametrize("box", [(200, 538, 1085, 654), (30, 100, 110, 700), (941, 296, 1005, 336)], ids=str)
def test_a_coarse_palette_lowers_the_precision_enough(box):
    view = read(pattern.render(SCREEN).crop(box).quantize(method=Image.Quantize.FASTOCTREE))
    assert view.area == pytest.approx([at / side for at, side in zip(box, SCREEN * 2, strict=True)], abs=view.precision)
    assert view.precision < 0.1


def test_a_lossless_image_has_full_precision():
    assert read(pattern.render(SCREEN)).precision == pattern.PRECISION


def test_the_bars_of_a_letterbox_are_found():
    assert read(ImageOps.pad(pattern.render(SCREEN), (1024, 768))).content == pytest.approx((0, 64, 1024, 704), abs=4)


@pytest.mark.parametrize("colour", ["black", "white", "navy"])
def test_a_blank_image_is_not_the_screen(colour):
    view = read(Image.new("RGB", SCREEN, colour))
    assert (view.area, view.grey) == (None, False)


@pytest.mark.parametrize("box", [WHOLE, (0, 0, 294, 495), (294, 248, 844, 495)], ids=str)
def test_swapped_channels_are_not_the_screen(box):
    assert read(Image.merge("RGB", pattern.render(SCREEN).crop(box).split()[::-1])).area is None


def test_a_grey_image_says_that_it_cannot_be_read():
    assert read(pattern.render(SCREEN).convert("L")).grey


@pytest.mark.parametrize("data", ["", "not base64!", base64.b64encode(b"\x89PNG\r\n\x1a\nrest").decode()])
def test_what_is_no_image_gives_no_view(data):
    assert pattern.read(data) is None
