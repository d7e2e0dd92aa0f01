"""Whole flights about meshes, from the throw to rest."""

import random

import numpy as np
import pytest

from protocol.actions import JumpEntity, MoveEntity
from protocol.motion import flight_acceleration
from protocol.values import WorldPosition
from tests.support.flying import legs_until_still, pebble, throw
from tests.support.keeps import Placed, blocks, keep, placed_anyhow, pyramid, rubble, sheet
from tests.support.scenes_random import noting, seeds
from tests.support.worlds import position_of, run_until_still
from world.core.tracks import triple
from world.rules.flight import settle

# A roll's line strays from the surface, so it is checked this far up.
CLEAR_OF_A_ROLL = 0.06


def assert_flies_clear_and_rests(world, placed, thing, height):
    legs = legs_until_still(world, thing)
    for leg in legs:
        start, velocity, pull = triple(leg.origin), triple(leg.velocity), triple(flight_acceleration(leg))
        margin = 0.001 if leg.acceleration is None else CLEAR_OF_A_ROLL
        for above in (margin, height - margin):
            assert not placed.is_passed_through(start, velocity, pull, leg.duration_seconds, above), leg
    x, y, z = position_of(world, thing)
    assert not placed.crossed((x, y + 0.001, z), (x, y + height - 0.001, z))
    assert y == pytest.approx(10, abs=0.001) or placed.crossed((x, y + 0.001, z), (x, y - 0.002, z))
    assert len(legs) < 500


@pytest.mark.parametrize("seed", seeds(2))
def test_nothing_thrown_passes_through_rubble_and_everything_comes_to_rest(world, player, seed):
    rng = random.Random(seed)
    placed = placed_anyhow(rubble(rng), rng)
    placed.stand_in(world.space)
    for physics in ({}, {"restitution": 0.6, "friction": 0.4, "rolling_resistance": 0.05}) * 2:
        thing = pebble(player, placed.at(rng.uniform(-6, 6), 9, rng.uniform(-6, 6)), **physics)
        throw(player, thing, *(rng.gauss(0, 2) for _ in "xyz"))
        with noting(physics):
            assert_flies_clear_and_rests(world, placed, thing, 0.2)


@pytest.mark.parametrize("seed", seeds(3))
def test_a_thing_that_rolls_along_the_foot_of_a_wall_stays_on_its_own_side(world, player, seed):
    """The floor tilts, so that each contact with it turns the thing toward the wall again."""
    rng = random.Random(seed)
    floor = sheet((-3, 4, -9), (-3, 3, 9), (3, 4, 9), (3, 5, -9))
    placed = placed_anyhow(np.vstack([floor, sheet((0, 0, -9), (0, 0, 9), (0, 9, 9), (0, 9, -9))]), rng)
    placed.stand_in(world.space)
    thing = pebble(player, placed.at(0.5, 4.6, -8), rolling_resistance=0.02)
    throw(player, thing, *np.subtract(placed.at(-3, 0, 2), placed.at(0, 0, 0)))
    assert_flies_clear_and_rests(world, placed, thing, 0.2)


def test_a_ball_goes_down_the_stairs_to_the_ground(world, player):
    placed = Placed(keep(), 64, 64)
    placed.stand_in(world.space)
    ball = player.spawn("Ball", placed.at(9.5, 4, 2.75))
    assert position_of(world, ball)[1] == pytest.approx(14)
    throw(player, ball, 2.2, 0, 0)
    legs = legs_until_still(world, ball)
    assert legs[0].acceleration is not None and len({round(leg.origin.y, 2) for leg in legs}) >= 4
    x, y, _ = position_of(world, ball)
    assert x > 64 + 15 and y == pytest.approx(10)


