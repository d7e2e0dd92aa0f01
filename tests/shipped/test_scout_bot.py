import math

import pytest
from pytest import approx

from protocol.actions import TeleportEntity
from protocol.values import ChunkId
from tests.shipped.handling import reading, use
from tests.support.machines import store_of
from tests.support.sharing import at, claim, fresh_world
from tests.support.worlds import Player, box, generated, position_of, run_for

CHUNK = ChunkId(1, 1)
RANGE_M = 24


@pytest.fixture
def world():
    world = fresh_world(generated(1))
    yield world
    assert world.counters.lua_errors == 0


def trees(world):
    found = world.entities.touching([CHUNK])
    return {each.id: (each.position.x, each.position.z) for each in found if each.entity_type == "tree"}


def trees_near(world, spot, range_m=RANGE_M):
    return {tree for tree, place in trees(world).items() if math.dist(place, spot) <= range_m}


@pytest.fixture
def home(world):
    """Beside a tree, in the thickest wood well within the chunk."""
    inner = [place for place in trees(world).values() if all(32 < each % 128 < 96 for each in place)]
    x, z = max(inner, key=lambda place: len(trees_near(world, place)))
    return x + 3, z


def build(player, home):
    return player.spawn("ScoutBot", (home[0], player.world.space.ground(*home), home[1]))


def where(world, bot):
    return position_of(world, bot)[::2]


def test_it_fells_and_counts_the_trees_near_home_then_rests_there(world, player, home):
    before, near, bot = set(trees(world)), trees_near(world, home), build(player, home)
    for _ in range(590):
        run_for(world, 1)
        assert math.dist(where(world, bot), home) <= RANGE_M
    assert before - set(trees(world)) == near and len(near) > 3
    assert store_of(player, bot)["felled"] == reading(world, bot, "felled").value == len(near)
    assert (reading(world, bot, "status").text, where(world, bot)) == ("Resting", approx(home))


def test_it_skips_trees_that_it_may_not_fell(world, player, home):
    before, bot = trees(world), build(player, home)
    claim(Player(world, "holder"), (CHUNK.x, CHUNK.z))
    run_for(world, 900)
    events = world.counters.lua_executions
    run_for(world, 1800)
    assert (trees(world), store_of(player, bot)["felled"]) == (before, 0)
    assert world.counters.lua_executions - events == 3


def test_it_skips_a_tree_that_it_cannot_reach(world, player, home):
    x, z = home[0] - 3, home[1]
    [penned] = trees_near(world, (x, z), 0.1)
    walls = [box(f"x{side + 2}", (side, 1, 0), (0.1, 4, 4)) for side in (-2, 2)]
    walls += [box(f"z{side + 2}", (0, 1, side), (4, 4, 0.1)) for side in (-2, 2)]
    player.build(*walls, at=(x, world.space.ground(x, z), z))
    bot = build(player, home)
    run_for(world, 300)
    assert penned in trees(world) and store_of(player, bot)["felled"] > 0


def test_its_owner_pauses_and_resumes_it_and_a_stranger_cannot(world, player, visitor, home, said):
    bot = build(player, home)
    visitor.body((home[0] + 1, world.space.ground(*home), home[1]))
    use(visitor, bot)
    assert (said, reading(world, bot, "status").text) == (["Trees felled so far: 0."], "Felling")
    use(player, bot)
    paused_at = where(world, bot)
    run_for(world, 3600)
    assert (where(world, bot), store_of(player, bot)["felled"]) == (paused_at, 0)
    use(player, bot)
    run_for(world, 10)
    assert store_of(player, bot)["felled"] > 0


def test_with_a_low_battery_it_goes_home_and_stays(world, player, home):
    bot = build(player, home)
    use(player, bot)
    run_for(world, 0.75 * 480 / 5 * 3600 - 15)
    use(player, bot)
    run_for(world, 14)
    assert math.dist(where(world, bot), home) > 1
    run_for(world, 60)
    events = world.counters.lua_executions
    run_for(world, 3600)
    assert (reading(world, bot, "status").text, where(world, bot)) == ("Battery low", approx(home))
    assert world.counters.lua_executions == events and trees_near(world, home)


def test_taken_far_away_it_makes_that_its_home(world, player, home):
    bot = build(player, home)
    run_for(world, 1)
    player.do(TeleportEntity(bot, at(64, 64, y=world.space.ground(64, 64))))
    run_for(world, 60)
    assert where(world, bot) == (64, 64) and store_of(player, bot)["felled"] == 0
