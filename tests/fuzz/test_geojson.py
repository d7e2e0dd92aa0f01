"""GeoJSON with awkward outlines, tags and bytes. What is read is imported, and walked among."""

import json
from contextlib import suppress

import pytest

from protocol.values import WorldPosition
from tests.fuzz.mutations import NUMBERS, WORDS, damaged, reshaped
from tests.fuzz.using import assert_all_is_readable, go_among, some_terrain
from tests.importers.towns import ORIGIN, circle, collection, degrees, feature, rectangle, saved
from tests.support.scenes_random import seeds
from tests.support.worlds import Player, make_world
from world.importers.limits import UnusableFile
from world.importers.survey import survey_file
from world.importers.town import import_town

LENGTHS = ("3", "0.01", "0.2", "2.2", "12,5 m", "6'2\"", "3;5", "1000", "25", "1e999", "9" * 250 + "'1", "٣")
TAGS = {
    **dict.fromkeys(("height", "width", "lanes", "building:levels", "min_height", "layer"), LENGTHS),
    **dict.fromkeys(
        ("building:colour", "roof:colour"), ("red", "#abc", "#12", "rgb(999,0,0)", "hsl(1,1%,1%)")
    ),
    **dict.fromkeys(("building", "area", "junction", "tunnel", "bridge"), ("yes", "no", "roof")),
    "highway": ("primary", "steps", "footway", "pedestrian"),
    "surface": ("sett", "grass"),
    "name": ("House", "Mill Lane"),
}
SYSTEMS = (
    "EPSG:4326",
    "urn:ogc:def:crs:OGC:1.3:CRS84",
    "EPSG:3857",
    "EPSG:4978",
    "EPSG:5703",
    "ESRI:1",
    "EPSG:٣",
)
TOKENS = [b"\x1e", b"NaN", b"-Infinity", b"null", b"[]", b"[[", b"]]", b'"Multi', b"1e999"]


def some_path(rng):
    x, z, size = rng.uniform(-20, 20), rng.uniform(-20, 20), rng.choice([0.002, 0.06, 0.6, 3, 9, 9, 20, 140])
    paths = [
        rectangle(x, z, x + size, z + rng.choice([0.003, 0.5, 2, size, size])),
        circle(min(size, 20), rng.choice([3, 7, 70]), x, z),
        [(x + rng.uniform(0, size), z + rng.uniform(0, 9)) for _ in range(rng.randint(1, 8))],
        [(3 * rng.randint(0, 3), 3 * rng.randint(0, 3)) for _ in range(rng.randint(2, 8))],
    ]
    path = rng.choice(paths)
    return degrees(path + path[: rng.randint(0, 1)])


def some_feature(rng):
    def paths():
        return [some_path(rng) for _ in range(rng.choice([1, 1, 2]))]

    shapes = {"Polygon": paths(), "MultiPolygon": [paths(), paths()], "LineString": some_path(rng)}
    kind = rng.choice(["Polygon", "LineString", *shapes])
    tags = {
        key: rng.choice(rng.choice([TAGS[key]] * 3 + [NUMBERS + WORDS])) for key in rng.sample(list(TAGS), 3)
    }
    made = feature(kind, shapes[kind], tags)
    if rng.random() < 0.1:
        made["geometry"] = {"type": "GeometryCollection", "geometries": [made["geometry"]] * 2}
    return made


def some_file(rng):
    crs = {"type": "name", "properties": {"name": rng.choice(SYSTEMS)}} if rng.random() < 0.2 else None
    document = collection(*(some_feature(rng) for _ in range(rng.randint(1, 2))), crs=crs)
    data = json.dumps(reshaped(document, rng, rng.choice([0, 0, 1, 3]))).encode()
    return damaged(data, rng, rng.choice([0, 0, 0, 0, 1, 2]), TOKENS)


@pytest.mark.parametrize("seed", seeds(1))
def test_any_geojson_is_imported_or_refused(rng, trying, tmp_path):
    player, built = Player(make_world(some_terrain(rng))), 0
    world = player.world
    for number in range(20):
        data, origin = some_file(rng), rng.choice([ORIGIN, None])
        x, z = world.terrain.spawn.x + 20 * (number % 5), world.terrain.spawn.z + 20 * (number // 5)
        x = 99_990.0 if rng.random() < 0.05 else x
        with trying((data, origin, x, z)), suppress(UnusableFile):
            report = import_town(world, survey_file(saved(tmp_path, data), origin), (x, z))
            assert all(each.reason.encode() for each in report.skipped)
            if report.buildings + report.roads:
                built += 1
                go_among(player, WorldPosition(x, world.space.ground(x, z), z), 20, rng)
    assert_all_is_readable(world)
    assert built
