import math

import numpy as np
import pytest
import shapely
from shapely import Polygon

from protocol.blueprints import PartColour
from protocol.values import PersistenceClass
from tests.importers.towns import (
    EXAMPLE,
    FLAT_GROUND,
    FLOOR_M,
    bring_in,
    circle,
    degrees,
    doorways,
    feature,
    floor_of,
    gets_in,
    line,
    parts_of,
    plans,
    points_in,
    polygon,
    rectangle,
    things,
    tops,
    walk,
)
from tests.support.worlds import Player, box, generated, grid, make_world
from world.core.world import Quotas
from world.importers.survey import survey_file
from world.importers.town import import_town

COG = [(x * (1 + i % 2 / 50), z * (1 + i % 2 / 50)) for i, (x, z) in enumerate(circle(30, 300))]
LIGHT_WELLS = [rectangle(x, z, x + 1, z + 1) for x in range(2, 56, 3) for z in range(2, 56, 3)]
SHAPES = {
    "ell": [[(0, 0), (0, 8), (6, 8), (6, 5), (10, 5), (10, 0)]],
    "needle": [[(0, 0), (30, 1), (0, 4)]],
    "round": [circle(6, 90)],
    "cog": [COG],
    "courtyard": [rectangle(0, 0, 30, 20), rectangle(8, 6, 22, 14)],
    "courtyard touching the street": [rectangle(0, 0, 30, 20), [(15, 0), (20, 10), (10, 10)]],
    "wider than a chunk": [[(-150, -70), (160, -60), (140, 80), (-140, 60)], circle(40, 70)],
    "more than 512 parts": [rectangle(0, 0, 58, 58), *LIGHT_WELLS],
}


def hillside(rise=0.1):
    """Rises to the north."""
    return make_world(grid(lambda x, z: 20 + rise * z, cell_m=64))


def building_at(world, x, z):
    [found] = [
        each
        for each in things(world, "building")
        if plans(world, [each])["roof"].contains(shapely.Point(x, z))
    ]
    return found


def doors_of(world, entity):
    plan = plans(world, [entity])
    return doorways(plan["roof"], plan["wall"])


def can_be_entered(world, entity):
    [door] = doors_of(world, entity)
    return gets_in(world, door, plans(world, [entity])["step"], floor_of(world, entity))


@pytest.mark.parametrize("rings", SHAPES.values(), ids=SHAPES)
def test_any_outline_is_floored_roofed_and_walled_with_one_way_in(tmp_path, rings):
    world = make_world()
    assert bring_in(world, tmp_path, polygon(*rings, height=7)).buildings == 1
    footprint, plan = Polygon(rings[0], rings[1:]), plans(world, things(world, "building"))
    for tag in ("floor", "roof"):
        assert plan[tag].covers(footprint.buffer(-0.012))
        assert footprint.buffer(0.012).covers(plan[tag])
    assert footprint.buffer(0.012).covers(plan["wall"])
    inside = points_in(footprint.buffer(-0.012), 300)
    assert tops(world, inside) == pytest.approx(FLAT_GROUND + 7)
    assert tops(world, inside, FLAT_GROUND) == pytest.approx(FLAT_GROUND + FLOOR_M)
    [door] = doorways(footprint, plan["wall"])
    assert gets_in(world, door, plan["step"], FLAT_GROUND + FLOOR_M)


def test_a_wall_traced_from_pixels_has_a_doorway_on_a_slope(tmp_path):
    world = hillside(0.3)
    pixels = [
        shapely.box(x, z, x + 1, z + 1)
        for x in range(-20, 20)
        for z in range(-20, 20)
        if abs(x) + abs(z) < 20
    ]
    ring = shapely.get_coordinates(shapely.union_all(pixels)) * 0.3 + 100
    bring_in(world, tmp_path, polygon(ring.tolist()))
    [house] = things(world, "building")
    lintel = np.array(plans(world, [house])["lintel"].minimum_rotated_rectangle.centroid.coords[0])
    outward = np.sign(lintel - 100.15) / math.sqrt(2)
    x, y, z = walk(world, lintel + 4 * outward, lintel - 2 * outward)
    assert (x, z, y) == pytest.approx((*(lintel - 2 * outward), floor_of(world, house)))


