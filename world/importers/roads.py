"""Lines and paved squares, as draped ribbons."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import shapely
from shapely import LineString, Polygon

from protocol.blueprints import AssetPart
from protocol.limits import MAX_PATH_POINTS
from protocol.values import PrimitiveShape, WorldPosition
from world._spatial import Space
from world.core.area import Area
from world.designs.limits import MAX_SIDEWAYS_M, MIN_POINT_SPACING_M
from world.designs.ribbons import LONGEST_MITRE_IN_HALF_WIDTHS, Point
from world.importers.outlines import polygons_in
from world.importers.paints import Paving
from world.importers.sections import Section, path_from, sections_at

# Deep enough that an edge meets the ground even where the ground bends under the road.
_THICKNESS_M = 0.2
_STRIP_M = 1.5
_LONGEST_STRETCH_M = 12.0
# Halved by a cut, a stretch still has ends that count as two points.
_SHORTEST_STRETCH_M = 2.5 * MIN_POINT_SPACING_M


def road_sections(space: Space, line: LineString, width_m: float, paving: Paving) -> Iterator[Section]:
    return _sections(space, [line], width_m, paving)


def square_sections(space: Space, square: Polygon, paving: Paving) -> Iterator[Section]:
    """Only ribbons drape, so a square is strips side by side, and a border that hides their ends."""
    inner = square.buffer(-_STRIP_M / 2, join_style="mitre", mitre_limit=1.5)
    if inner.is_empty:
        return _sections(space, [square.exterior], _STRIP_M / 3, paving)
    west, south, east, north = inner.bounds
    rows = [LineString([(west, z), (east, z)]) for z in np.arange(south + _STRIP_M / 2, north, _STRIP_M)]
    strips = [each for each in shapely.get_parts(shapely.intersection(inner, rows)) if each.length]
    return _sections(space, [*shapely.get_rings(polygons_in(inner)), *strips], _STRIP_M, paving)


def _sections(space: Space, lines: Sequence[LineString], width_m: float, paving: Paving) -> Iterator[Section]:
    # An origin is on a whole metre, and a sharp bend's mitre reaches well beyond the centre line.
    widest_m = 2 * (MAX_SIDEWAYS_M - 1 - LONGEST_MITRE_IN_HALF_WIDTHS * width_m / 2)
    groups: list[tuple[Area, list[list[Point]]]] = []
    for piece in (piece for line in lines for piece in _pieces(line, widest_m)):
        for index, (area, pieces) in enumerate(groups):
            joined = Area.around([(area.west, area.south), (area.east, area.north), *piece])
            if _span_m(joined) <= widest_m:
                groups[index] = joined, [*pieces, piece]
                break
        else:
            groups.append((Area.around(piece), [piece]))
    for area, pieces in groups:
        x, z = float(round((area.west + area.east) / 2)), float(round((area.south + area.north) / 2))
        origin = WorldPosition(x, space.ground(x, z), z)
        ribbons = [_ribbon(number, origin, piece, width_m, paving) for number, piece in enumerate(pieces, 1)]
        yield from sections_at(origin, ribbons)


def _pieces(line: LineString, widest_m: float) -> Iterator[list[Point]]:
    """Cuts fall in the middle of a straight stretch, where two square ends meet exactly."""
    points = _spaced(line)
    if len(points) < 2:
        return
    if points[0] == points[-1]:
        seam = _between(points[0], points[1], 0.5)
        points = [seam, *points[1:], seam]
    piece = [points[0]]
    for start, end in pairwise(points):
        count = math.ceil(math.dist(start, end) / _LONGEST_STRETCH_M)
        for index in range(count):
            # Whatever is taken on must leave room to reach the middle of the stretch after it.
            span_m = _span_m(Area.around([*piece, _between(start, end, (index + 1) / count)]))
            if span_m > widest_m - _LONGEST_STRETCH_M / 2 or len(piece) == MAX_PATH_POINTS - 1:
                cut = _between(start, end, (index + 0.5) / count)
                yield [*piece, cut]
                piece = [cut]
        piece.append(end)
    yield piece


def _spaced(line: LineString) -> list[Point]:
    """The line's points, without those that crowd a neighbour. Its ends stay where they are."""
    first, *middle, last = [(x, z) for x, z in line.coords]
    points = [first]
    for point in middle:
        if math.dist(points[-1], point) >= 2 * _SHORTEST_STRETCH_M:
            points.append(point)
    while points and math.dist(points[-1], last) < _SHORTEST_STRETCH_M:
        points.pop()
    return [*points, last]


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _span_m(area: Area) -> float:
    return max(area.east - area.west, area.north - area.south)


def _ribbon(
    number: int, origin: WorldPosition, points: Sequence[Point], width_m: float, paving: Paving
) -> AssetPart:
    return AssetPart(
        id=f"paving_{number}",
        primitive=PrimitiveShape.RIBBON,
        position=WorldPosition(0.0, round(paving.top_m - _THICKNESS_M / 2, 9), 0.0),
        scale=WorldPosition(width_m, _THICKNESS_M, 1.0),
        material=paving.paint.material,
        colour=paving.paint.colour,
        semantic_tag="paving",
        path=path_from(origin, points),
        draped=True,
    )
