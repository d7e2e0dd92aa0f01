"""Whether a prism's outline is a simple polygon."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from world.designs.limits import (
    IN_A_LINE_M,
    MIN_OUTLINE_AREA_M2,
    MIN_POINT_SPACING_M,
    ROUNDING_M,
    TOUCHING_M,
)
from world.designs.ribbons import Point


def signed_area(outline: Sequence[Point]) -> float:
    """Square metres: positive when the ring runs anticlockwise on a map with north at the top."""
    origin_x, origin_z = outline[0]
    ring = [(x - origin_x, z - origin_z) for x, z in outline]
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(ring, [*ring[1:], ring[0]], strict=True)) / 2


def outline_faults(outline: Sequence[Point]) -> list[str]:
    """What keeps three or more finite points from being a simple polygon: one fault of a kind to a point."""
    count = len(outline)
    index = np.arange(count)
    after = (index + 1) % count
    points = np.array([complex(x, z) for x, z in outline])
    offsets = points[None, :] - points[:, None]
    distances = np.abs(offsets)
    close = distances < MIN_POINT_SPACING_M - ROUNDING_M
    close[index, index] = False

    # Row i sees every point from edge i: `along` it from its start, and `beside` it to the left.
    lengths = distances[index, after]
    seen = offsets * (offsets[index, after].conj() / np.maximum(lengths, TOUCHING_M))[:, None]
    along, beside = seen.real, seen.imag
    sides = np.where(np.abs(beside) > TOUCHING_M, np.sign(beside), 0.0)
    straddled = sides * sides[:, after] < 0
    on_edge = (sides == 0) & (along > 0) & (along < lengths[:, None]) & ~close & ~close[after]
    # An edge's own ends lie on it, and the points next to those are reported as in a line.
    for step in (-1, 0, 1, 2):
        on_edge[index, (index + step) % count] = False

    following = after[after]
    bulges = np.abs(beside[index, following]) * lengths
    in_a_line = bulges < IN_A_LINE_M * distances[index, following]
    in_a_line &= ~close[index, after] & ~close[after, following] & ~close[index, following]

    faults = [
        f"outline points {i} and {j} coincide, so the outline touches itself; "
        f"points must be at least {MIN_POINT_SPACING_M} m apart"
        for i, j in _first_in_each_row(close, symmetric=True)
    ]
    faults += [
        f"outline points {i}, {after[i]} and {following[i]} lie in a line; drop point {after[i]}"
        for i in in_a_line.nonzero()[0]
    ]
    faults += [
        f"outline point {j} lies on the edge from {i} to {after[i]}, so the outline touches itself"
        for i, j in _first_in_each_row(on_edge, symmetric=False)
    ]
    crossings = [
        f"the edge from outline point {i} to {after[i]} crosses the edge from {j} to {after[j]}"
        for i, j in _first_in_each_row(straddled & straddled.T, symmetric=True)
    ]
    # The lobes of a crossed ring cancel, so its area says nothing.
    if not crossings and abs(signed_area(outline)) < MIN_OUTLINE_AREA_M2:
        faults.append("the outline encloses no area")
    return faults + crossings


def _first_in_each_row(pairs: NDArray[np.bool_], *, symmetric: bool) -> Iterator[tuple[int, int]]:
    if pairs.any():
        pairs = np.triu(pairs) if symmetric else pairs
        rows = np.flatnonzero(pairs.any(axis=1))
        yield from zip(rows.tolist(), pairs[rows].argmax(axis=1).tolist(), strict=True)
