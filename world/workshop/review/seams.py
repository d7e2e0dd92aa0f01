"""Cuts standing room where declared rooms meet, so that each cell of a course is in one room or in none."""

import numpy as np
import shapely
from shapely import Polygon

from world.designs.layout import Layout
from world.workshop.review.allowance import Allowance
from world.workshop.review.patches import Patch

_AT_AN_EXIT_M = 0.5
_COST_OF_A_CORNER = 8


class Seams:
    def __init__(self, layout: Layout) -> None:
        lines = [(volume, shapely.LinearRing(volume.outline)) for volume in layout.volumes.values()]
        # A square at each exit, or a wide opening would be crossed only at its middle.
        for way in layout.exits.values():
            for volume in (layout.volumes[name] for name in (way.from_, way.to) if name):
                at = shapely.Point(volume.nearest_on_outline(way.position.x, way.position.z))
                lines.append((volume, at.buffer(_AT_AN_EXIT_M, cap_style="square").exterior))
        self._lines = np.array([line for _, line in lines], object)
        self._lows, self._highs = np.array([(volume.low.y, volume.high.y) for volume, _ in lines]).T

    def cut(self, patch: Patch, corners: Allowance) -> list[Polygon]:
        """Pieces whose shared edges have the same ends."""
        level = self._lines[(self._lows <= patch.y) & (patch.y < self._highs)]
        lines = [patch.plan.boundary, *level[shapely.intersects(patch.plan, level)]]
        if len(lines) == 1 or corners.is_spent:
            return [patch.plan]
        net = shapely.union_all(lines)
        if not corners.spend(_COST_OF_A_CORNER * int(shapely.get_num_coordinates(net))):
            return [patch.plan]
        faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(net)))
        return list(faces[shapely.contains(patch.plan, shapely.point_on_surface(faces))]) or [patch.plan]
