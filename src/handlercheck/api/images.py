"""The API's rules for an image block."""

import base64
import io
import math
from collections.abc import Iterator

from handlercheck.api.problems import DOCS, Json, Problem, brief

MAX_BASE64_BYTES = 10 * 1024 * 1024
MAX_SIDE = 8000
MAX_TOOLSET_SIDE = 2576
MAX_TOOLSET_TOKENS = 4784
_TOKEN_SIDE = 28
_MEDIA_TYPES = {"JPEG": "image/jpeg", "PNG": "image/png", "GIF": "image/gif", "WEBP": "image/webp"}

VISION = f"{DOCS}/build-with-claude/vision"
UNREADABLE = Problem(
    "image-unreadable",
    "must",
    "An image is a JPEG, PNG, GIF or WebP file in plain base64.",
    "Send source={type: base64, media_type, data}, with the whole file in data and no data: prefix.",
    VISION,
)
MEDIA_TYPE = Problem(
    "image-media-type",
    "must",
    "An image's media_type names the format of its data.",
    "Take media_type from the encoder or from the file's first bytes, not from a constant or the file's name.",
    VISION,
)
TOO_HEAVY = Problem(
    "image-too-heavy",
    "must",
    "An image is at most 10 MB in base64.",
    "Scale the image down or compress it, or answer with an error.",
    VISION,
)
TOO_LARGE = Problem(
    "image-too-large",
    "must",
    f"No side of an image is over {MAX_SIDE} px.",
    "Scale the image down, or answer with an error.",
    VISION,
)
TOO_LARGE_FOR_TOOLSET = Problem(
    "toolset-image-too-large",
    "must",
    f"A toolset's image is at most {MAX_TOOLSET_SIDE} px a side and {MAX_TOOLSET_TOKENS} tokens.",
    "Scale screenshots down, and scale the model's coordinates back up.",
    VISION,
)


def image_problems(block: Json, *, in_toolset: bool = False) -> Iterator[Problem]:
    source = block.get("source")
    if isinstance(source, dict) and source.get("type") in ("url", "file"):
        return
    if not isinstance(source, dict) or source.get("type") != "base64" or not isinstance(source.get("data"), str):
        yield UNREADABLE.seen(f"the source is {brief(source)}")
        return
    if len(source["data"]) > MAX_BASE64_BYTES:
        yield TOO_HEAVY.seen(f"the data is {len(source['data']):,} bytes")
        return
    try:
        media_type, width, height = describe_image(source["data"])
    except ValueError as error:
        yield UNREADABLE.seen(f"{error}: {brief(source['data'], 40)}")
        return
    if source.get("media_type") != media_type:
        yield MEDIA_TYPE.seen(f"media_type is {brief(source.get('media_type'))}, and the data is {media_type}")
    tokens = math.ceil(width / _TOKEN_SIDE) * math.ceil(height / _TOKEN_SIDE)
    if max(width, height) > MAX_SIDE:
        yield TOO_LARGE.seen(f"the image is {width}x{height}")
    elif in_toolset and (max(width, height) > MAX_TOOLSET_SIDE or tokens > MAX_TOOLSET_TOKENS):
        yield TOO_LARGE_FOR_TOOLSET.seen(f"the image is {width}x{height}, {tokens} tokens")


def describe_image(data: str) -> tuple[str, int, int]:
    """The media type, width and height of a base64 image, without decoding its pixels. Raises ValueError."""
    from PIL import Image

    try:
        raw = base64.b64decode(data, validate=True)
    except ValueError:
        raise ValueError("the data is not base64") from None
    try:
        with Image.open(io.BytesIO(raw), formats=list(_MEDIA_TYPES)) as image:
            image.verify()
            # Pillow calls a JPEG with several frames MPO.
            return _MEDIA_TYPES.get(image.format or "", "image/jpeg"), *image.size
    except Image.DecompressionBombError:
        raise ValueError(f"the image is far over {MAX_SIDE} px a side") from None
    except (OSError, SyntaxError, IndexError):
        raise ValueError("the data is not a whole image in one of these formats") from None
