"""The floor, walls and roof that stand on one footprint, before any doorway is cut."""

from attrs import frozen
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from world._spatial import Space
from world.importers.levels import ground_range

WALL_M = 0.25
FLOOR_M = 0.1
FOOTING_M = 0.25
"""How far foundations and steps go below the lowest ground under them."""
LOWEST_DOORWAY_M = 1.8
_THICKEST_ROOF_M = 0.25
_THINNEST_ROOF_M = 0.05


@frozen
class Shell:
    """Levels are heights in the world."""

    footprint: Polygon
    rooms: BaseGeometry
    """What the walls leave of the footprint: nothing, in the very smallest."""
    lowest_ground: float
    base: float
    """The highest ground under the footprint, from which the building's height is measured."""
    floor: float
    ceiling: float
    top: float


def shell_on(space: Space, footprint: Polygon, height_m: float) -> Shell:
    lowest, base = ground_range(space, footprint)
    floor_m = min(FLOOR_M, height_m / 3)
    # A low building's roof gives up its thickness to leave headroom.
    spare_m = height_m - floor_m - LOWEST_DOORWAY_M - _THINNEST_ROOF_M
    roof_m = min(max(spare_m, _THINNEST_ROOF_M), _THICKEST_ROOF_M, height_m / 3)
    rooms = footprint.buffer(-WALL_M, join_style="mitre", mitre_limit=2)
    return Shell(footprint, rooms, lowest, base, base + floor_m, base + height_m - roof_m, base + height_m)
