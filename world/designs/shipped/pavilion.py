"""An eight-sided pavilion that wears a different drawing on nearly everything."""

import math
from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.values import AssetMaterial
from world.designs.shipped import drawings
from world.designs.shipped.kit import (
    CONE,
    CUBE,
    CYLINDER,
    PRISM,
    SPHERE,
    Paint,
    Piece,
    design,
    on_bearing,
    piece,
)

STEP_RADIUS_M = 4.6
_COLUMN_RADIUS_M = 3.6
_FLOOR_Y = 0.36
_CEILING_Y = 3.3

_STEP = Paint(AssetMaterial.STONE, "#b9b2a4", drawings.MASONRY)
_FLOOR = Paint(AssetMaterial.WHITE, "#ffffff", drawings.ROSETTE)
_BRICK = Paint(AssetMaterial.RED, "#ffffff", drawings.BRICK)
_FRIEZE = Paint(AssetMaterial.YELLOW, "#ffffff", drawings.CHEVRON, 2)
_CUSHION = Paint(AssetMaterial.LEAVES, "#ffffff", drawings.TARTAN, 3)
_BENCH = Paint(AssetMaterial.WOOD, "#a87b4d", drawings.PLANKS, 1.5)
_ROOF = Paint(AssetMaterial.BLUE, "#4d9a94", drawings.SHINGLES)
_MARBLE = Paint(AssetMaterial.WHITE, "#f3eee2")
_GILT = Paint(AssetMaterial.YELLOW, "#e2b24a")
_CORNER_BEARINGS = tuple(22.5 + 45 * corner for corner in range(8))


def pattern_pavilion() -> SaveBlueprint:
    """Open to the four compass points, with a bench in each of the bays between."""
    pieces = [
        _octagon("step", STEP_RADIUS_M, (-0.5, _FLOOR_Y / 2), _STEP),
        _octagon("floor", 4.1, (_FLOOR_Y / 2, _FLOOR_Y), _FLOOR),
        _octagon("frieze", 3.95, (_CEILING_Y, _CEILING_Y + 0.5), _FRIEZE),
        _octagon("cornice", 4.2, (_CEILING_Y + 0.5, _CEILING_Y + 0.6), _MARBLE),
        piece("roof", CONE, (0, _CEILING_Y + 1.6, 0), (9.2, 2.0, 9.2), _ROOF, solid=True, tag="roof"),
        piece("lantern", CYLINDER, (0, 0.85, 0), (1.3, 0.9, 1.3), _FRIEZE, parent="roof"),
        piece("cap", CONE, (0, 0.85, 0), (2.0, 0.8, 2.0), _ROOF, parent="lantern"),
        piece("finial", SPHERE, (0, 0.45, 0), (0.28, 0.28, 0.28), _GILT, parent="cap"),
    ]
    for number, bearing in enumerate(_CORNER_BEARINGS, 1):
        pieces += _column(number, bearing)
    for number, bearing in enumerate((45, 135, 225, 315), 1):
        pieces += _bay(number, bearing)
    return design("Pattern Pavilion", "building", pieces)


def _octagon(name: str, radius_m: float, span: tuple[float, float], paint: Paint) -> Piece:
    outline = [on_bearing(bearing, radius_m) for bearing in _CORNER_BEARINGS]
    return piece(
        name, PRISM, (0, span[0], 0), (1, span[1] - span[0], 1), paint, path=outline, solid=True, tag=name
    )


def _column(number: int, bearing: float) -> Iterator[Piece]:
    x, z = on_bearing(bearing, _COLUMN_RADIUS_M)
    height, name = _CEILING_Y - _FLOOR_Y - 0.3, f"column_{number}"
    at = (x, (_FLOOR_Y + _CEILING_Y) / 2, z)
    yield piece(name, CYLINDER, at, (0.3, height, 0.3), _MARBLE, yaw=bearing, solid=True, tag="column")
    for end, sign in (("base", -1), ("capital", 1)):
        yield piece(
            f"{end}_{number}",
            CUBE,
            (0, sign * (height + 0.15) / 2, 0),
            (0.44, 0.15, 0.44),
            _MARBLE,
            parent=name,
        )


def _bay(number: int, bearing: float) -> Iterator[Piece]:
    x, z = on_bearing(bearing, _COLUMN_RADIUS_M * math.cos(math.radians(22.5)))
    wall = f"parapet_{number}"
    yield piece(wall, CUBE, (x, _FLOOR_Y + 0.44, z), (2.6, 0.9, 0.2), _BRICK, yaw=bearing, solid=True)
    yield piece(f"coping_{number}", CUBE, (0, 0.48, 0), (2.6, 0.06, 0.27), _MARBLE, parent=wall)
    yield piece(f"bench_{number}", CUBE, (0, -0.24, -0.33), (2.0, 0.4, 0.46), _BENCH, parent=wall, solid=True)
    yield piece(f"cushion_{number}", CUBE, (0, -0.01, -0.33), (1.9, 0.06, 0.42), _CUSHION, parent=wall)
