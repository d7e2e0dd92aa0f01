"""A pitched roof whose gables face front and back."""

import math
from collections.abc import Iterator

from world.designs.shipped.kit import CUBE, CYLINDER, WEDGE, Paint, Piece, Triple, piece
from world.disks.scenery.paints import TIMBER

_THICKNESS_M = 0.1


def gabled_roof(
    eaves_y: float, size: Triple, gable: Paint, covering: Paint, overhang_m: float
) -> Iterator[Piece]:
    """Tipped parts stop nothing, so the covering lies on solid wedges, which fill `size`."""
    run, rise, depth = size[0] / 2, size[1], size[2]
    slope, length = math.atan2(rise, run), math.hypot(run, rise) + overhang_m
    x = length / 2 * math.cos(slope) + _THICKNESS_M / 2 * math.sin(slope)
    y = eaves_y + rise - length / 2 * math.sin(slope) + _THICKNESS_M / 2 * math.cos(slope)
    for side, sign in (("west", -1), ("east", 1)):
        at, loft = (sign * run / 2, eaves_y + rise / 2, 0), (depth, rise, run)
        yield piece(f"{side}_loft", WEDGE, at, loft, gable, yaw=-90 * sign, solid=True, tag="roof")
        sheet, roll = (length, _THICKNESS_M, depth + 1.2 * overhang_m), -sign * math.degrees(slope)
        yield piece(f"{side}_roof", CUBE, (sign * x, y, 0), sheet, covering, roll=roll, tag="roof")
    ridge = (0.2, depth + 1.2 * overhang_m + 0.06, 0.2)
    yield piece("ridge", CYLINDER, (0, eaves_y + rise + 0.06, 0), ridge, TIMBER, pitch=90)
