"""Composites of like pieces in a square, up to the largest that an account may save."""

import math
from collections.abc import Callable, Sequence

from attrs import frozen

from protocol.actions import SaveBlueprint
from protocol.blueprints import AssetPart, BlueprintPart, PathPoint, ProceduralAssetDefinition
from protocol.values import BlueprintId, PrimitiveShape, WorldPosition
from world.core.world import Quotas
from world.designs.heft import heft_bytes
from world.designs.limits import (
    MAX_COMPOSITE_ENTITIES,
    MAX_COMPOSITE_PARTS,
    MAX_COMPOSITE_POINTS,
    MAX_SIDEWAYS_M,
)

LONGEST_SIDE = math.isqrt(MAX_COMPOSITE_ENTITIES)
_MOST_PARTS_EACH = MAX_COMPOSITE_PARTS // MAX_COMPOSITE_ENTITIES
_MOST_CORNERS_EACH = MAX_COMPOSITE_POINTS // MAX_COMPOSITE_PARTS
_STOREY_M = 1.5


@frozen
class Estate:
    parts: tuple[AssetPart, ...]
    """Of each piece."""
    apart_m: float

    def save(
        self, side: int, ground: Callable[[float, float], float], save: Callable[[SaveBlueprint], BlueprintId]
    ) -> BlueprintId:
        """Each piece is a design of its own, and stands on `ground`, which is measured from the root.

        The root is the south-west piece. Each includes the next to the east, and a row's first the next row.
        """

        def piece(column: int, row: int) -> BlueprintId:
            steps = [(1, 0)] * (column + 1 < side) + [(0, 1)] * (column == 0 and row + 1 < side)
            includes = []
            for east, north in steps:
                x, z = (column + east) * self.apart_m, (row + north) * self.apart_m
                rise_m = ground(x, z) - ground(column * self.apart_m, row * self.apart_m)
                offset = WorldPosition(east * self.apart_m, rise_m, north * self.apart_m)
                includes.append(BlueprintPart(piece(column + east, row + north), offset))
            return save(draft(self.parts, includes))

        return piece(0, 0)


def draft(parts: Sequence[AssetPart], includes: Sequence[BlueprintPart] = ()) -> SaveBlueprint:
    visual = ProceduralAssetDefinition("Block", tuple(parts))
    return SaveBlueprint("Block", "building", visual, includes=tuple(includes))


def tower(storeys: int, corners: int, width_m: float, east_m: float = 0.0) -> tuple[AssetPart, ...]:
    """Solid prisms, one on another. With four corners they are squares."""
    bearings = [math.tau * (number + 0.5) / corners for number in range(corners)]
    radius_m = width_m / 2 / math.cos(math.pi / corners)
    outline = tuple(PathPoint(radius_m * math.sin(each), radius_m * math.cos(each)) for each in bearings)
    return tuple(
        AssetPart(
            f"storey_{number}",
            PrimitiveShape.PRISM,
            position=WorldPosition(east_m, number * _STOREY_M, 0.0),
            scale=WorldPosition(1.0, _STOREY_M, 1.0),
            solid=True,
            path=outline,
        )
        for number in range(storeys)
    )


def largest(width_m: float, apart_m: float, east_m: float = 0.0) -> Estate:
    """With `LONGEST_SIDE`, it has as many pieces, parts and path points as the limits and the usual quotas allow."""
    parts = tower(_MOST_PARTS_EACH, _MOST_CORNERS_EACH, width_m, east_m)
    while MAX_COMPOSITE_ENTITIES * heft_bytes(parts) > Quotas().part_bytes:
        parts = parts[:-1]
    return Estate(parts, apart_m)


ORDINARY = Estate(tower(4, 4, 8.0), 16.0)
LARGEST = largest(24.0, 32.0)
WIDEST = largest(2.0 * MAX_SIDEWAYS_M, 2.0 * MAX_SIDEWAYS_M)
HEAPED = largest(24.0, 0.0, east_m=16.0)
"""No piece's origin is within another, so each tries to cut a pad under all the rest."""