@pytest.mark.parametrize("height", [4.2, 200])
@pytest.mark.parametrize("above", [0, 0.005, 2])
def test_a_thing_slides_off_a_face_too_steep_to_stand_on(world, player, height, above):
    Placed(pyramid(0, 0, 4, height), 64, 64).stand_in(world.space)
    thing = pebble(player, (65, 10 + 0.75 * height + above, 64.2), friction=1)
    run_until_still(world)
    x, y, _ = position_of(world, thing)
    assert x >= 68 and y == pytest.approx(10)


def test_a_thing_rests_on_a_gentle_face_and_in_the_crook_of_two_steep_ones(world, player):
    crook = [sheet((0, 1, -3), (0, 1, 3), (side, 5, 3), (side, 5, -3)) for side in (-2, 2)]
    Placed(np.vstack([*crook, pyramid(10, 0, 4, 3)]), 64, 64).stand_in(world.space)
    caught, lying = pebble(player, (65, 16, 64)), pebble(player, (75, 16, 64.2))
    assert len(legs_until_still(world, caught)) < 60
    assert position_of(world, caught) == pytest.approx((64, 11, 64), abs=0.05)
    assert position_of(world, lying) == pytest.approx((75, 12.25, 64.2))


def test_a_body_walks_off_the_wall_and_down_a_steep_roof_and_can_walk_on(world, player):
    roof = sheet((-5, 4, 0), (5, 4, 0), (5, 1, -1.5), (-5, 1, -1.5))
    Placed(np.vstack([keep(), roof]), 64, 64).stand_in(world.space)
    body = player.body((67, 14, 65))
    _, y, z = player.walk(body, 67, 50)
    assert y == pytest.approx(10) and z <= 62.5
    assert player.walk(body, 67, 50) == pytest.approx((67, 10, 50))


def test_a_body_that_a_mesh_encloses_is_put_on_top_and_slides_off_if_that_is_steep(world, player):
    body = player.body((65, 10, 64.2))
    for triangles, y in ((blocks(((-3, -1, -3), (3, 5, 3))), 15), (pyramid(0, 0, 4, 7), 10)):
        Placed(triangles, 64, 64).stand_in(world.space)
        with world.step():
            settle(world, world.entities.existing(body))
        run_until_still(world)
        assert position_of(world, body)[1] == pytest.approx(y)
    assert position_of(world, body)[0] >= 68


def test_a_body_teleported_on_to_a_steep_face_slides_off(world, player):
    Placed(pyramid(0, 0, 4, 6), 64, 64).stand_in(world.space)
    body = player.body((65, 20, 64.2))
    run_until_still(world)
    x, y, _ = position_of(world, body)
    assert x >= 68 and y == pytest.approx(10)


def test_a_thing_built_inside_a_mesh_is_put_on_top_and_one_under_its_arch_is_left(world, player):
    Placed(np.vstack([keep(), blocks(((4, 3, 0.5), (6, 5, 1.5)))]), 64, 64).stand_in(world.space)
    inside, under = pebble(player, (69, 10, 65)), pebble(player, (64, 11, 65))
    run_until_still(world)
    assert position_of(world, inside) == pytest.approx((69, 15, 65))
    assert position_of(world, under) == pytest.approx((64, 10, 65))


@pytest.mark.parametrize("seed", seeds(1))
def test_no_jump_passes_through_rubble(world, player, seed):
    rng = random.Random(seed)
    placed = placed_anyhow(rubble(rng), rng)
    placed.stand_in(world.space)
    body = player.body((placed.x + 30, 10, placed.z))
    for _ in range(12):
        to = WorldPosition(*placed.at(rng.uniform(-6, 6), 0, rng.uniform(-6, 6)))
        world.perform(player.actor, MoveEntity(body, to, True))
        run_until_still(world)
        player.do(JumpEntity(body, WorldPosition(*placed.at(rng.uniform(-6, 6), 0, rng.uniform(-6, 6)))))
        for leg in legs_until_still(world, body):
            arc = triple(leg.origin), triple(leg.velocity), triple(flight_acceleration(leg))
            assert not any(placed.is_passed_through(*arc, leg.duration_seconds, up) for up in (0.001, 1.7)), (
                leg
            )
