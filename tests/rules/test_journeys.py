import math
import random

import pytest
from pytest import approx

from protocol.actions import DemolishEntity, MoveEntity, StopEntity, TakeBody, TeleportEntity
from protocol.components import Journey, Movement, Transform
from protocol.geometry import rotate
from protocol.motion import journey_position
from protocol.values import ChunkId, WorldPosition
from tests.support.worlds import (
    Player,
    box,
    generated,
    grid,
    make_world,
    position_of,
    run_for,
    run_until_still,
)
from world.core.outcome import SPECTATOR
from world.designs.shipped import shipped_id

CLEARANCE = 0.1524
WALL = box("wall", (0, 1.5, 0.15), (20, 3, 0.3))


def journey_of(world, entity):
    return world.entities.require(entity).get(Journey)


def test_a_journey_takes_its_length_over_its_speed_and_ends_facing_the_way_it_went(world, player):
    body = player.body((10, 10, 10))
    player.set_off(body, 24, 10)
    run_for(world, 5)
    assert position_of(world, body) == approx((17, 10, 10))
    run_until_still(world)
    assert world.now == 10 * 10**7
    assert journey_of(world, body) is None
    ahead = rotate(world.entities.require(body)[Transform].rotation, WorldPosition(0, 0, 1))
    assert (ahead.x, ahead.z) == approx((1, 0))


@pytest.mark.parametrize(
    ("to", "borders"), [((100, 100), 0), ((400, 10), 3), ((-50, 300), 3), ((10, -1900), 15)]
)
def test_a_journey_costs_one_event_and_one_for_each_chunk_border(world, player, to, borders):
    body = player.body((10, 10, 10))
    assert player.walk(body, *to) == (to[0], 10, to[1])
    assert world.counters.events_processed == 1 + borders
    assert len(world.schedule) == 0


def test_a_traveller_is_streamed_with_the_chunk_that_it_has_reached(world, player):
    body = player.body((120, 10, 10))
    player.set_off(body, 200, 10)
    run_for(world, 7.9 / 1.4)
    assert [entity.id for entity in world.entities.streamed_with(ChunkId(0, 0))] == [body]
    run_for(world, 0.2 / 1.4)
    assert world.entities.streamed_with(ChunkId(0, 0)) == []
    assert [entity.id for entity in world.entities.streamed_with(ChunkId(1, 0))] == [body]


def test_stopping_ends_a_journey_where_it_has_got_to(world, player):
    body = player.body((10, 10, 10))
    player.set_off(body, 10, 100)
    run_for(world, 10)
    player.do(StopEntity(body))
    assert len(world.schedule) == 0
    run_for(world, 10)
    assert position_of(world, body) == approx((10, 10, 24))


def test_a_second_destination_starts_from_where_the_first_journey_has_got_to(world, player):
    body = player.body((10, 10, 10))
    player.set_off(body, 10, 100)
    run_for(world, 10)
    player.set_off(body, 24, 24)
    run_for(world, 5)
    assert position_of(world, body) == approx((17, 10, 24))
    assert len(world.schedule) == 1


def test_a_wall_built_across_a_journey_stops_it(world, player):
    body = player.body((50, 10, 10))
    player.set_off(body, 50, 400)
    run_for(world, 5)
    player.build(WALL, at=(50, 10, 300))
    run_until_still(world)
    assert position_of(world, body) == approx((50, 10, 300 - CLEARANCE))


def test_a_wall_taken_down_lets_a_journey_under_way_go_on(world, player):
    wall = player.build(WALL, at=(50, 10, 30))
    body = player.body((50, 10, 10))
    player.set_off(body, 50, 60)
    run_for(world, 5)
    player.do(DemolishEntity(wall))
    run_until_still(world)
    assert position_of(world, body) == (50, 10, 60)


def test_a_change_that_makes_no_difference_to_a_journey_sends_nothing(world, player):
    body = player.body((50, 10, 10))
    player.set_off(body, 50, 60)
    run_for(world, 10)
    world.take_news()
    player.build(WALL, at=(50, 10, 15))
    player.build(box("post", (0, 1, 0), (0.2, 2, 0.2)), at=(50.5, 10, 40))
    assert body not in world.take_news().entities


