"""Measurements of outlines seen from above."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

Floats = NDArray[np.float64]


def grown(plan: BaseGeometry, by_m: float) -> BaseGeometry:
    """With its corners cut off just outside the true round, so that straight gaps keep their exact width."""
    return plan.buffer(by_m, join_style="mitre", mitre_limit=1.05)


def polygons(plan: BaseGeometry, least_m2: float = 1e-6) -> list[Polygon]:
    return [each for each in shapely.get_parts(plan) if isinstance(each, Polygon) and each.area > least_m2]


def breadth_m(plan: BaseGeometry) -> float:
    """The shorter side of the rectangle with the same area and perimeter, so a bent wall has its thickness."""
    quarter = plan.length / 4
    return quarter - math.sqrt(max(0.0, quarter * quarter - plan.area))


def middle(plan: BaseGeometry) -> tuple[float, float]:
    """A point that is within it, whatever its shape."""
    point = plan.centroid if plan.contains(plan.centroid) else plan.representative_point()
    return point.x, point.y


def scattered(plan: BaseGeometry, across: int = 5) -> Floats:
    """Points spread evenly within it: n × 2, and at least one."""
    west, south, east, north = plan.bounds
    shares = (np.arange(across) + 0.5) / across
    xs, zs = (
        np.repeat(west + shares * (east - west), across),
        np.tile(south + shares * (north - south), across),
    )
    within = shapely.contains_xy(plan, xs, zs)
    return np.column_stack((xs[within], zs[within])) if within.any() else np.array([middle(plan)])


def edges_of(rings: Sequence[Floats]) -> shapely.STRtree:
    """Each straight stretch of some runs of points."""
    ends = np.concatenate([np.stack((ring[:-1], ring[1:]), axis=1) for ring in rings])
    return shapely.STRtree(np.asarray(shapely.linestrings(ends)))


def along_edge(plan: BaseGeometry, count: int) -> Floats:
    """Points spread evenly round its boundary."""
    shares = (np.arange(count) + 0.5) / count
    return shapely.get_coordinates(shapely.line_interpolate_point([plan.boundary], shares, normalized=True))
