"""Rounds coordinates to what can be seen, for a drawing that is too long as it is."""

import math
import re
from xml.etree.ElementTree import Element

from world.designs.svg_tidy_sizes import NUMBER

_STEPS_TO_A_TILE = 10_000
# An arc's centre moves by the square root of an error in its ends.
_MORE_PLACES_FOR_ARCS = 3
_COORDINATES = ("x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "x1", "y1", "x2", "y2")
_find_stretches = re.compile(r"(matrix|scale)\s*\(([^()]*)\)").findall


def shorten_numbers(element: Element, side: float) -> None:
    """`side` is the tile's shorter side in the parent's units. Definitions have units of their own, and stay."""
    for kind, numbers in _find_stretches(element.get("transform", "")):
        factors = [float(each) for each in NUMBER.findall(numbers)[: 4 if kind == "matrix" else 2]]
        side /= max(map(abs, factors), default=1) or 1
    if element.tag == "defs" or not 1e-9 < side < math.inf:
        return
    places = max(0, math.ceil(math.log10(_STEPS_TO_A_TILE / side)))
    for name, value in element.items():
        if name == "d":
            element.set(name, _path(value, places + _MORE_PLACES_FOR_ARCS * ("a" in value.lower())))
        elif name == "points":
            element.set(name, _joined([_rounded(each, places) for each in NUMBER.findall(value)]))
        elif name in _COORDINATES and element.tag != "svg" and NUMBER.fullmatch(value):
            element.set(name, _rounded(value, places))
    for child in element:
        shorten_numbers(child, side)


def _path(path: str, places: int) -> str:
    commands = []
    for command, arguments in re.findall(r"([A-DF-Za-df-z])([^A-DF-Za-df-z]*)", path):
        numbers: list[str] = []
        at = 0
        while found := NUMBER.search(arguments, at):
            # An arc's flags are one digit each, and need nothing after them.
            is_flag = command in "Aa" and len(numbers) % 7 in (3, 4)
            numbers.append(found[0][0] if is_flag else _rounded(found[0], places))
            at = found.start() + 1 if is_flag else found.end()
        commands.append(command + _joined(numbers))
    return "".join(commands)


def _rounded(number: str, places: int) -> str:
    whole, _, fraction = f"{float(number):.{places}f}".partition(".")
    fraction = fraction.rstrip("0")
    return f"{whole.removesuffix('0') if whole in ('0', '-0') else whole}.{fraction}" if fraction else whole


def _joined(numbers: list[str]) -> str:
    return " ".join(numbers).replace(" -", "-")
