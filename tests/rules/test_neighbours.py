"""Nobody is harmed sideways. The neighbour holds chunk (1, 0), whose western border is X = 128."""

import numpy as np
import pytest

from protocol.actions import DemolishEntity, SetAccess, SpawnBlueprint, TeleportEntity, UseEntity
from protocol.blueprints import BlueprintPart
from protocol.components import Interactable, Movement, PartChange, Visual
from protocol.geometry import from_degrees
from protocol.values import ChunkId, Permission
from tests.support.sharing import at, claim, fresh_world, players, refused_unchanged
from tests.support.worlds import Player, box, generated, grid, make_world, run_until_still
from world.designs.shipped import shipped_id

MINE, THEIRS = ChunkId(0, 0), ChunkId(1, 0)
HUT = box("hut", (0, 1.5, 0), (6, 3, 6))
LEAF = box("leaf", (0, 1, 0), (0.2, 2, 6))
SWING, SLIDE = PartChange("leaf", turn_to=90, turn_rate=90), PartChange("leaf", axis="x", slide=3)


@pytest.fixture
def world():
    return fresh_world()


@pytest.fixture
def neighbour(world):
    return Player(world, "neighbour")


def heights(world, chunk):
    return world.ground.of(chunk).heights_mm


def is_flat(world, *chunks):
    return all((heights(world, chunk) == 10_000).all() for chunk in chunks)


def test_a_wall_may_stand_flush_with_the_border_but_not_over_it(player, neighbour):
    claim(neighbour, (1, 0))
    hut = player.design(HUT)
    player.spawn(hut, (125, 10, 20))
    for over in (SpawnBlueprint(hut, at(125.01, 40)), SpawnBlueprint(hut, at(125, 40), from_degrees(45))):
        assert "needs Build" in refused_unchanged(player, over)
    neighbour.do(SetAccess("builder", Permission.BUILD, at=at(130, 5)))
    player.spawn(hut, (127, 10, 40))


@pytest.mark.parametrize("height_m", [1, 200])
def test_an_overhang_is_refused_at_any_height_solid_or_not(player, neighbour, height_m):
    claim(neighbour, (1, 0))
    crane = player.design(HUT, box("jib", (30, height_m, 0), (1, 1, 1), solid=False))
    assert "needs Build" in refused_unchanged(player, SpawnBlueprint(crane, at(100, 20)))


def test_an_include_cannot_be_put_down_on_a_neighbour(player, neighbour):
    claim(neighbour, (1, 0))
    inner = player.design(HUT, includes=(BlueprintPart(shipped_id("Crate"), at(60, 0, 0)),), name="Inner")
    outer = player.design(HUT, includes=(BlueprintPart(inner, at(60, 0, 0)),))
    assert "needs Build" in refused_unchanged(player, SpawnBlueprint(outer, at(20, 20)))


def test_a_tilt_cannot_lean_a_part_over_the_border():
    world = make_world(grid(lambda x, z: 140 - x / 2))
    builder, neighbour = players(world, "builder", "neighbour")
    claim(neighbour, (1, 0))
    # Laid along a slope of 1 in 2, its top edge is 0.5 cos 26.6° + 0.9 sin 26.6° = 0.85 m east of its origin.
    step = builder.design(box("step", (0, 0.45, 0), (1, 0.9, 1)))
    assert "needs Build" in refused_unchanged(builder, SpawnBlueprint(step, at(127.3, 20, 76.35)))
    builder.spawn(step, (127.1, 76.45, 20))


def test_a_pad_stops_short_of_the_border_and_is_undone(world, player, neighbour):
    claim(neighbour, (1, 0))
    hut = player.build(HUT, at=(125, 11.5, 20))
    assert world.space.ground(124, 20) == 11.5
    assert is_flat(world, THEIRS)
    assert np.array_equal(heights(world, MINE)[:, -1], heights(world, THEIRS)[:, 0])
    player.do(DemolishEntity(hut))
    assert is_flat(world, MINE, THEIRS)