def test_the_shapes_that_are_meant_to_need_several_designs_do(tmp_path):
    world = make_world()
    bring_in(world, tmp_path, polygon(*SHAPES["more than 512 parts"]))
    assert sum(len(list(parts_of(world, each))) for each in things(world, "building")) > 512


@pytest.mark.parametrize("shape", ["ell", "needle", "cog"])
def test_nobody_leaks_out_at_a_corner(tmp_path, shape):
    world, [ring] = make_world(), SHAPES[shape]
    bring_in(world, tmp_path, polygon(ring))
    [(door, _)] = doors_of(world, *things(world, "building"))
    footprint = Polygon(ring)
    for start in points_in(footprint.buffer(-0.5), 5):
        for corner in ring:
            way = world.sweeper.walk(start[0], 10.1, start[1], *(2 * np.array(corner) - start), 1.75).points
            track = shapely.LineString([start, *((x, z) for x, _, z, _ in way)])
            assert footprint.covers(track) or track.distance(shapely.Point(door)) < 0.6


def test_seeded_scribbles_are_all_repaired_and_built(tmp_path):
    random, world = np.random.default_rng(3), make_world()
    rings = [random.integers(0, 7, (2, 12, 2)) * 2 + (20 * index, 0) for index in range(15)]
    scribbles = [polygon(*(ring + random.normal(0, 0.003, ring.shape)).tolist()) for ring in rings]
    report = bring_in(world, tmp_path, *scribbles)
    assert (report.buildings, report.skipped) == (15, [])


@pytest.mark.parametrize(
    ("size_m", "height_m", "has_door"),
    [(0.3, 9, False), (1.5, 9, True), (6, 0.05, False), (6, 1, False), (6, 2, True), (6, 830, True)],
)
def test_the_tiny_the_low_and_the_tall_are_built_to_their_height(tmp_path, size_m, height_m, has_door):
    world = make_world()
    report = bring_in(world, tmp_path, polygon(rectangle(0, 0, size_m, size_m), height=height_m))
    assert tops(world, [(size_m / 2, size_m / 2)]) == pytest.approx(FLAT_GROUND + height_m)
    assert report.without_door == ([] if has_door else [0])
    if has_door:
        assert can_be_entered(world, *things(world, "building"))


def test_each_part_of_a_multipolygon_is_entered_and_they_count_once(tmp_path):
    world = make_world()
    wings = [[degrees(rectangle(x, 0, x + 8, 8))] for x in (0, 20)]
    assert bring_in(world, tmp_path, feature("MultiPolygon", wings)).buildings == 1
    assert [can_be_entered(world, each) for each in things(world, "building")] == [True, True]


def test_in_a_block_of_nine_only_the_middle_has_no_door(tmp_path):
    world = make_world()
    block = [polygon(rectangle(x, z, x + 8, z + 8)) for x in (0, 8, 16) for z in (0, 8, 16)]
    report = bring_in(world, tmp_path, *block)
    assert (report.buildings, report.without_door) == (9, [4])
    doors = [middle for each in things(world, "building") for middle, _ in doors_of(world, each)]
    assert len(doors) == 8
    assert shapely.dwithin(shapely.box(0, 0, 24, 24).exterior, shapely.points(doors), 0.01).all()


def test_a_doorway_avoids_what_is_already_in_the_world(tmp_path):
    world = make_world()
    bring_in(world, tmp_path, polygon(rectangle(-5, 6, 25, 12)), polygon(rectangle(-5, -6, 25, 0)))
    Player(world).build(box("wall", (0, 1, 0), (6, 2, 0.5)), at=(-0.4, 10, 3), yaw=90)
    bring_in(world, tmp_path, polygon(rectangle(0, 0, 20, 6)))
    [(middle, _)] = doors_of(world, building_at(world, 10, 3))
    assert middle[0] == pytest.approx(20, abs=0.01)


def test_a_doorway_faces_the_street_rather_than_a_closed_yard_with_less_climb(tmp_path):
    world = hillside()
    horseshoe = [(0, 0), (5, 0), (5, 20), (15, 20), (15, 0), (20, 0), (20, 25), (0, 25)]
    bring_in(world, tmp_path, polygon(horseshoe), polygon(rectangle(5, 0, 15, 8)), at=(100, 100))
    house = building_at(world, 110, 104)
    assert doors_of(world, house)[0][0][1] == pytest.approx(100, abs=0.01)
    assert plans(world, [house])["step"].bounds[1] < 99.5
    assert can_be_entered(world, house)


