"""Pads, tilts and draping."""

import numpy as np
import pytest
from pytest import approx

from protocol.actions import DemolishEntity, RemoveNatural, SpawnBlueprint
from protocol.components import Movement, Transform
from protocol.geometry import rotate
from protocol.values import UNTURNED, ChunkId, PersistenceClass, WorldPosition
from tests.support.worlds import Player, box, generated, grid, make_world, part, position_of
from world.designs.shipped import shipped_id

HUT = box("hut", (0, 1.5, 0), (8, 3, 8))


def slope(x, z):
    return 10 + x / 10


HILLSIDE = grid(slope)


@pytest.fixture
def world():
    return make_world(HILLSIDE)


def heights(world):
    return np.hstack([world.ground.of(ChunkId(x, 0)).heights_mm for x in (0, 1)])


def on_ground(x, z):
    return x, slope(x, z), z


@pytest.mark.parametrize("yaw", [0, 30])
def test_a_design_a_metre_tall_stands_upright_on_a_level_pad(world, player, yaw):
    hut = player.build(box("hut", (0, 0.5, 0), (8, 1, 8)), at=on_ground(51, 51), yaw=yaw)
    turn = world.entities.require(hut)[Transform].rotation
    assert rotate(turn, WorldPosition(0, 1, 0)) == WorldPosition(0, 1, 0)
    for x in np.linspace(-4, 4, 9):
        for z in np.linspace(-4, 4, 9):
            spot = rotate(turn, WorldPosition(x, 0, z))
            assert world.space.ground(51 + spot.x, 51 + spot.z) == approx(15.1)


def test_a_pad_ramps_out_over_five_metres(world, player):
    player.build(HUT, at=on_ground(50, 50))
    for beyond_m in (2, 4, 6):
        x = 54 + beyond_m
        assert world.space.ground(x, 50) == approx(15 + (slope(x, 50) - 15) * min(1, beyond_m / 5))


def test_a_pad_across_a_border_leaves_no_seam_and_both_chunks_are_sent_again(world, player):
    player.build(HUT, at=on_ground(127, 50))
    west, east = (world.ground.of(ChunkId(x, 0)).heights_mm for x in (0, 1))
    assert (west[:, 64] == east[:, 0]).all()
    assert west[25, 64] == 22_700
    assert world.take_news().regraded == {ChunkId(0, 0), ChunkId(1, 0)}


def test_a_pad_leaves_the_ground_under_a_neighbour_alone(world, player):
    player.build(HUT, at=on_ground(50, 50))
    player.build(HUT, at=on_ground(60, 50))
    assert [world.space.ground(x, 50) for x in (46, 50, 54)] == [15, 15, 15]
    assert [world.space.ground(x, 50) for x in (56, 60, 64)] == [16, 16, 16]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
def test_demolishing_everything_in_any_order_gives_the_hill_back(world, player, order):
    before = heights(world)
    huts = [player.build(HUT, at=on_ground(x, z)) for x, z in ((120, 50), (129, 53), (124, 60))]
    for number in order:
        standing = [hut for hut in huts if hut != huts[number] and world.entities.get(hut)]
        corners = [
            (x + dx, z + dz)
            for x, _, z in (position_of(world, hut) for hut in standing)
            for dx in (-4, 4)
            for dz in (-4, 4)
        ]
        under = [world.space.ground(*corner) for corner in corners]
        player.do(DemolishEntity(huts[number]))
        assert [world.space.ground(*corner) for corner in corners] == under
    assert (heights(world) == before).all()


def test_a_design_under_a_metre_lies_along_the_slope_and_holds_nobody(world, player):
    before = heights(world)
    slab = player.build(box("slab", (0, 0.15, 0), (6, 0.3, 6)), at=on_ground(50, 50), yaw=20)
    up = rotate(world.entities.require(slab)[Transform].rotation, WorldPosition(0, 1, 0))
    assert (up.x / up.y, up.z) == approx((-0.1, 0))
    assert world.space.surface(50, 100, 50) == 15
    assert (heights(world) == before).all()


def test_a_low_design_on_level_ground_is_not_tilted_and_holds():
    player = Player(make_world())
    player.build(box("slab", (0, 0.15, 0), (6, 0.3, 6)))
    assert player.world.space.surface(0, 10, 0) == approx(10.3)


