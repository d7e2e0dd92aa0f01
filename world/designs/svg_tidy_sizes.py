"""Lengths, view boxes, and the transform that fits one into a viewport."""

import math
import re
from xml.etree.ElementTree import Element

from protocol.problems import quoted
from world.designs.svg_tidy_reading import CannotTidy

Size = tuple[float, float]

NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
_PIXELS_IN = {"": 1.0, "px": 1.0, "in": 96.0, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16.0}
_SHARES = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}


def settle_size(root: Element) -> Size:
    """Gives the root a view box, and a size in pixels or none. Returns the view box's size."""
    stated = [root.attrib.pop(name, "") for name in ("width", "height")]
    width, height = (_pixels(each) or 0.0 for each in stated)
    for name in ("x", "y", "style:width", "style:height"):
        root.attrib.pop(name, None)
    if has_size := width > 0 and height > 0:
        root.attrib |= {"width": spelled(width), "height": spelled(height)}
    box = _view_box(root) or ([0, 0, width, height] if has_size else None)
    if box is None:
        raise CannotTidy("has neither a viewBox nor a width and a height, so the size of one tile is unknown")
    root.set("viewBox", spelled(*box))
    return box[2], box[3]


def length(text: str, whole: float) -> float:
    """In user units. A percentage is of `whole`."""
    pixels = _pixels(text.removesuffix("%"))
    if pixels is None:
        raise CannotTidy(f"has the length {quoted(text)}; give it in px, mm, cm, in, pt or %")
    return pixels * whole / 100 if text.endswith("%") else pixels


def fitting(element: Element, size: Size) -> str:
    """The transform that puts a symbol's view box into a viewport of that size."""
    box = _view_box(element)
    if box is None:
        return ""
    left, top, width, height = box
    across, down = size[0] / width, size[1] / height
    aspect = element.get("preserveAspectRatio", "")
    if "none" not in aspect:
        across = down = (max if "slice" in aspect else min)(across, down)
    aligned = re.search("x(Min|Mid|Max)Y(Min|Mid|Max)", aspect)
    share_x, share_y = (_SHARES[each] for each in (aligned.groups() if aligned else ("Mid", "Mid")))
    x = (size[0] - width * across) * share_x - left * across
    y = (size[1] - height * down) * share_y - top * down
    return f"matrix({spelled(across, 0, 0, down, x, y)})"


def spelled(*numbers: float) -> str:
    return " ".join(f"{each:.9g}" for each in numbers)


def _pixels(text: str) -> float | None:
    number = NUMBER.match(text)
    unit = _PIXELS_IN.get(text[number.end() :].strip().lower()) if number else None
    return float(number[0]) * unit if number and unit and math.isfinite(float(number[0]) * unit) else None


def _view_box(element: Element) -> list[float] | None:
    """None for one that is missing or of no use."""
    box = [float(each) for each in NUMBER.findall(element.get("viewBox", element.get("viewbox", "")))]
    element.attrib.pop("viewbox", None)
    return box if len(box) == 4 and all(map(math.isfinite, box)) and min(box[2:]) > 0 else None