def test_a_pad_cut_across_a_journey_changes_its_heights():
    player = Player(make_world(grid(lambda x, z: 10, size_m=128)))
    body = player.body((50, 10, 10))
    player.set_off(body, 50, 40)
    run_for(player.world, 2)
    player.build(box("frame", (0, 2, 0), (6, 4, 6), solid=False), at=(50, 11, 40))
    run_until_still(player.world)
    assert position_of(player.world, body) == approx((50, 11, 40))


def test_a_journey_over_hills_keeps_within_five_centimetres_of_the_ground():
    world = make_world(generated(5))
    player, chance = Player(world), random.Random(5)
    body = player.do(TakeBody()).entity.id
    for _ in range(10):
        player.set_off(body, 64 + chance.uniform(-80, 80), 64 + chance.uniform(-80, 80))
        journey = journey_of(world, body)
        for _ in range(200):
            at = journey_position(journey, chance.randint(journey.start_time_ticks, journey.end_time_ticks))
            assert at.y == approx(max(0, world.space.ground(at.x, at.z)), abs=0.05)
        run_until_still(world)


def test_a_journey_is_at_most_two_kilometres(player):
    body = player.body((0, 10, 0))
    assert "2 km" in player.refused(MoveEntity(body, WorldPosition(2000.1, 0, 0)))
    assert player.walk(body, 2000, 0) == (2000, 10, 0)


def test_nothing_goes_beyond_the_world_s_limits(player):
    body = player.body((99_990, 10, 0))
    assert "100 km" in player.refused(MoveEntity(body, WorldPosition(100_001, 0, 0)))
    assert "100 km" in player.refused(TeleportEntity(body, WorldPosition(0, 10, -100_001)))
    assert "20 km" in player.refused(TeleportEntity(body, WorldPosition(0, 20_001, 0)))
    assert player.walk(body, 100_000, 0) == (100_000, 10, 0)


def test_only_the_owner_moves_a_thing_and_only_if_it_can_travel(world, player):
    body, post = player.body((0, 10, 0)), player.spawn("SurveyPost", (9, 10, 9))
    there = WorldPosition(5, 10, 5)
    for action in (MoveEntity(body, there), TeleportEntity(body, there), StopEntity(body)):
        assert "Control" in Player(world, "stranger").refused(action)
        assert "spectator" in world.perform(SPECTATOR, action).error
    assert "movement" in player.refused(MoveEntity(post, there))


def test_an_account_has_one_body_and_newcomers_do_not_stand_in_each_other(world):
    players = [Player(world, f"player {number}") for number in range(12)]
    bodies = [each.do(TakeBody()).entity.id for each in players]
    assert [each.do(TakeBody()).entity.id for each in players] == bodies
    places = [position_of(world, body) for body in bodies]
    assert places[0] == (0, 10, 0)
    assert min(math.dist(a, b) for a in places for b in places if a is not b) > 1
    assert max(math.hypot(x, z) for x, _, z in places) < 6


def test_a_newcomer_is_put_under_open_sky_when_the_spawn_is_built_over(world, player):
    player.build(box("roof", (0, 3, 0), (10, 0.2, 10)))
    x, y, z = position_of(world, player.do(TakeBody()).entity.id)
    assert y == 10
    assert max(abs(x), abs(z)) > 5


def test_a_body_must_be_able_to_move_and_be_small_enough(player):
    giant = player.design(box("bulk", (0, 1.6, 0), (3, 3.2, 1)), components=[Movement(1)])
    refusal = player.refused(TakeBody(giant))
    assert "3 m" in refusal
    assert "reach" in refusal
    assert "movement" in player.refused(TakeBody(shipped_id("Crate")))


def test_a_demolished_body_is_replaced_by_the_next_take_body(player):
    first = player.do(TakeBody()).entity.id
    player.do(DemolishEntity(first, with_contents=True))
    assert player.do(TakeBody()).entity.id != first


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_every_house_of_the_village_has_a_floor_to_stand_on(seed):
    world = make_world(generated(seed), village=True)
    houses = [
        entity for entity in world.entities.streamed_with(ChunkId(0, 0)) if entity.entity_type == "house"
    ]
    assert len(houses) >= 4
    for house in houses:
        at = house.position
        assert world.space.support(at.x, at.y, at.z)[0] == house.id
        assert world.space.ground(at.x + 2, at.z - 1) == approx(at.y)
