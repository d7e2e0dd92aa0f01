"""About how much memory a thing's parts take while it is loaded. Most of it is their entries in the grid of solids."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from protocol.blueprints import AssetPart
from protocol.values import PrimitiveShape
from world.designs.placement import prism_outline
from world.designs.ribbons import centre_line

FREE_HEFT_BYTES = 24 * 1024

_BYTES_A_SOLID, _BYTES_A_CELL, _BYTES_A_POINT = 128, 24, 16
# A thing that is posed, damaged or draped has outlines of its own.
_BYTES_AN_OUTLINE = 144
_OUTLINED = PrimitiveShape.RIBBON, PrimitiveShape.PRISM
_CELL_M = 4
# For its edges, whichever way it is turned.
_SPARE_CELLS = 1.5


def heft_bytes(parts: Iterable[AssetPart]) -> int:
    """Beyond what is free. A part that is not solid counts too, since it can be made so."""
    total = 0.0
    for part in parts:
        total += _BYTES_A_POINT * len(part.path or ())
        outline = _BYTES_AN_OUTLINE if part.primitive in _OUTLINED and not part.draped else 0
        for width_m, depth_m in _plans(part):
            cells = (width_m / _CELL_M + _SPARE_CELLS) * (depth_m / _CELL_M + _SPARE_CELLS)
            total += _BYTES_A_SOLID + outline + _BYTES_A_CELL * cells
    return max(0, round(total) - FREE_HEFT_BYTES)


def _plans(part: AssetPart) -> Iterator[tuple[float, float]]:
    """The width and depth of each solid that it can have."""
    if part.draped:
        yield 0.0, 0.0
    elif part.primitive == PrimitiveShape.RIBBON:
        yield from ((part.scale.x, math.dist(*ends)) for ends in pairwise(centre_line(part)))
    elif part.primitive == PrimitiveShape.PRISM and part.path:
        xs, zs = zip(*prism_outline(part), strict=True)
        yield max(xs) - min(xs), max(zs) - min(zs)
    else:
        yield part.scale.x, part.scale.z
