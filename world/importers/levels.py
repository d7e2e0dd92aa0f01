"""The exact range of the ground under an outline."""

import numpy as np
import shapely
from shapely import Polygon

from protocol.limits import HEIGHTMAP_SPACING_M
from world._spatial import Space
from world.importers.geojson import Points

# The ground is flat between its creases, which are where x, z or x − z is a whole number of cells.
_CREASES = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, -1.0]]) / HEIGHTMAP_SPACING_M


def ground_range(space: Space, outline: Polygon) -> tuple[float, float]:
    """The lowest and the highest. Each is at a corner, at a crease in an edge, or at a heightmap point."""
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(outline)]
    starts, ends = np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings])
    crossings = [_crossings(starts, ends, crease) for crease in _CREASES]
    heights = space.drape(np.vstack([starts, *crossings, _heightmap_points(outline)]))
    return float(heights.min()), float(heights.max())


def _crossings(starts: Points, ends: Points, crease: Points) -> Points:
    before, after = starts @ crease, ends @ crease
    first = np.floor(np.minimum(before, after)) + 1
    counts = (np.floor(np.maximum(before, after)) + 1 - first).astype(np.int64)
    edge = np.repeat(np.arange(len(starts)), counts)
    crossed = first[edge] + np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]
    share = (crossed - before[edge]) / (after - before)[edge]
    points: Points = starts[edge] + (ends - starts)[edge] * share[:, None]
    return points


def _heightmap_points(outline: Polygon) -> Points:
    west, south, east, north = np.array(outline.bounds) / HEIGHTMAP_SPACING_M
    columns, rows = np.meshgrid(np.arange(np.ceil(west), east), np.arange(np.ceil(south), north))
    points: Points = np.column_stack([columns.ravel(), rows.ravel()]) * HEIGHTMAP_SPACING_M
    return points[shapely.contains_xy(outline, points[:, 0], points[:, 1])]
