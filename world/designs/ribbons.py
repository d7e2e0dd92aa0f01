"""The two edges of a ribbon, mitred at its bends."""

import math
from itertools import pairwise

from protocol.blueprints import AssetPart

Point = tuple[float, float]

# A hairpin's mitre would otherwise run away to infinity.
LONGEST_MITRE_IN_HALF_WIDTHS = 4.0


def centre_line(part: AssetPart) -> list[Point]:
    if part.path:
        return [(point.x, point.z) for point in part.path]
    return [(0.0, -part.scale.z / 2), (0.0, part.scale.z / 2)]


def ribbon_edges(part: AssetPart) -> tuple[list[Point], list[Point]]:
    """The left and the right edge in the part's own frame, with one point of each for each of the path's."""
    line = centre_line(part)
    normals = [_rightward(a, b) for a, b in pairwise(line)]
    half_width = part.scale.x / 2
    left, right = [], []
    for (x, z), before, after in zip(line, [normals[0], *normals], [*normals, normals[-1]], strict=True):
        across_x, across_z = _mitre(before, after)
        left.append((x - across_x * half_width, z - across_z * half_width))
        right.append((x + across_x * half_width, z + across_z * half_width))
    return left, right


def _rightward(a: Point, b: Point) -> Point:
    length = math.dist(a, b)
    return ((b[1] - a[1]) / length, (a[0] - b[0]) / length) if length else (1.0, 0.0)


def _mitre(before: Point, after: Point) -> Point:
    sum_x, sum_z = before[0] + after[0], before[1] + after[1]
    length = math.hypot(sum_x, sum_z)
    if length < 1e-9:
        return before
    stretch = min(2 / length, LONGEST_MITRE_IN_HALF_WIDTHS)
    return sum_x / length * stretch, sum_z / length * stretch
