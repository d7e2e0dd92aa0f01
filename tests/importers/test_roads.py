import itertools

import pytest
import shapely
from shapely import LineString, Polygon

from tests.importers.towns import (
    FLOOR_M,
    bring_in,
    centre_lines,
    circle,
    degrees,
    feature,
    line,
    parts_of,
    paved,
    polygon,
    rectangle,
    things,
)
from tests.support.worlds import grid, make_world

ROUTES = {
    "straight": [(-330, 0), (330, 5)],
    "hairpins": [(200 * (index % 2), 9 * index) for index in range(8)],
    "many points": [(index / 10, index % 2 / 10) for index in range(700)],
    "loop": [*circle(100, 40), (100, 0)],
}


def ribbons(world):
    return [part for road in things(world, "road") for part, _ in parts_of(world, road)]


@pytest.mark.parametrize("width_m", [2, 25])
@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_a_long_road_is_cut_into_pieces_that_join(tmp_path, route, width_m):
    world = make_world()
    assert bring_in(world, tmp_path, line(*route, width=width_m)).roads == 1
    pieces = centre_lines(world)
    assert len(pieces) > 1
    whole = shapely.line_merge(shapely.set_precision(shapely.MultiLineString(pieces), 1e-5))
    assert whole.geom_type == "LineString"
    assert whole.length == pytest.approx(LineString(route).length, rel=1e-3)
    assert shapely.hausdorff_distance(whole, LineString(route)) < 0.01
    # Square ends leave no wedge between them where both pieces run the same way.
    ends = [end for piece in pieces for end in (piece[:2], piece[:-3:-1])]
    for (joint, before), (other, after) in itertools.combinations(ends, 2):
        if joint == pytest.approx(other, abs=1e-5):
            assert LineString([before, after]).distance(shapely.Point(joint)) < 1e-5


@pytest.mark.parametrize(
    ("tags", "width_m"),
    [
        ({"highway": "primary", "width": "4,5 m", "lanes": "4"}, 4.5),
        ({"highway": "primary", "lanes": 2}, 6.5),
        ({"highway": "primary_link"}, 9),
        ({"highway": "footway"}, 1.8),
        ({"width": 400}, 25),
        ({}, 5.5),
    ],
)
def test_a_width_comes_from_the_tag_the_lanes_or_the_class(tmp_path, tags, width_m):
    world = make_world()
    bring_in(world, tmp_path, line((0, 0), (10, 0), **tags))
    assert [ribbon.scale.x for ribbon in ribbons(world)] == [width_m]


def test_bridges_tunnels_and_steps_are_draped_like_any_road(tmp_path):
    world = make_world(grid(lambda x, z: 20 + x / 10, cell_m=64))
    kinds = [{"bridge": "yes", "layer": 1}, {"tunnel": "yes", "layer": -1}, {"highway": "steps"}]
    bring_in(world, tmp_path, *(line((0, 9 * z), (50, 9 * z), **tags) for z, tags in enumerate(kinds)))
    assert [(ribbon.draped, ribbon.solid) for ribbon in ribbons(world)] == [(True, False)] * 3


def test_roads_that_look_different_never_share_a_plane_and_all_lie_under_floors(tmp_path):
    world = make_world()
    kinds = itertools.product(["primary", "footway", "steps", "path"], [None, "sett", "gravel", "asphalt"])
    roads = [line((0, z), (20, -z), highway=way, surface=top) for z, (way, top) in enumerate(kinds)]
    bring_in(world, tmp_path, *roads)
    looks = {(ribbon.position.y + ribbon.scale.y / 2, ribbon.colour) for ribbon in ribbons(world)}
    levels = sorted(level for level, _ in looks)
    assert len(levels) == 5
    assert all(high - low > 0.01 for low, high in itertools.pairwise([0, *levels, FLOOR_M]))


def test_the_lines_of_one_feature_count_once(tmp_path):
    world = make_world()
    fork = feature("MultiLineString", [degrees([(0, 0), (20, z)]) for z in (-9, 9)])
    assert bring_in(world, tmp_path, fork).roads == 1
    assert len(centre_lines(world)) == 2


@pytest.mark.parametrize(
    "rings",
    [
        [[(0, 0), (0, 28), (16, 31), (16, 15), (40, 12), (35, -4)]],
        [rectangle(-100, -20, 100, 25), circle(8, 12)],
    ],
)
def test_a_pedestrian_area_is_paved_and_is_no_building(tmp_path, rings):
    world = make_world()
    report = bring_in(world, tmp_path, polygon(*rings, highway="pedestrian", area="yes"))
    assert (report.buildings, report.roads) == (0, 1)
    square = Polygon(rings[0], rings[1:])
    assert paved(world).buffer(1e-4).covers(square.buffer(-0.02))
    assert square.buffer(0.02).covers(paved(world))


def test_a_roundabout_drawn_as_a_polygon_keeps_its_island(tmp_path):
    world = make_world()
    bring_in(world, tmp_path, polygon(circle(15, 16), highway="primary", junction="roundabout"))
    assert paved(world).distance(shapely.Point(0, 0)) > 9
