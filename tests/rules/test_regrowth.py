import pytest

from protocol.actions import DemolishEntity, RemoveNatural, TeleportEntity
from protocol.components import Growth, Movement
from protocol.gauges import grown_share
from protocol.values import ChunkId
from tests.support.sharing import restarted
from tests.support.worlds import Player, box, generated, make_world, run_for, run_until_still

SPROUTS_S, GROWS_S = 600, 1200
HUT = box("hut", (0, 1.5, 0), (4, 3, 4))


@pytest.fixture
def world(tmp_path):
    return make_world(generated(1), tmp_path / "w")


def nearby(world, kind):
    home = ChunkId.containing(world.terrain.spawn.x, world.terrain.spawn.z)
    chunks = (ChunkId(home.x + x, home.z + z) for x in range(5) for z in range(5))
    return next(each for c in chunks for each in world.entities.streamed_with(c) if each.entity_type == kind)


def place_of(entity):
    return entity.position.x, entity.position.y, entity.position.z


def is_solid(world, tree):
    return world.sweeper.stand(*place_of(tree), 1.75).thing == tree.id


def test_a_felled_tree_grows_back_through_restarts(world, player, tmp_path):
    tree = nearby(world, "tree")
    player.do(RemoveNatural(tree.id))
    run_for(world, SPROUTS_S - 1)
    world = restarted(world, tmp_path / "w")
    assert world.entities.get(tree.id) is None
    run_for(world, 1 + GROWS_S / 4)
    world = restarted(world, tmp_path / "w")
    assert grown_share(world.entities.require(tree.id)[Growth], world.now) == 0.25
    assert not is_solid(world, tree)
    run_until_still(world)
    assert (world.now / 1e7, world.counters.grown_to_maturity) == (SPROUTS_S + GROWS_S, 1)
    assert is_solid(world, tree)
    assert world.entities.require(tree.id).components == tree.components
    assert world.store.felled(tree.chunk) == {}


def test_felling_a_sapling_starts_it_again(world, player):
    tree = nearby(world, "tree")
    player.do(RemoveNatural(tree.id))
    run_for(world, SPROUTS_S + 100)
    player.do(RemoveNatural(tree.id))
    run_until_still(world)
    assert (world.now / 1e7, is_solid(world, tree)) == (2 * SPROUTS_S + 100 + GROWS_S, True)


def test_a_rock_does_not_grow_back(world, player):
    player.do(RemoveNatural(nearby(world, "rock").id))
    assert len(world.schedule) == 0


@pytest.mark.parametrize("felled_s_before", [None, 1, SPROUTS_S + 1])
def test_nothing_grows_under_a_building_until_it_is_demolished(world, player, felled_s_before):
    tree = nearby(world, "tree")
    if felled_s_before:
        player.do(RemoveNatural(tree.id))
        run_for(world, felled_s_before)
    hut = player.build(HUT, at=place_of(tree))
    run_until_still(world)
    assert world.entities.get(tree.id) is None
    player.do(DemolishEntity(hut))
    run_until_still(world)
    assert is_solid(world, tree)
    assert world.store.felled(tree.chunk) == {}


def test_a_tree_cleared_for_something_that_then_leaves_grows_back(world):
    player, tree = Player(world), nearby(world, "tree")
    cart = player.build(HUT, at=place_of(tree), components=[Movement()])
    assert world.entities.get(tree.id) is None
    player.do(TeleportEntity(cart, world.terrain.spawn))
    run_until_still(world)
    assert is_solid(world, tree)
