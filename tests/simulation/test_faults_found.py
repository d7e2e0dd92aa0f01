"""A small case of each kind of fault that the simulation, or reading for it, has found."""

import pytest

from protocol.actions import DismissAgent
from protocol.components import Journey
from protocol.motion import flight_end_ticks, flight_position
from tests.support.agents import employ
from tests.support.flying import legs_until_still, pebble, physics_of, throw
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still
from world.rules import presence


def test_a_thing_that_has_left_memory_can_be_removed(world, player):
    agent = employ(player, script="", at=(20, 10, 20))
    run_for(world, 61)
    world.commit()
    assert not len(world.ground)
    player.do(DismissAgent(agent))
    assert world.store.count_entities() == 0


def test_a_walker_thrown_in_a_dip_does_not_go_through_a_low_ceiling():
    player = Player(make_world(grid(lambda x, z: 9.98 if x == 10 else 10, size_m=20)))
    body = player.body((8.5, 10, 10))
    height_m = player.world.entities.design(player.world.entities.require(body)).height_m
    # Its origin is high enough to cut no pad.
    player.build(box("ceiling", (0, -1.95, 0), (0.5, 0.1, 4)), at=(10, 11.986 + height_m, 10))
    player.set_off(body, 11.5, 10)
    start, end = player.world.entities.require(body)[Journey].waypoints
    player.world.advance((start.ticks + end.ticks) // 2)
    throw(player, body, 0, 6, 0)
    assert sum(leg.duration_seconds for leg in legs_until_still(player.world, body)) < 0.1


def test_a_meeting_within_a_very_short_leg_is_not_missed(world, player):
    body = player.body((20, 10, 10))
    reach_m = world.entities.design(world.entities.require(body)).placement.reach_m
    stone = pebble(player, (20 - reach_m - 0.102, 10, 10), restitution=0.5, rolling_resistance=0.05)
    throw(player, stone, 10, 0.003, 0)
    run_until_still(world)
    assert position_of(world, stone)[0] < 20 - reach_m


@pytest.mark.parametrize("is_thrown", [False, True])
def test_a_body_that_is_parked_after_a_meeting_was_predicted_is_not_met(world, player, is_thrown):
    body, sleeper = player.body((10, 10, 10)), Player(world, "sleeper")
    sleeper.body((13, 10, 10))
    presence.leave(world, sleeper.actor.owner)
    run_for(world, 59.9)
    throw(player, body, 10, 3, 0) if is_thrown else player.set_off(body, 16, 10)
    run_until_still(world)
    assert position_of(world, body)[0] >= 16


@pytest.mark.parametrize("shape", ["Sphere", "Cone", "Cube"])
def test_an_arc_meets_what_has_since_been_built_over_its_start(world, player, shape):
    stone = pebble(player, (10, 10, 10))
    throw(player, stone, 0.1, 10, 0)
    run_for(world, 1)
    player.build(part("heap", shape, (0, 0.5, 0), (4, 3, 4)), at=(10, 10, 10))
    leg = physics_of(world, stone)
    assert flight_position(leg, flight_end_ticks(leg)).y > 11.5
