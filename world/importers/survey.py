"""A file, read and checked and laid out in metres, before any world is opened."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from attrs import frozen
from shapely import LineString, Polygon
from shapely.errors import GEOSException

from protocol.limits import WORLD_REACH_M
from protocol.problems import quoted
from world.importers import limits, paints
from world.importers.documents import read_documents
from world.importers.geojson import Feature, Points, Remark, read_collection
from world.importers.limits import Unbuildable
from world.importers.outlines import GRID_M, STRAIGHT_WITHIN_M, repaired
from world.importers.projection import LonLat, project
from world.importers.tags import Measure, Tags, count, length_m, measure_m, says, word

LEVEL_M = 3.0
DEFAULT_HEIGHT_M = 3 * LEVEL_M
LANE_M = 3.25
OUTSIDE_THE_WORLD = f"it lies outside the world, which reaches {WORLD_REACH_M / 1000:g} km each way"

_LEVEL_KEYS = ("building:levels", "building_levels", "levels", "num_floors")
_HEIGHTS = (
    Measure("height", length_m),
    Measure("building:height", length_m),
    *(Measure(key, count, LEVEL_M) for key in _LEVEL_KEYS),
)
_WIDTHS = (Measure("width", length_m), Measure("lanes", count, LANE_M))
_ONE_STOREY = frozenset(["shed", "garage", "garages", "carport", "hut", "kiosk", "roof", "bungalow"])
# What OpenStreetMap calls the polygons and lines that are neither buildings nor roads.
_OTHER_THINGS = (
    *("landuse", "natural", "leisure", "amenity", "boundary", "place"),
    *("water", "waterway", "railway", "power", "barrier", "route"),
)
_ROAD_CLASSES = {
    **dict.fromkeys(["motorway", "trunk"], (11.0, paints.ASPHALT)),
    "primary": (9.0, paints.ASPHALT),
    "secondary": (8.0, paints.ASPHALT),
    "tertiary": (7.0, paints.ASPHALT),
    "service": (3.5, paints.ASPHALT),
    "cycleway": (2.0, paints.ASPHALT),
    "pedestrian": (5.0, paints.FLAGSTONES),
    **dict.fromkeys(["footway", "corridor"], (1.8, paints.FLAGSTONES)),
    "steps": (1.8, paints.STAIRS),
    "track": (3.0, paints.EARTH),
    **dict.fromkeys(["path", "bridleway"], (1.5, paints.EARTH)),
}
_ANY_OTHER_ROAD = (5.5, paints.ASPHALT)


@frozen
class Building:
    feature: int
    tags: Tags
    footprints: list[Polygon]
    height_m: float


@frozen
class Road:
    feature: int
    tags: Tags
    lines: list[LineString]
    squares: list[Polygon]
    width_m: float
    paving: paints.Paving


@frozen
class Survey:
    """Coordinates are metres east and north of `origin`."""

    origin: LonLat | None
    works: list[Building | Road]
    skipped: list[Remark]
    warnings: list[Remark]


def survey_file(path: Path, origin: LonLat | None = None) -> Survey:
    """Raises `UnusableFile`. Without an `origin`, takes the middle of the file."""
    collection = read_collection(read_documents(path))
    projected = project(collection.features, collection.crs, origin)
    survey = Survey(projected.origin, [], collection.skipped + projected.skipped, [])
    for feature in projected.features:
        try:
            survey.works.extend(list(_works(feature, survey.warnings)))
        except Unbuildable as reason:
            survey.skipped.append(Remark(feature.index, str(reason)))
    return survey


def _works(feature: Feature, warnings: list[Remark]) -> Iterator[Building | Road]:
    if not np.abs(np.vstack(feature.paths)).max() <= 2 * WORLD_REACH_M:
        raise Unbuildable(OUTSIDE_THE_WORLD)
    tags, polygons, lines = feature.tags, feature.polygons, feature.lines
    if says(tags, "building") or says(tags, "building:part"):
        # Some converters write every closed way as a line.
        yield _building(feature, polygons or [[line] for line in lines], warnings)
        if polygons and lines:
            yield _road(feature, lines, [], warnings)
    elif says(tags, "highway") or says(tags, "area:highway"):
        if word(tags, "area") == "no" or says(tags, "junction"):
            polygons, lines = [], feature.paths
        elif says(tags, "area") and not polygons and all(map(_is_closed, lines)):
            polygons, lines = [[line] for line in lines], []
        yield _road(feature, lines, polygons, warnings)
    else:
        _require_no_other_thing(feature)
        if polygons:
            yield _building(feature, polygons, warnings)
        if lines:
            yield _road(feature, lines, [], warnings)


def _require_no_other_thing(feature: Feature) -> None:
    tags = feature.tags
    if feature.polygons and word(tags, "building") == "no":
        raise Unbuildable("it is tagged building=no")
    if feature.polygons and any(measure.key in tags for measure in _HEIGHTS):
        return
    for key in _OTHER_THINGS:
        if says(tags, key):
            raise Unbuildable(f"it is tagged {key}={quoted(tags[key])}, and neither building nor highway")


def _building(feature: Feature, polygons: list[list[Points]], warnings: list[Remark]) -> Building:
    footprints = _areas(polygons)
    height_m = measure_m(feature.tags, _HEIGHTS, lambda text: warnings.append(Remark(feature.index, text)))
    if height_m is None:
        height_m = LEVEL_M if word(feature.tags, "building") in _ONE_STOREY else DEFAULT_HEIGHT_M
    if height_m > limits.MAX_HEIGHT_M:
        raise Unbuildable(f"it is {height_m:,.10g} m high, and the limit is {limits.MAX_HEIGHT_M:,} m")
    return Building(feature.index, feature.tags, footprints, height_m)


def _road(
    feature: Feature, paths: list[Points], polygons: list[list[Points]], warnings: list[Remark]
) -> Road:
    tags = feature.tags
    lines = [line for path in paths if (line := _centre_line(path))]
    if not lines and not polygons:
        raise Unbuildable("its line has no length")
    if (total_m := sum(line.length for line in lines)) > limits.MAX_ROAD_LENGTH_M:
        raise Unbuildable(f"it is {total_m:,.0f} m long, and the limit is {limits.MAX_ROAD_LENGTH_M:,} m")
    kind = word(tags, "highway", "area:highway").removesuffix("_link")
    usual_width_m, usual_paving = _ROAD_CLASSES.get(kind, _ANY_OTHER_ROAD)
    width_m = measure_m(tags, _WIDTHS, lambda text: warnings.append(Remark(feature.index, text)))
    if width_m and width_m > limits.MAX_ROAD_WIDTH_M:
        width_m = limits.MAX_ROAD_WIDTH_M
        warnings.append(Remark(feature.index, f"it was narrowed to the limit of {width_m} m"))
    squares = _areas(polygons) if polygons else []
    paving = paints.paving_of(tags, usual_paving)
    return Road(feature.index, tags, lines, squares, width_m or usual_width_m, paving)


def _areas(polygons: list[list[Points]]) -> list[Polygon]:
    try:
        areas = repaired(polygons)
    except GEOSException as error:
        raise Unbuildable(f"its outline could not be repaired: {error}") from error
    if not areas:
        raise Unbuildable("its outline encloses no area")
    corners = shapely.bounds(areas)
    if (span_m := (corners[:, 2:] - corners[:, :2]).max()) > limits.MAX_AREA_SPAN_M:
        raise Unbuildable(f"it is {span_m:,.0f} m across, and the limit is {limits.MAX_AREA_SPAN_M:,} m")
    return areas


def _centre_line(path: Points) -> LineString | None:
    """The same line whichever end it was written from."""
    if len(path) < 2:
        return None
    line = shapely.normalize(LineString(np.round(path / GRID_M) * GRID_M)).simplify(STRAIGHT_WITHIN_M)
    return line if isinstance(line, LineString) and line.length >= 0.05 else None


def _is_closed(line: Points) -> bool:
    return len(line) > 3 and bool((line[0] == line[-1]).all())
