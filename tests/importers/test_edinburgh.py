"""A real town, held to Shapely and to the kernels: its middle, or all of it with `STILLWORLD_TRIALS=2`."""

import math

import numpy as np
import pytest
import shapely
from attrs import frozen

from bench.scenes.old_town import ORIGIN
from tests.importers.towns import (
    FLOOR_M,
    collection,
    doorways,
    features_near,
    floor_of,
    gets_in,
    metres,
    parts_of,
    plans,
    points_in,
    saved,
    things,
    tops,
)
from tests.support.shared_data import edinburgh_files
from tests.support.trials import usually
from tests.support.worlds import grid, make_world
from world.importers.survey import survey_file
from world.importers.town import import_town

AT = (1_000.0, 1_000.0)
RADIUS_M, BUILDINGS, STREETS = usually((220, 187, 244), thorough=(math.inf, 962, 1367))


def slope(x, z):
    return 20 + 0.06 * x + 0.08 * z


@frozen
class Town:
    world: object
    reports: list
    features: list
    streets: list
    footprints: np.ndarray


def placed(feature):
    shape = shapely.geometry.shape(feature["geometry"])
    return shapely.transform(shape, lambda points: metres(points, ORIGIN) + AT)


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """On a slope of 10%."""
    features, streets = (features_near(file, ORIGIN, RADIUS_M) for file in edinburgh_files())
    files = [saved(tmp_path_factory.mktemp("town"), collection(*each)) for each in (features, streets)]
    world = make_world(grid(slope, size_m=2_000, cell_m=100))
    reports = [import_town(world, survey_file(file, ORIGIN), AT) for file in files]
    return Town(world, reports, features, streets, np.array([placed(feature) for feature in features]))


def buildings(town):
    return things(town.world, "building", 2_000)


def height_of(tags):
    if "height" in tags:
        return float(tags["height"])
    return 3.0 * int(tags.get("building:levels", 1 if tags["building"] in ("shed", "roof") else 3))


def test_every_building_and_street_is_built(town):
    assert [(each.buildings, each.roads, each.skipped) for each in town.reports] == [
        (BUILDINGS, 0, []),
        (0, STREETS, []),
    ]


def test_the_roofs_cover_the_footprints_and_nothing_else(town):
    roofs, truth = plans(town.world, buildings(town))["roof"], shapely.union_all(town.footprints)
    slivers = shapely.get_parts(roofs.symmetric_difference(truth))
    assert shapely.is_empty(shapely.buffer(slivers, -0.0075, quad_segs=1)).all()


def test_roof_heights_at_a_thousand_random_points_agree_with_shapely(town):
    roofs = np.array(
        [
            slope(*shapely.get_coordinates(footprint).T).max() + height_of(feature["properties"])
            for footprint, feature in zip(town.footprints, town.features, strict=True)
        ]
    )
    points = points_in(shapely.union_all(town.footprints).buffer(-0.02), 1_000)
    point, footprint = shapely.STRtree(town.footprints).query(shapely.points(points), "within")
    expected = np.zeros(len(points))
    np.maximum.at(expected, point, roofs[footprint])
    assert tops(town.world, points) == pytest.approx(expected, abs=0.003)


def test_streets_and_courtyards_are_open_to_the_sky(town):
    built = shapely.union_all([*town.footprints, plans(town.world, buildings(town))["step"]])
    points = points_in(built.envelope.difference(built.buffer(0.02, quad_segs=1)), 1_000)
    assert tops(town.world, points) == pytest.approx(slope(*points.T), abs=0.001)


def test_no_floor_has_ground_through_it_and_no_foundation_hangs(town):
    world = town.world
    for entity in buildings(town):
        for part, path in parts_of(world, entity):
            ground, bottom = world.space.drape(np.array(path)), entity.position.y + part.position.y
            if part.semantic_tag == "floor":
                assert bottom + part.scale.y > ground.max() + FLOOR_M - 0.002
            elif part.semantic_tag == "foundation":
                assert bottom < ground.min()


def test_a_settler_gets_in_at_every_doorway(town):
    world, entered = town.world, []
    # A building wider than a chunk is several things, which have its floor's level in common.
    by_level = {}
    for entity in buildings(town):
        by_level.setdefault(round(floor_of(world, entity), 6), []).append(entity)
    for level, entities in by_level.items():
        plan = plans(world, entities)
        doors = doorways(plan["roof"].buffer(0.001).buffer(-0.001), plan["wall"])
        entered += [gets_in(world, door, plan["step"], level) for door in doors]
    assert all(entered)
    assert len(entered) >= BUILDINGS - len(town.reports[0].without_door)


def test_only_the_low_the_cramped_and_the_hemmed_in_have_no_door(town):
    tree = shapely.STRtree(town.footprints)
    for index in town.reports[0].without_door:
        footprint = town.footprints[index]
        others = shapely.union_all(
            [town.footprints[i] for i in tree.query(footprint.buffer(1)) if i != index]
        )
        free_m = footprint.boundary.difference(others.buffer(0.8)).length
        is_low = height_of(town.features[index]["properties"]) < 2
        assert is_low or footprint.buffer(-0.6).is_empty or free_m < 1


def test_steps_keep_out_of_other_buildings(town):
    steps = shapely.get_parts(plans(town.world, buildings(town))["step"].buffer(-0.02))
    step, _ = shapely.STRtree(town.footprints).query(steps, "intersects")
    assert len(steps) > BUILDINGS / 10
    assert np.bincount(step).max() == 1


def test_the_streets_run_where_the_file_says(town):
    ways = [placed(each) for each in town.streets if each["geometry"]["type"] == "LineString"]
    laid = [
        shapely.LineString(path)
        for road in things(town.world, "road", 2_000)
        for _, path in parts_of(town.world, road)
    ]
    points = shapely.points(shapely.get_coordinates(shapely.segmentize(ways, 5)))
    _, distances = shapely.STRtree(laid).query_nearest(points, return_distance=True)
    assert distances.max() < 0.05