def test_a_draped_road_leaves_the_ground_alone_and_the_ground_is_what_holds(world, player):
    before = heights(world)
    road = player.build(
        part("road", "Ribbon", (0, 0.05, 0), (3, 0.1, 1), path=[(-20, 0), (20, 0)], draped=True),
        box("post", (15, 1.5, 0), (0.2, 3, 0.2), parent="road"),
        at=on_ground(50, 50),
    )
    assert world.entities.require(road)[Transform].rotation == UNTURNED
    assert (heights(world) == before).all()
    assert world.space.support(55, 100, 50) is None
    assert world.space.surface(65, 100, 50) == approx(16.5 + 0.05 + 3)

    player.build(box("frame", (0, 1, 0), (4, 2, 4), solid=False), at=(66, 17.5, 50))
    assert world.space.ground(65, 50) == 17.5
    assert world.space.surface(65, 100, 50) == approx(17.5 + 0.05 + 3)


def test_only_a_fixed_thing_on_the_terrain_itself_gets_a_pad(world, player):
    player.build(box("deck", (0, 0.5, 0), (4, 1, 4)), at=on_ground(100, 100))
    before = heights(world)
    player.build(box("hut", (0, 1.5, 0), (20, 3, 20)), at=(100, 21, 100))
    player.build(HUT, at=(20, 14.1, 20))
    player.build(HUT, at=on_ground(50, 50), components=[Movement(1)])
    assert (heights(world) == before).all()


def test_a_body_goes_up_and_down_with_the_ground_under_it(world, player):
    body = player.body(on_ground(44, 50))
    hut = player.build(HUT, at=on_ground(50, 50))
    assert position_of(world, body)[1] == approx(15 - 0.6 * 0.4)
    player.do(DemolishEntity(hut))
    assert position_of(world, body)[1] == approx(14.4)


def naturals(world, chunk):
    return [e for e in world.entities.streamed_with(chunk) if e.persistence is PersistenceClass.NATURAL]


def a_wood(world):
    chunks = (ChunkId(x, z) for x in range(-2, 3) for z in range(-2, 3))
    return next(chunk for chunk in chunks if len(naturals(world, chunk)) > 100)


def test_building_clears_the_trees_in_its_way_and_the_rest_stay_on_the_ground():
    world = make_world(generated(1))
    chunk = a_wood(world)
    before = naturals(world, chunk)
    middle = min(before, key=lambda e: abs(e.position.x % 128 - 64) + abs(e.position.z % 128 - 64)).position
    Player(world).build(box("hall", (0, 3, 0), (24, 6, 24)), at=(middle.x, middle.y, middle.z))
    left = {entity.id: entity for entity in naturals(world, chunk)}
    for entity in before:
        away_m = max(abs(entity.position.x - middle.x), abs(entity.position.z - middle.z))
        assert entity.id not in left if away_m < 12 else away_m < 14 or entity.id in left
    for entity in left.values():
        assert entity.position.y == world.space.ground(entity.position.x, entity.position.z)


def test_a_felled_tree_stops_nobody_and_stays_felled(tmp_path):
    world = make_world(generated(1), tmp_path / "world.sqlite")
    chunk, player = a_wood(world), Player(world)
    before = naturals(world, chunk)
    tree = next(entity for entity in before if entity.entity_type == "tree")
    at = tree.position
    assert world.sweeper.stand(at.x, at.y, at.z, 1.75).thing == tree.id
    assert "remove_natural" in player.refused(DemolishEntity(tree.id))
    assert player.do(RemoveNatural(tree.id)).removed
    assert not world.sweeper.stand(at.x, at.y, at.z, 1.75).obstacle
    world.commit()
    world.store.close()

    reopened = make_world(path=tmp_path / "world.sqlite")
    assert naturals(reopened, chunk) == [entity for entity in before if entity is not tree]
    assert reopened.store.count_entities() == 0


def test_nothing_is_built_on_open_water():
    player = Player(make_world(grid(lambda x, z: x - 20, size_m=64)))
    assert "open water" in player.refused(SpawnBlueprint(shipped_id("SurveyPost"), WorldPosition(10, 0, 10)))
