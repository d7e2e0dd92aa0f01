"""Surveyed outlines, repaired and cut into the simple polygons that prisms stand on."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from world.designs.limits import IN_A_LINE_M, MIN_POINT_SPACING_M, PRISM_POINTS
from world.designs.ribbons import Point
from world.importers.geojson import Points
from world.importers.limits import MAX_CROSSINGS, Unbuildable

GRID_M = 0.001
# Degrees are published to about a centimetre. A smaller kink is rounding, and would end a slide along a wall.
STRAIGHT_WITHIN_M = 0.009


def polygons_in(geometry: BaseGeometry) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return [part for part in parts if isinstance(part, Polygon) and not part.is_empty]


def repaired(polygons: Sequence[Sequence[Points]]) -> list[Polygon]:
    """The ground that some rings enclose, as separate valid polygons, the same however they were written."""
    enclosed = shapely.union_all([_enclosed(rings) for rings in polygons])
    found = []
    for polygon in polygons_in(shapely.normalize(shapely.set_precision(enclosed, GRID_M))):
        straightened = shapely.set_precision(polygon, 0).simplify(STRAIGHT_WITHIN_M)
        found += polygons_in(shapely.normalize(_valid(straightened)))
    # A sliver too thin for a prism is what is left of a spike, or of two lines that nearly met.
    return [polygon for polygon in found if not polygon.buffer(-MIN_POINT_SPACING_M).is_empty]


def prism_outlines(region: BaseGeometry) -> list[list[Point]]:
    """Outlines that pass as prisms', and that meet edge to edge to cover `region`."""
    outlines = []
    for polygon in _well_spaced(region):
        ring = _corners(polygon.exterior.coords[:-1])
        if not polygon.interiors and len(ring) <= PRISM_POINTS.most:
            outlines.append(ring)
            continue
        try:
            outlines += map(_corners, _gathered(_triangles(polygon)))
        except GEOSException:
            # GEOS gives up on some holes that touch other rings. Each cut leaves one hole fewer.
            if not polygon.interiors:
                raise
            outlines += [outline for half in _cut_through_a_hole(polygon) for outline in prism_outlines(half)]
    return [outline for outline in outlines if len(outline) >= PRISM_POINTS.least]


def _valid(geometry: BaseGeometry) -> BaseGeometry:
    return shapely.make_valid(geometry, method="structure", keep_collapsed=False)


def _enclosed(rings: Sequence[Points]) -> BaseGeometry:
    _require_untangled(rings)
    # The largest ring is the outer one, wherever it was listed. Any that lies outside it is another wing.
    areas = sorted((_valid(Polygon(ring)) for ring in rings if len(ring) >= 3), key=lambda area: -area.area)
    if not areas:
        return Polygon()
    outer, wings, holes = areas[0], [], []
    for area in areas[1:]:
        if outer.intersection(area).area <= area.area / 2:
            wings.append(area)
        elif area.area < outer.area:
            holes.append(area)
    return shapely.union_all([outer, *wings]).difference(shapely.union_all(holes))


def _require_untangled(rings: Sequence[Points]) -> None:
    """The time that a repair takes grows with the crossings, of which a scribble has millions."""
    if sum(map(len, rings)) ** 2 < 2 * MAX_CROSSINGS:
        return
    edges = np.asarray(
        shapely.linestrings(np.vstack([np.stack([r, np.roll(r, 1, axis=0)], 1) for r in rings]))
    )
    tree, crossings = shapely.STRtree(edges), 0
    for batch in np.array_split(edges, len(edges) // 100 + 1):
        crossings += tree.query(batch, predicate="crosses").shape[1]
        if crossings > 2 * MAX_CROSSINGS:
            raise Unbuildable(f"its outline crosses itself more than {MAX_CROSSINGS:,} times")


def _well_spaced(region: BaseGeometry) -> Iterator[Polygon]:
    for polygon in polygons_in(shapely.set_precision(region, GRID_M)):
        if polygon.minimum_clearance < MIN_POINT_SPACING_M:
            yield from polygons_in(shapely.set_precision(polygon, MIN_POINT_SPACING_M))
        else:
            yield polygon


def _cut_through_a_hole(polygon: Polygon) -> list[BaseGeometry]:
    west, south, east, north = polygon.buffer(1.0).bounds
    hole = max((Polygon(ring) for ring in polygon.interiors), key=lambda hole: hole.area)
    x = round(hole.centroid.x, 2)
    if not hole.bounds[0] < x < hole.bounds[2]:
        return [polygon.union(hole)]
    return [
        polygon.intersection(shapely.box(*half))
        for half in ((west, south, x, north), (x, south, east, north))
    ]


def _triangles(polygon: Polygon) -> list[list[Point]]:
    """Anticlockwise, with no corners but the polygon's own."""
    triangles = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(polygon)))
    corners = np.reshape(shapely.get_coordinates(triangles), (-1, 4, 2))[:, :3]
    return [[(x, z) for x, z in triangle] for triangle in corners.tolist()]


def _gathered(triangles: Sequence[Sequence[Point]]) -> Iterator[list[Point]]:
    """Joins triangles into rings. One that brings a new corner can neither close a hole nor pinch the ring."""
    apex_of = {edge: apex for a, b, c in triangles for edge, apex in _edges(a, b, c)}
    for a, b, c in triangles:
        if (a, b) not in apex_of:
            continue
        after = {a: b, b: c, c: a}
        for edge, _ in _edges(a, b, c):
            del apex_of[edge]
        frontier = deque(after.items())
        while frontier and len(after) < PRISM_POINTS.most:
            start, end = frontier.popleft()
            apex = apex_of.get((end, start))
            if apex is not None and apex not in after:
                for edge, _ in _edges(end, start, apex):
                    del apex_of[edge]
                after[start], after[apex] = apex, end
                frontier += [(start, apex), (apex, end)]
        ring = [a]
        while after[ring[-1]] != a:
            ring.append(after[ring[-1]])
        yield ring


def _edges(a: Point, b: Point, c: Point) -> list[tuple[tuple[Point, Point], Point]]:
    return [((a, b), c), ((b, c), a), ((c, a), b)]


def _corners(ring: Sequence[Sequence[float]]) -> list[Point]:
    """A ring without the points that the validator would call in a line."""
    corners = deque((x, z) for x, z in ring)
    kept_in_a_row = 0
    while 3 <= len(corners) > kept_in_a_row:
        if _is_in_line(corners[-1], corners[0], corners[1]):
            corners.popleft()
            kept_in_a_row = 0
        else:
            corners.rotate(-1)
            kept_in_a_row += 1
    return list(corners)


def _is_in_line(a: Point, b: Point, c: Point) -> bool:
    twice_area = abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
    return twice_area <= 1.01 * IN_A_LINE_M * math.dist(a, c)
