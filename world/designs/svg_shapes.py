"""Roughly how much of its tile each shape in a drawing covers."""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_find_numbers = re.compile(_NUMBER).findall
_find_commands = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*)", re.IGNORECASE).findall
_find_transforms = re.compile(r"\b(\w+)\s*\(([^()]*)\)").findall
_ARGUMENTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}
_CIRCLE = np.exp(np.linspace(0, 2j * np.pi, 33))
_LARGEST = 1e9
_NO_AREA = 1e-15


def numbers(text: str) -> list[float]:
    return [_bounded(each) for each in _find_numbers(text)]


def number(text: str | None, default: float = 0.0, whole: float = 1.0) -> float:
    """A percentage is of `whole`, and any other unit is ignored."""
    if not text or not (found := numbers(text)):
        return default
    return found[0] * whole / 100 if "%" in text else found[0]


def transform_of(text: str) -> Floats:
    matrix = np.eye(3)
    for name, arguments in _find_transforms(text):
        match name, numbers(arguments):
            case "matrix", [a, b, c, d, e, f]:
                step = [[a, c, e], [b, d, f]]
            case "translate", [x, *others]:
                step = [[1, 0, x], [0, 1, sum(others)]]
            case "scale", [x, *others]:
                step = [[x, 0, 0], [0, others[0] if others else x, 0]]
            case "rotate", [degrees, *about]:
                x, y = about if len(about) == 2 else (0, 0)
                c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
                step = [[c, -s, x - c * x + s * y], [s, c, y - s * x - c * y]]
            case _:  # A skew changes no area.
                continue
        matrix = matrix @ np.array([*step, [0, 0, 1]])
    return matrix


def measure(name: str, element: Element, to_tile: Floats, size: tuple[float, float]) -> tuple[float, float]:
    """The area and the length of outline that lie in the unit square, where `to_tile` puts the tile."""
    rings = [ring for ring in _rings(name, element, size) if len(ring) > 1]
    if not rings:
        return 0.0, 0.0
    points, lengths = np.concatenate(rings), [len(ring) for ring in rings]
    # Pressing the points into the tile clips an upright rectangle exactly, and other shapes nearly.
    x, y = (row[0] * points.real + row[1] * points.imag + row[2] for row in to_tile[:2])
    x, y = x.clip(0, 1), y.clip(0, 1)
    ends = np.cumsum(lengths)
    starts, onward = ends - lengths, np.arange(1, len(x) + 1)
    onward[ends - 1] = starts
    areas = np.abs(np.add.reduceat(x * y[onward] - x[onward] * y, starts)) / 2
    steps = np.hypot(x[onward] - x, y[onward] - y)
    steps[ends - 1] = 0
    # Rings are compared in pairs, and one with no area can be written in a single letter.
    has_area = areas > _NO_AREA
    areas = areas[has_area]
    # A ring within the box of an odd number of larger ones is taken for a hole.
    is_within = areas[:, None] < areas
    for along in (x, y):
        low, high = (each.reduceat(along, starts)[has_area] for each in (np.minimum, np.maximum))
        is_within &= (low[:, None] >= low) & (high[:, None] <= high)
    return abs(float(areas @ (1 - 2 * (is_within.sum(axis=1) % 2)))), float(steps.sum())


def _bounded(text: str) -> float:
    return min(max(float(text), -_LARGEST), _LARGEST)


def _rings(name: str, element: Element, size: tuple[float, float]) -> Iterator[list[complex]]:
    def point(x: str, y: str) -> complex:
        return complex(number(element.get(x), whole=size[0]), number(element.get(y), whole=size[1]))

    if name == "rect":
        corner, across = point("x", "y"), point("width", "height")
        yield [corner, corner + across.real, corner + across, corner + across.imag * 1j, corner]
    elif name in ("circle", "ellipse"):
        radii = point("r", "r") if name == "circle" else point("rx", "ry")
        yield (point("cx", "cy") + radii.real * _CIRCLE.real + 1j * radii.imag * _CIRCLE.imag).tolist()
    elif name == "line":
        yield [point("x1", "y1"), point("x2", "y2")]
    elif name in ("polygon", "polyline"):
        yield from _path(f"M{element.get('points', '')}{'Z' * (name == 'polygon')}")
    elif name == "path":
        yield from _path(element.get("d", ""))


def _path(data: str) -> Iterator[list[complex]]:
    """A curve becomes its middle and its end."""
    ring = [0j]
    for letter, text in _find_commands(data):
        kind = letter.lower()
        if kind not in _ARGUMENTS:
            yield [*ring, ring[0]]
            ring = ring[:1]
            continue
        values, count = _arc_numbers(text) if kind == "a" else numbers(text), _ARGUMENTS[kind]
        for first in range(0, len(values) - count + 1, count):
            given, here = values[first : first + count], ring[-1]
            origin = here if letter.islower() else 0j
            if kind == "h":
                ring.append(complex(origin.real + given[0], here.imag))
            elif kind == "v":
                ring.append(complex(here.real, origin.imag + given[0]))
            elif kind == "a":
                ring += _arc(here, origin + complex(*given[5:]), given)
            else:
                *controls, end = (origin + complex(given[i], given[i + 1]) for i in range(0, count, 2))
                if kind == "m" and not first:
                    yield ring
                    ring = []
                elif controls:
                    pull = 0.75 if kind == "c" else 0.5
                    ring.append((1 - pull) * (here + end) / 2 + pull * sum(controls) / len(controls))
                ring.append(end)
    yield ring


def _arc_numbers(text: str) -> list[float]:
    """An arc's two flags need nothing after them: `011` is 0, 1 and 1."""
    values: list[float] = []
    for word in _find_numbers(text):
        while len(values) % 7 in (3, 4) and word[:1] in ("0", "1"):
            values.append(float(word[0]))
            word = word[1:]
        values += numbers(word)
    return values


def _arc(start: complex, end: complex, given: list[float]) -> list[complex]:
    """Taken to be part of a circle."""
    half_chord = abs(end - start) / 2
    if half_chord < 1e-9 or not given[0] * given[1]:
        return [end]
    half_turn = math.asin(min(half_chord / math.sqrt(abs(given[0] * given[1])), 1))
    half_turn = (math.pi - half_turn if given[3] else half_turn) * (1 if given[4] else -1)
    centre = (start + end) / 2 + 1j * (end - start) / 2 / math.tan(half_turn)
    step = complex(math.cos(half_turn / 3), math.sin(half_turn / 3))
    return [*(centre + (start - centre) * step**i for i in range(1, 6)), end]