def test_a_building_within_a_courtyard_opens_on_to_it(tmp_path):
    world = make_world()
    bring_in(world, tmp_path, polygon(*SHAPES["courtyard"]), polygon(rectangle(8, 6, 12, 14)))
    assert can_be_entered(world, building_at(world, 10, 10))


def test_a_free_standing_building_is_entered_on_its_uphill_side(tmp_path):
    world = hillside()
    bring_in(world, tmp_path, polygon(rectangle(100, 100, 108, 130), height=6))
    [house] = things(world, "building")
    assert doors_of(world, house)[0][0][1] > 127
    assert tops(world, [(104, 101), (104, 129)]) == pytest.approx(20 + 13 + 6, abs=1e-3)
    assert can_be_entered(world, house)


@pytest.mark.parametrize("rise", [0.05, 0.1, 0.3, 0.55])
def test_steps_leave_an_alley_open(tmp_path, rise):
    world = hillside(rise)
    horseshoe = [(0, 0), (5, 0), (5, 12), (15, 12), (15, 0), (20, 0), (20, 16), (0, 16)]
    alley_side = polygon(rectangle(0, -6, 20, -1.2))
    bring_in(world, tmp_path, polygon(horseshoe), polygon(rectangle(5, 0, 15, 12)), alley_side, at=(100, 100))
    house = building_at(world, 110, 111)
    assert shapely.box(104.99, 99.99, 115.01, 112.01).covers(plans(world, [house])["step"])
    assert can_be_entered(world, house)
    assert walk(world, (97, 99.4), (123, 99.4))[::2] == pytest.approx((123, 99.4))