def test_undoing_a_pad_leaves_ground_that_has_been_claimed_since(world, player, neighbour):
    hut = player.build(HUT, at=(127, 11.5, 20))
    claim(neighbour, (1, 0))
    before = heights(world, THEIRS).copy()
    player.do(DemolishEntity(hut))
    assert np.array_equal(heights(world, THEIRS), before)
    assert (world.space.ground(124, 20), world.space.ground(128, 20)) == (10, 11.5)
    assert np.array_equal(heights(world, MINE)[:, -1], before[:, 0])


@pytest.mark.parametrize("claimed", ["never", "before", "after"])
def test_a_pad_inherited_by_a_cart_that_leaves_is_undone_with_the_cart(world, player, neighbour, claimed):
    if claimed == "before":
        claim(neighbour, (1, 0))
    hut = neighbour.build(HUT, box("yard", (0, 0.05, 0), (16, 0.1, 16), solid=False), at=(150, 11.5, 20))
    cart = player.build(box("cart", (0, 0.5, 0), (1, 1, 1)), components=[Movement()])
    player.do(TeleportEntity(cart, at(156, 20, 11.5)))
    neighbour.do(DemolishEntity(hut))
    assert world.space.ground(156, 20) == 11.5
    player.do(TeleportEntity(cart, at(900, 900)))
    if claimed == "after":
        claim(neighbour, (1, 0))
    player.do(DemolishEntity(cart))
    assert is_flat(world, THEIRS) == (claimed != "after")


def test_building_at_the_border_clears_and_lifts_none_of_the_neighbours_trees():
    world = make_world(generated(1))
    builder, neighbour = players(world, "builder", "neighbour")
    home = ChunkId.containing(world.terrain.spawn.x, world.terrain.spawn.z)
    near = (ChunkId(home.x + x, home.z + z) for x in range(-2, 3) for z in range(-2, 3))
    naturals = (each for chunk in near for each in world.entities.streamed_with(chunk))
    tree = min(naturals, key=lambda each: each.position.x % 128)
    claim(neighbour, (tree.chunk.x, tree.chunk.z))
    theirs, hut = world.entities.streamed_with(tree.chunk), builder.design(HUT)
    place = tree.chunk.x * 128 - 3, tree.position.y + 1, tree.position.z
    built = builder.spawn(hut, place)
    assert world.entities.streamed_with(tree.chunk) == theirs
    builder.do(DemolishEntity(built))
    neighbour.spawn(hut, place)
    assert world.entities.get(tree.id) != tree


@pytest.mark.parametrize("change", [SWING, SLIDE])
def test_a_part_that_could_move_in_cannot_be_built(player, neighbour, change):
    claim(neighbour, (1, 0))
    gate = player.design(LEAF, components=[Interactable(when_used=(change,))])
    assert "needs Build" in refused_unchanged(player, SpawnBlueprint(gate, at(126, 20)))
    player.do(UseEntity(player.spawn(gate, (124.8, 10, 20))))


@pytest.mark.parametrize("change", [SWING, SLIDE])
def test_a_part_can_leave_a_later_claim_but_not_move_in_again(world, player, neighbour, change):
    gate = player.build(LEAF, at=(126, 10, 20), components=[Interactable(when_used=(change,))])
    player.do(UseEntity(gate))
    run_until_still(world)
    claim(neighbour, (1, 0))
    player.do(UseEntity(gate))
    run_until_still(world)
    assert "would move into" in refused_unchanged(player, UseEntity(gate))
    neighbour.do(SetAccess("builder", Permission.BUILD, at=at(130, 5)))
    player.do(UseEntity(gate))


def test_a_door_that_a_claim_was_made_around_still_opens(world, player, neighbour):
    door = player.spawn("Door", (150, 10, 20))
    claim(neighbour, (1, 0))
    player.do(UseEntity(door))
    assert "leaf" in world.entities.require(door)[Visual].parts
