"""Words, scales and smooth marks on a picture."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]
Spot = tuple[float, float]

INK = (44, 52, 64)
FAINT_INK = (104, 114, 128)
PAPER = (250, 250, 247)
_SMOOTHING = 4


def write(
    picture: Image.Image, at: Spot, text: str, anchor: str = "mm", size: int = 13, colour: Colour = INK
) -> None:
    """One line, by Pillow's anchors. The font has little beyond ASCII."""
    mask, left, top = _lettered(text, anchor, size)
    picture.paste(colour, (round(at[0]) + left, round(at[1]) + top), mask)


def width_of(text: str, size: int = 13) -> int:
    return _lettered(text, "mm", size)[0].width


def fill(picture: Image.Image, corners: Sequence[Spot], colour: Colour) -> None:
    """A polygon with smooth edges, which may be far larger than the picture."""
    xs, ys = zip(*corners, strict=True)
    left, top = max(math.floor(min(xs)), 0), max(math.floor(min(ys)), 0)
    right, bottom = min(math.ceil(max(xs)), picture.width), min(math.ceil(max(ys)), picture.height)
    if left < right and top < bottom:
        mask = Image.new("L", ((right - left) * _SMOOTHING, (bottom - top) * _SMOOTHING))
        ImageDraw.Draw(mask).polygon(
            [((x - left) * _SMOOTHING, (y - top) * _SMOOTHING) for x, y in corners], 255
        )
        picture.paste(colour, (left, top), mask.reduce(_SMOOTHING))


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is `least` or more."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * each for each in (1, 2, 5, 10) if power * each >= least)


def multiples(step: float, low: float, high: float) -> list[float]:
    return [round(step * each, 9) + 0.0 for each in range(math.ceil(low / step), math.floor(high / step) + 1)]


def figure(metres: float) -> str:
    return f"{metres:.10g}"


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=1024)
def _lettered(text: str, anchor: str, size: int) -> tuple[Image.Image, int, int]:
    left, top, right, bottom = map(int, _font(size).getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, _font(size), anchor)
    return mask, left, top
