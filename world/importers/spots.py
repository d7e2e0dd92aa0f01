"""The places along an outline where a doorway might go."""

import math

import numpy as np
import shapely
from attrs import evolve, frozen
from numpy.typing import ArrayLike
from shapely import Polygon

from world._spatial import Space
from world.importers.geojson import Points
from world.importers.outlines import polygons_in
from world.importers.shells import WALL_M
from world.importers.surroundings import Shapes

_SPOT_SPACING_M = 1.0
_MOST_SPOTS_ON_A_WALL = 65
# How far a curved wall may stray from the line between a doorway's jambs.
BOW_M = 0.12
# How far a wall with no straight stretch, such as one traced from pixels, may stray from its general line.
_JAGGED_M = 0.75
JAMB_M = 0.04


@frozen(eq=False)
class Spots:
    """Places on an outline, each with the direction that leads out of the building."""

    middles: Points
    outward: Points
    width_m: float
    recess_m: float = 0.0
    """How far behind its spot a jagged wall may lie."""

    @property
    def depth_m(self) -> float:
        """How far in an opening must go to be through the wall."""
        return self.recess_m + BOW_M + WALL_M

    def only(self, chosen: ArrayLike) -> "Spots":
        return evolve(
            self, middles=self.middles[np.asarray(chosen)], outward=self.outward[np.asarray(chosen)]
        )

    def points(self, out_m: float, aside_m: float = 0.0) -> Points:
        return self.middles + self.outward * out_m + self.outward[:, ::-1] * (-aside_m, aside_m)

    def strips(self, from_m: float, to_m: float, margin_m: float = 0.0) -> Shapes:
        """Rectangles as wide as the doorway, between two distances out from the wall's face."""
        half = self.width_m / 2 + margin_m
        corners = [(from_m, -half), (to_m, -half), (to_m, half), (from_m, half)]
        return np.asarray(shapely.polygons(np.stack([self.points(*each) for each in corners], axis=1)))

    def strip(self, from_m: float, to_m: float, margin_m: float = 0.0) -> Polygon:
        """For a single spot."""
        strip: Polygon = self.strips(from_m, to_m, margin_m)[0]
        return strip

    def ground(self, space: Space, out_m: float) -> Points:
        """The lowest ground across each doorway's width, at a distance out."""
        across = [space.drape(self.points(out_m, side * self.width_m / 2)) for side in (-1, 0, 1)]
        lowest: Points = np.min(across, axis=0)
        return lowest


def spots_off_jagged_walls(footprint: Polygon, width_m: float) -> Spots:
    [general_line] = polygons_in(footprint.simplify(_JAGGED_M))
    spots = spots_around(general_line, width_m)
    return evolve(spots, middles=spots.points(_JAGGED_M), recess_m=2 * _JAGGED_M)


def spots_around(footprint: Polygon, width_m: float) -> Spots:
    """Those near the middle of long walls come first."""
    jambs, merits = [], []
    for ring in shapely.get_rings(shapely.orient_polygons(footprint)):
        corners = shapely.get_coordinates(ring)
        lengths = np.hypot(*np.diff(corners, axis=0).T)
        ends = np.cumsum([0.0, *lengths])
        along = []
        for start, length in zip(ends.tolist(), lengths.tolist(), strict=False):
            # The outermost spots are as near the corners as a doorway can be.
            play_m = max(0.0, (length - width_m) / 2 - WALL_M - BOW_M - JAMB_M)
            each_way = min(math.ceil(play_m / _SPOT_SPACING_M), _MOST_SPOTS_ON_A_WALL // 2)
            offsets = np.linspace(-play_m, play_m, 2 * each_way + 1)
            along.append(start + length / 2 + offsets)
            merits.append(length / 2 - 2 * np.abs(offsets))
        sides = (np.concatenate(along)[:, None] + (-width_m / 2, width_m / 2)) % ends[-1]
        jambs.append(np.stack([np.interp(sides, ends, axis) for axis in corners.T], axis=-1))
    left, right = np.vstack(jambs)[np.argsort(-np.concatenate(merits), kind="stable")].transpose(1, 0, 2)
    spans = np.hypot(*(right - left).T)
    is_straight = spans > 0.98 * width_m
    along_wall = (right - left)[is_straight] / spans[is_straight, None]
    return Spots((left + right)[is_straight] / 2, along_wall[:, ::-1] * (1, -1), width_m)
