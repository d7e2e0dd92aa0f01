import json

import numpy as np
import pytest
import shapely
from pyproj import Transformer

from tests.importers.towns import (
    ORIGIN,
    circle,
    collection,
    degrees,
    feature,
    line,
    polygon,
    rectangle,
    saved,
)
from world.importers.limits import UnusableFile
from world.importers.survey import Building, Road, survey_file

PLOT = rectangle(20, 30, 32, 38)
RING = degrees([*PLOT, PLOT[0]])
HOUSE = polygon(PLOT, name="Café")
TEXT = json.dumps(collection(HOUSE), ensure_ascii=False, indent=1)


def read(folder, document, origin=ORIGIN):
    return survey_file(saved(folder, document), origin)


def only(folder, document):
    survey = read(folder, document)
    assert survey.skipped == []
    [work] = survey.works
    return work


def assert_is_the_plot(work, within_m=0.002):
    [footprint] = work.footprints
    assert shapely.hausdorff_distance(footprint, shapely.Polygon(PLOT)) < within_m
    assert len(footprint.exterior.coords) == 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_gives_the_same_building(tmp_path, encoding):
    house = only(tmp_path, TEXT.replace("\n", "\r\n").encode(encoding))
    assert_is_the_plot(house)
    assert house.tags["name"] == "Café"


@pytest.mark.parametrize(
    "document",
    [
        HOUSE,
        HOUSE["geometry"],
        [HOUSE],
        b"\x1e" + json.dumps(HOUSE).encode() + b"\n",
        {
            "type": "GeometryCollection",
            "geometries": [{"type": "Point", "coordinates": RING[0]}, HOUSE["geometry"]],
        },
        feature("MultiPolygon", [[RING], []]),
        feature("polygon", [RING]),
        feature("Polygon", [RING[:-1]]),
        feature("Polygon", [RING[::-1]]),
        feature("Polygon", [[RING[0], *RING, RING[0]]]),
        feature("Polygon", [RING, RING]),
        feature("Polygon", [[[*RING[0], 71.5], *RING[1:]]]),
        feature("Polygon", [[[str(lon), str(lat)] for lon, lat in RING]]),
        feature("Polygon", [RING], {"height": float("nan"), "name": None, "levels": [1]}),
        feature("LineString", RING, {"building": "yes"}),
        polygon([PLOT[0], (23, 30), (26, 30.004), *PLOT[1:]]),
        polygon([PLOT[0], PLOT[1], (40, 30), *PLOT[1:]]),
    ],
)
def test_any_way_of_writing_a_footprint_gives_the_same_one(tmp_path, document):
    assert_is_the_plot(only(tmp_path, document))


def test_a_feature_to_a_line_is_read(tmp_path):
    text = "\n".join(map(json.dumps, [HOUSE, line((0, 0), (9, 0))]))
    assert [type(work) for work in read(tmp_path, text.encode()).works] == [Building, Road]


def test_a_bow_tie_keeps_both_lobes(tmp_path):
    bow_tie = only(tmp_path, polygon([(0, 0), (10, 10), (10, 0), (0, 10)]))
    assert [lobe.area for lobe in bow_tie.footprints] == pytest.approx([25, 25], abs=0.02)


def test_a_courtyard_listed_before_its_building_is_still_a_courtyard(tmp_path):
    block = only(tmp_path, polygon(rectangle(4, 4, 6, 6), rectangle(0, 0, 10, 10)))
    assert block.footprints[0].area == pytest.approx(96, abs=0.02)


