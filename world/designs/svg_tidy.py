"""From an SVG as an editor exports it to one that the allowlist takes, and that looks the same."""

from xml.etree.ElementTree import tostring

from world.designs.limits import MAX_DRAWING_BYTES
from world.designs.svg import SVG_NAMESPACE, check_drawing
from world.designs.svg_tidy_decimals import shorten_numbers
from world.designs.svg_tidy_reading import CannotTidy, read_export
from world.designs.svg_tidy_redrawing import redraw
from world.designs.svg_tidy_sizes import settle_size
from world.designs.svg_tidy_styles import apply_styles

__all__ = ["CannotTidy", "tidy_drawing"]


def tidy_drawing(svg: str) -> str:
    """One that is already allowed comes back untouched, and so keeps its identity. Raises `CannotTidy`."""
    if not check_drawing(svg):
        return svg
    export = read_export(svg)
    apply_styles(export)
    size = settle_size(export)
    drawing = redraw(export, size)
    drawing.attrib = {"xmlns": SVG_NAMESPACE, **drawing.attrib}
    if len(tostring(drawing, "utf-8")) > MAX_DRAWING_BYTES:
        shorten_numbers(drawing, min(size))
    tidied = tostring(drawing, "unicode").replace(" />", "/>")
    if complaints := check_drawing(tidied):
        raise CannotTidy(*(f"once tidied, {each}" for each in complaints))
    return tidied
