"""Small GeoJSON files drawn in metres, and ways to look over what an import made of them."""

import json
import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import shapely
from pyproj import Geod
from shapely import LineString, Polygon

from world.core.area import Area
from world.importers.survey import survey_file
from world.importers.town import import_town

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "town.geojson"
ORIGIN = (10.0, 45.0)
SETTLER_M = 1.75
FLAT_GROUND = 10.0
FLOOR_M = 0.1
SKY = 5_000.0
_EARTH = Geod(ellps="WGS84")


def degrees(points, origin=ORIGIN):
    """By bearing and distance over the ellipsoid, which shares no code with the importer's projection."""
    return [
        list(_EARTH.fwd(*origin, math.degrees(math.atan2(x, z)), math.hypot(x, z))[:2]) for x, z in points
    ]


def metres(lon_lats, origin):
    lons, lats = np.transpose(lon_lats)
    bearings, _, distances = _EARTH.inv(
        np.full_like(lons, origin[0]), np.full_like(lats, origin[1]), lons, lats
    )
    return np.column_stack([np.sin(np.radians(bearings)), np.cos(np.radians(bearings))]) * distances[:, None]


def rectangle(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def circle(radius, count, x=0, z=0):
    turns = np.linspace(0, 2 * math.pi, count, endpoint=False)
    return list(zip(x + radius * np.cos(turns), z + radius * np.sin(turns), strict=True))


def feature(kind, coordinates, properties=None):
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": kind, "coordinates": coordinates},
    }


def polygon(*rings, **properties):
    return feature("Polygon", [degrees([*ring, ring[0]]) for ring in rings], properties)


def line(*points, **properties):
    return feature("LineString", degrees(points), properties)


def collection(*features, **members):
    return {"type": "FeatureCollection", **members, "features": list(features)}


def saved(folder, document):
    path = folder / "town.geojson"
    path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    return path


def features_near(file, origin, radius_m):
    """Those that come within `radius_m` of `origin`, untouched."""

    def is_near(member):
        corners = shapely.get_coordinates(shapely.geometry.shape(member["geometry"]))
        return np.hypot(*metres(corners, origin).T).min() < radius_m

    return list(filter(is_near, json.loads(file.read_bytes())["features"]))


def bring_in(world, folder, *features, at=(0.0, 0.0)):
    return import_town(world, survey_file(saved(folder, collection(*features)), ORIGIN), at)


def things(world, entity_type, reach_m=400):
    found = world.entities.touching(Area(-reach_m, -reach_m, reach_m, reach_m).chunks())
    return [entity for entity in found if entity.entity_type == entity_type]


def parts_of(world, entity):
    """Each part, with its path in the world's frame."""
    at = entity.position
    for part in world.entities.design(entity).definition.visual.parts:
        yield part, [(at.x + point.x, at.z + point.z) for point in part.path]


def plans(world, entities):
    """The ground covered by the parts with each tag."""
    outlines = defaultdict(list)
    for entity in entities:
        for part, path in parts_of(world, entity):
            outlines[part.semantic_tag].append(Polygon(path))
    return defaultdict(Polygon, {tag: shapely.union_all(each) for tag, each in outlines.items()})


def centre_lines(world):
    return [path for road in things(world, "road") for _, path in parts_of(world, road)]


def paved(world):
    strips = [
        LineString(path).buffer(part.scale.x / 2, cap_style="flat", join_style="mitre")
        for road in things(world, "road")
        for part, path in parts_of(world, road)
    ]
    return shapely.union_all(strips)


def doorways(footprint, walls):
    """The middle of each stretch of an outline that has no wall, and the direction that leads out."""
    edge = shapely.orient_polygons(footprint).boundary
    gaps = shapely.line_merge(edge.difference(walls.buffer(0.02)), directed=True)
    found = []
    for gap in shapely.get_parts(gaps):
        first, last = shapely.get_coordinates(gap)[[0, -1]]
        east, north = (last - first) / math.dist(first, last)
        found.append(((first + last) / 2, np.array([north, -east])))
    return found


def walk(world, start, end):
    """Where a Settler who sets off from the ground at `start` comes to, as (x, y, z)."""
    x, z = start
    return world.sweeper.walk(x, world.space.ground(x, z), z, *end, SETTLER_M).points[-1][:3]


def gets_in(world, doorway, steps, floor):
    """Whether a Settler walks from the ground outside, over any steps, on to the floor and back out."""
    middle, outward = doorway
    axis = LineString([middle - 100 * outward, middle + 100 * outward])
    flight = [
        each for each in shapely.get_parts(steps.buffer(0.02)) if each.distance(shapely.Point(middle)) < 0.2
    ]
    along = (shapely.get_coordinates(shapely.intersection(axis, flight)) - middle) @ outward
    start = middle + outward * (along.max(initial=0) + 0.5)
    end = middle + outward * (along.min(initial=-0.25) - 0.3)
    x, y, z = walk(world, start, end)
    back_x, _, back_z, _ = world.sweeper.walk(x, y, z, *start, SETTLER_M).points[-1]
    return (
        math.dist((x, z), end) < 1e-3 and abs(y - floor) < 1e-3 and math.dist((back_x, back_z), start) < 1e-3
    )


def floor_of(world, entity):
    [level] = {
        entity.position.y + part.position.y + part.scale.y
        for part, _ in parts_of(world, entity)
        if part.semantic_tag == "floor"
    }
    return level


def points_in(shape, count, seed=1):
    west, south, east, north = shape.bounds
    random, found = np.random.default_rng(seed), np.empty((0, 2))
    while len(found) < count:
        tried = random.uniform((west, south), (east, north), (4 * count, 2))
        found = np.vstack([found, tried[shapely.contains_xy(shape, *tried.T)]])
    return found[:count]


def tops(world, points, y=SKY):
    return world.space.surfaces(np.insert(np.asarray(points, dtype=float), 1, y, axis=1))