def test_a_floor_clears_every_crease_of_rough_ground_and_its_foundation_reaches_under(tmp_path):
    bumps = np.random.default_rng(5).uniform(20, 21, (33, 33))
    world = make_world(grid(lambda x, z: bumps[x // 2, z // 2], size_m=64))
    rings = [circle(1.6 + index / 2, 5, 7 + 12.3 * index, 31.1) for index in range(5)]
    samples = [
        np.vstack([points_in(Polygon(ring), 4_000), shapely.segmentize(Polygon(ring), 0.005).exterior.coords])
        for ring in rings
    ]
    before = [world.space.drape(points) for points in samples]
    bring_in(world, tmp_path, *map(polygon, rings))
    for ring, points, ground in zip(rings, samples, before, strict=True):
        house = building_at(world, *np.mean(ring, axis=0))
        assert floor_of(world, house) - FLOOR_M == pytest.approx(ground.max() + 0.02, abs=0.022)
        assert house.position.y + world.entities.design(house).placement.low.y < ground.min()
        assert (world.space.drape(points) == ground).all()


def test_a_foundation_may_be_deeper_than_a_design_can_reach_down(tmp_path):
    world = hillside(0.8)
    report = bring_in(world, tmp_path, polygon(rectangle(100, 10, 108, 210)))
    assert (report.buildings, report.skipped) == (1, [])
    assert tops(world, [(104, 11)]) == pytest.approx(20 + 0.8 * 210 + 9, abs=0.01)


def test_a_building_in_the_sea_is_skipped(tmp_path):
    world = make_world(grid(lambda x, z: z / 10 - 10, cell_m=64))
    report = bring_in(world, tmp_path, polygon(rectangle(0, 20, 9, 29)), polygon(rectangle(0, 200, 9, 209)))
    assert [(each.feature, "open water" in each.reason) for each in report.skipped] == [(0, True)]
    assert len(things(world, "building")) == report.buildings == 1


def test_the_example_can_be_entered_among_hills_and_woods():
    world = make_world(generated(7))
    at = (world.terrain.spawn.x, world.terrain.spawn.z)
    report = import_town(world, survey_file(EXAMPLE), at)
    assert (report.buildings, report.roads, report.skipped) == (10, 5, [])
    buildings = things(world, "building", math.hypot(*at) + 100)
    assert [can_be_entered(world, each) for each in buildings] == [True] * 10
    roofs = plans(world, buildings)["roof"]
    nearby = world.entities.touching({each.chunk for each in buildings})
    trees = [each.position for each in nearby if each.persistence is PersistenceClass.NATURAL]
    assert trees
    assert not any(shapely.contains_xy(roofs, tree.x, tree.z) for tree in trees)


def test_imports_belong_to_the_world_outside_any_quota(tmp_path):
    world = make_world(quotas=Quotas(things=1, designs=1))
    bring_in(world, tmp_path, *(polygon(rectangle(x, 0, x + 5, 5)) for x in (0, 9, 18)))
    assert [each.owner for each in things(world, "building")] == ["world"] * 3


def test_colours_follow_the_tags_and_otherwise_vary(tmp_path):
    world = make_world()
    tags = {"building:colour": "#FF8000", "roof:colour": "dark_red", "building:material": "wood"}
    row = [polygon(rectangle(x, 20, x + 5, 25)) for x in range(0, 100, 5)]
    bring_in(world, tmp_path, polygon(rectangle(0, 0, 5, 5), **tags), *row)
    tagged = {part.semantic_tag: part for part, _ in parts_of(world, building_at(world, 2, 2))}
    assert (tagged["wall"].colour, tagged["wall"].material) == (PartColour(1, 0.502, 0), "Wood")
    assert tagged["roof"].colour == PartColour(0.545, 0, 0)
    walls = [
        part for each in things(world, "building") for part, _ in parts_of(world, each) if part.id == "wall_1"
    ]
    assert len({wall.colour for wall in walls}) > 5


def test_any_name_becomes_one_that_a_design_may_have(tmp_path):
    world = make_world()
    bring_in(world, tmp_path, polygon(rectangle(0, 0, 5, 5), name="Old\n\x1b\u202eMill \ud800" + "x" * 99))
    assert world.entities.design(*things(world, "building")).name == "Old Mill " + "x" * 55


def test_nothing_imported_takes_a_shipped_designs_name(tmp_path):
    world = make_world()
    bring_in(
        world, tmp_path, polygon(rectangle(0, 0, 5, 5), name=" House"), line((0, 50), (9, 50), name="rock")
    )
    made = things(world, "building") + things(world, "road")
    assert [world.entities.design(each).name for each in made] == ["House (building)", "rock (road)"]


def test_a_repeat_doubles_nothing_however_it_is_written(tmp_path):
    world, ring = make_world(), SHAPES["wider than a chunk"][0]
    bring_in(world, tmp_path, polygon(ring), line((0, 200), (300, 210), (300, 220)))
    before = things(world, "building") + things(world, "road")
    again = [line((300, 220), (300, 210), (0, 200)), polygon([*ring[2:], *ring[:2]][::-1], name="Renamed")]
    report = bring_in(world, tmp_path, *again)
    assert (report.buildings, report.roads, report.already_there) == (0, 0, 2)
    assert things(world, "building") + things(world, "road") == before


def test_the_same_file_somewhere_else_is_another_town(tmp_path):
    world, house = make_world(), polygon(rectangle(0, 0, 5, 5))
    assert [bring_in(world, tmp_path, house, at=(x, 0)).buildings for x in (0, 50)] == [1, 1]


def test_a_feature_given_twice_is_built_once(tmp_path):
    house = polygon(rectangle(0, 0, 5, 5))
    report = bring_in(make_world(), tmp_path, house, house)
    assert (report.buildings, [each.reason for each in report.skipped]) == (1, ["it repeats feature 0"])


def test_what_falls_past_the_edge_of_the_world_is_skipped(tmp_path):
    houses = [polygon(rectangle(x, 0, x + 5, 5)) for x in (0, 98)]
    report = bring_in(make_world(), tmp_path, *houses, at=(99_900, 0))
    assert [(each.feature, "outside the world" in each.reason) for each in report.skipped] == [(1, True)]


def test_an_interrupted_import_changes_nothing(tmp_path):
    def interrupt(done, total):
        if done == total - 1:
            raise KeyboardInterrupt

    world = make_world(path=tmp_path / "world.sqlite")
    with pytest.raises(KeyboardInterrupt):
        import_town(world, survey_file(EXAMPLE), (0, 0), interrupt)
    assert len(things(world, "building")) == 10
    world.store.close()
    assert things(make_world(path=tmp_path / "world.sqlite"), "building") == []