@pytest.mark.parametrize(
    ("code", "member"),
    [
        (3857, {"type": "name", "properties": {"name": "EPSG:3857"}}),
        (32632, {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::32632"}}),
        (3035, {"type": "EPSG", "properties": {"code": 3035}}),
        (4326, "http://www.opengis.net/def/crs/EPSG/0/4326"),
        (4326, {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}),
        (4326, None),
    ],
)
def test_a_crs_member_is_honoured_in_true_metres(tmp_path, code, member):
    projected = list(Transformer.from_crs(4326, code, always_xy=True).itransform(RING))
    assert_is_the_plot(only(tmp_path, collection(feature("Polygon", [projected]), crs=member)))


def test_the_british_grid_lands_in_britain(tmp_path):
    # The grid's true origin, 49° N 2° W, is at 400 km east and 100 km south; its datum is about 100 m off.
    ring = rectangle(399_995, -100_005, 400_005, -99_995)
    survey = read(tmp_path, collection(feature("Polygon", [ring]), crs="EPSG:27700"), origin=None)
    assert survey.origin == pytest.approx((-2, 49), abs=0.003)
    assert survey.works[0].footprints[0].area == pytest.approx(100, abs=0.2)


def test_the_origin_is_the_middle_of_the_file_whatever_strays_it_has(tmp_path):
    stray = feature("Polygon", [degrees(PLOT, (0, 0))])
    town = collection(polygon(rectangle(-50, -20, -40, 0)), polygon(rectangle(10, 10, 50, 20)), stray)
    survey = read(tmp_path, town, origin=None)
    assert survey.origin == pytest.approx(ORIGIN, abs=2e-7)
    assert [(each.feature, "outside the world" in each.reason) for each in survey.skipped] == [(2, True)]


def test_a_town_on_the_antimeridian_stays_in_one_piece(tmp_path):
    ring = degrees(rectangle(-6, -4, 6, 4), (180, -17))
    [house] = read(tmp_path, feature("Polygon", [ring]), origin=None).works
    assert house.footprints[0].bounds == pytest.approx((-6, -4, 6, 4), abs=0.02)


@pytest.mark.parametrize(
    ("properties", "height_m"),
    [
        ({"height": 12}, 12),
        ({"height": "12,5"}, 12.5),
        ({"height": " 12 m"}, 12),
        ({"HEIGHT": "12.5Metres"}, 12.5),
        ({"height": "40 ft"}, 12.192),
        ({"height": "1,250 ft"}, 381),
        ({"height": "2,400"}, 2.4),
        ({"height": "11'6\""}, 3.5052),
        ({"height": "30'"}, 9.144),
        ({"height": "8;14"}, 14),
        ({"height": "7", "building:levels": "9"}, 7),
        ({"height": None, "building:levels": 4}, 12),
        ({"building:levels": "2,5"}, 7.5),
        ({"tags": {"building:levels": "2"}}, 6),
        ({"building": "shed"}, 3),
        (None, 9),
    ],
)
def test_heights_are_read_as_people_write_them(tmp_path, properties, height_m):
    survey = read(tmp_path, feature("Polygon", [RING], properties))
    assert survey.works[0].height_m == pytest.approx(height_m)
    assert survey.warnings == []


@pytest.mark.parametrize("height", ["tall", -1, 0, "12 furlongs", "1e999"])
def test_an_unreadable_height_is_reported_and_the_levels_are_used(tmp_path, height):
    survey = read(tmp_path, feature("Polygon", [RING], {"height": height, "building:levels": 2}))
    assert survey.works[0].height_m == 6
    assert f"height '{height}'" in survey.warnings[0].reason


SCRIBBLE = np.random.default_rng(1).uniform(0, 50, (5_000, 2)).tolist()


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ({"type": "Feature", "geometry": None}, "no geometry"),
        (None, "not a feature"),
        (feature("Point", RING[0]), "a point"),
        (feature("Polygon", []), "empty"),
        (feature("Circle", RING), "no known type: the string 'Circle'"),
        (feature("Polygon", RING), "nested as its type requires"),
        (feature("Polygon", "here"), "where an array belongs"),
        (feature("LineString", [RING[0], [None, 45]]), "finite numbers"),
        (feature("LineString", [RING[0], [10]]), "pairs"),
        (feature("LineString", [RING[0], [10, 95]]), "not a longitude and a latitude"),
        (polygon([(0, 0), (5, 0), (9, 0)]), "encloses no area"),
        (line((3, 3), (3, 3)), "no length"),
        (polygon(PLOT, landuse="grass"), "landuse='grass'"),
        (polygon(PLOT, building="no"), "building=no"),
        (line((0, 0), (9, 0), waterway="river"), "waterway='river'"),
        (polygon(PLOT, height=5_000), "limit is 1,000 m"),
        (polygon(rectangle(0, 0, 3_000, 9)), "limit is 2,000 m"),
        (line((0, 0), (60_000, 0)), "limit is 50,000 m"),
        (polygon(circle(300, 10_001)), "limit is 10,000"),
        (polygon(SCRIBBLE), "crosses itself more than 1,000 times"),
    ],
)
def test_what_cannot_be_built_is_listed_and_the_rest_is_kept(tmp_path, member, reason):
    survey = read(tmp_path, collection(HOUSE, member))
    assert [work.feature for work in survey.works] == [0]
    [skipped] = survey.skipped
    assert skipped.feature == 1
    assert reason in skipped.reason


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b" \n", "is empty"),
        (b'{"type":\n "Feature", oops}', "line 2, column 13"),
        (b"12,13", "not GeoJSON"),
        (b"[" * 100_000, "nests too deeply"),
        (b"PK\x03\x04", "zip archive"),
        (b"<?xml version='1.0'?><osm/>", "XML"),
        ({"type": "Topology"}, "TopoJSON"),
        ({"name": "package"}, "no FeatureCollection"),
        ({"type": "FeatureCollection"}, "without an array of features"),
        (collection(*[None] * 50_001), "limit is 50,000"),
        (collection(HOUSE, crs="EPSG:999999"), "unknown crs 'EPSG:999999'"),
        (collection(HOUSE, crs="+proj=merc"), "unknown crs"),
        (collection(HOUSE, crs={"type": "link", "properties": {"href": "a.wkt"}}), "crs .* no name"),
        (feature("Polygon", [rectangle(325_000, 673_000, 325_010, 673_010)]), "projected coordinates"),
        (feature("Polygon", [rectangle(35.6, 139.7, 35.6001, 139.7001)]), "swapped"),
        (feature("Polygon", [[position[::-1] for position in RING]]), "swapped"),
        (feature("Polygon", [degrees(PLOT, (10, 55))]), "1,11. km from the origin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(tmp_path, document, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(tmp_path, document)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.geojson"
    with path.open("wb") as file:
        file.truncate(2**32)
    with pytest.raises(UnusableFile, match="32 MiB"):
        survey_file(path)
