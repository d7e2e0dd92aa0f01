import pytest
from pytest import approx

from protocol.values import ChunkId
from tests.shipped.handling import choose, pieces_by_tag
from tests.support.sharing import goods_in
from tests.support.worlds import Player, generated, make_world, run_for, run_until_still


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_village_rests_and_a_newcomer_can_shop_and_climb_the_tower_on_foot(seed):
    world = make_world(generated(seed), village=True)
    run_for(world, 1)
    assert world.schedule.first() is None

    named = {world.entities.design(each).name: each for each in world.entities.streamed_with(ChunkId(0, 0))}
    stall, tower, spawn = named["Market Stall"], named["Lift Tower"], world.terrain.spawn
    player, lift = Player(world), pieces_by_tag(world, tower.id)["lift"]
    body = player.body((spawn.x, spawn.y, spawn.z))
    player.walk(body, (spawn.x + stall.position.x) / 2, (spawn.z + stall.position.z) / 2)
    choose(player, stall.id, "yes")
    assert goods_in(world, body) == {"coin": 19, "apple": 1}

    x, y, z = tower.position.x, tower.position.y, tower.position.z
    player.walk(body, spawn.x, spawn.z)
    player.walk(body, spawn.x, z)
    assert player.walk(body, x - 1.3, z) == approx((x - 1.3, y + 0.2, z))
    for floor, up in (("second", 6.2), ("ground", 0.2)):
        choose(player, lift, floor)
        run_until_still(world)
        assert player.walk(body, x + 2, z) == approx((x + 2, y + up, z))
        assert player.walk(body, x - 1.3, z) == approx((x - 1.3, y + up, z))
    assert world.counters.lua_errors == 0
