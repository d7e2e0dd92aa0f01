import pytest
from pytest import approx

from protocol.actions import DemolishEntity, MoveEntity, SpawnBlueprint, TakeBody, TeleportEntity
from protocol.components import Journey, Movement, Physics
from protocol.values import WorldPosition
from tests.support.flying import legs_until_still, pebble, throw
from tests.support.worlds import box, grid, make_world, position_of, run_until_still
from world.designs.shipped import shipped_id

# Banks 1 m high shelve gently to a bed 3 m deep. The water runs from X = 34 to X = 94.
CANAL = grid(lambda x, z: min(1, max(-3, abs(x - 64) / 4 - 7.5)), size_m=128)
IN_THE_WATER = WorldPosition(64, 0, 50)
FIGURE = box("figure", (0, 0.8, 0), (0.4, 1.6, 0.4), solid=False)


@pytest.fixture
def world():
    return make_world(CANAL)


def landlubber(player, at, weight=True):
    return player.build(FIGURE, at=at, components=[Movement(1), *[Physics()] * weight])


def quay(player):
    """Its top is 1 m over the water, and it ends at X = 50. A thing that can move cuts no pad."""
    return player.build(box("quay", (15, -2, 0), (30, 4, 6)), at=(20, 1, 50), components=[Movement(1)])


@pytest.mark.parametrize("weight", [True, False])
def test_a_walk_at_a_canal_ends_on_the_quay_with_no_fall(world, player, weight):
    quay(player)
    x, y, _ = player.walk(landlubber(player, (25, 1, 50), weight), 120, 50)
    assert 49.9 < x <= 50
    assert (y, world.counters.events_processed) == (1, 1)


def test_a_walk_down_a_beach_ends_dry(player):
    x, y, _ = player.walk(landlubber(player, (25, 1, 50)), 120, 50)
    assert 33.8 < x < 34
    assert y > 0


def test_what_cannot_swim_is_refused_a_walk_and_a_teleport_in_the_same_sentence(player):
    walker = landlubber(player, (25, 1, 50))
    refusal = player.refused(MoveEntity(walker, IN_THE_WATER))
    assert "open water" in refusal
    assert player.refused(TeleportEntity(walker, IN_THE_WATER)) == refusal


def test_a_swimmer_walks_or_teleports_on_to_the_water(world, player):
    body = player.body((25, 1, 50))
    assert player.walk(body, 64, 50) == (64, 0, 50)
    player.do(TeleportEntity(body, WorldPosition(60, -2, 20)))
    assert position_of(world, body) == (60, 0, 20)
    assert len(world.schedule) == 0


def test_nobody_builds_or_takes_a_body_in_water(player):
    assert "open water" in player.refused(SpawnBlueprint(shipped_id("Ball"), IN_THE_WATER))
    assert "open water" in player.refused(TakeBody(at=IN_THE_WATER))


def test_one_wet_stretch_makes_the_whole_journey_a_swim(world, player):
    body = player.body((10, 1, 50))
    player.set_off(body, 120, 50)
    journey = world.entities.require(body)[Journey]
    assert (journey.swimming, journey.speed_meters_per_second) == (True, approx(0.63))
    assert (journey.end_time_ticks - journey.start_time_ticks) / 1e7 == approx(110 / 0.63)
    run_until_still(world)
    player.set_off(body, 125, 50)
    journey = world.entities.require(body)[Journey]
    assert (journey.swimming, journey.speed_meters_per_second) == (False, 1.4)


def test_a_design_s_own_swim_speed_is_used(world, player):
    otter = player.build(FIGURE, at=(25, 1, 50), components=[Movement(1, 3), Physics(swims=True)])
    player.set_off(otter, 64, 50)
    assert world.entities.require(otter)[Journey].speed_meters_per_second == 3


def test_a_swimmer_that_steps_off_a_quay_goes_in_and_surfaces_and_cannot_climb_back(world, player):
    quay(player)
    body = player.body((45, 1, 50))
    assert player.walk(body, 64, 50) == approx((50.125, 0, 50), abs=1e-3)
    assert world.counters.events_processed == 2
    assert "'quay'" in player.refused(MoveEntity(body, WorldPosition(45, 0, 50)))


def test_a_bridge_is_dry(world, player):
    player.build(box("deck", (30, -0.1, 0), (64, 0.2, 3)), at=(24, 1, 50), components=[Movement(1)])
    assert player.walk(landlubber(player, (20, 1, 50)), 64, 50) == approx((64, 1, 50))


def test_water_gives_a_ball_no_bounce(world, player):
    ball = player.spawn("Ball", (25, 1, 50))
    throw(player, ball, 20, 10, 0)
    assert len(legs_until_still(world, ball)) == 1
    assert position_of(world, ball)[1] == 0


def test_a_ball_that_rolls_down_a_beach_stops_at_the_waterline(world, player):
    ball = player.spawn("Ball", (29, 1, 50))
    throw(player, ball, 1.5, 0, 0)
    run_until_still(world)
    assert position_of(world, ball) == approx((34, 0, 50), abs=1e-3)


def test_what_does_not_float_sinks_to_the_bed(world, player):
    stone = pebble(player, (25, 1, 50))
    throw(player, stone, 15, 10, 0)
    run_until_still(world)
    assert position_of(world, stone)[1] == -3


def test_a_thing_over_water_whose_floor_is_taken_down_falls_where_it_is(world, player):
    floor = quay(player)
    walker, ball = landlubber(player, (48, 1, 50)), player.spawn("Ball", (47, 1, 51))
    player.do(DemolishEntity(floor))
    run_until_still(world)
    assert (position_of(world, walker), position_of(world, ball)) == ((48, -3, 50), (47, 0, 51))
    assert player.walk(walker, 20, 50) == (20, 1, 50)
