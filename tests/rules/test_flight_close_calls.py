"""Seams, rims and crowded corners, where a thing could slip through a solid or never settle."""

import math

import pytest
from pytest import approx

from protocol.components import Movement, Physics
from tests.support.flying import legs_until_still, pebble, throw
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still

SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
FLUSH_PAIRS = {
    "boxes": [box("left", (-1, 2, 0), (2, 4, 2)), box("right", (1, 2, 0), (2, 4, 2))],
    "prisms": [
        part("left", "Prism", (-1, 0, 0), (1, 4, 1), path=SQUARE),
        part("right", "Prism", (1.3, 0, 0), (1.3, 4, 1), path=SQUARE),
    ],
}


@pytest.mark.parametrize("pair", FLUSH_PAIRS)
def test_a_throw_exactly_along_a_seam_comes_back_as_off_one_wall(world, player, pair):
    design = player.design(*FLUSH_PAIRS[pair])
    for number, degrees in enumerate(range(0, 360, 15)):
        x, east, north = 20.1 * number, math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        player.spawn(design, (x, 10, 7.3), yaw=degrees)
        stone = pebble(player, (x - 3 * east, 12, 7.3 - 3 * north), restitution=0.5)
        throw(player, stone, 10 * east, 0, 10 * north)
        back = legs_until_still(world, stone)[1].velocity
        assert (back.x, back.z) == approx((-5 * east, -5 * north), abs=1e-6), degrees


@pytest.mark.parametrize(
    "solid", [part("heap", "Cone", (0, 1, 0), (4, 2, 4)), part("dome", "Sphere", (0, -1.5, 0), (5, 5, 5))]
)
def test_a_roll_meets_a_round_at_its_foot_and_not_inside_it(world, player, solid):
    player.build(solid)
    stone = pebble(player, (0, 10, -4), rolling_resistance=0.01)
    throw(player, stone, 0, 0, 2)
    assert legs_until_still(world, stone)[1].origin.z == approx(-2, abs=1e-3)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_ball_that_a_crate_lands_on_stays_on_its_own_side_of_a_wall(world, player, side):
    player.build(box("wall", (0, 2, 0), (0.02, 4, 20)))
    ball = player.spawn("Ball", (side * 0.05, 10, 0))
    player.spawn("Crate", (side * 0.2, 13, 0))
    run_until_still(world)
    assert side * position_of(world, ball)[0] > 0


@pytest.mark.parametrize("upper", [[Physics()], [Physics(), Movement(1)]], ids=["plank", "cart"])
@pytest.mark.parametrize("dropped_from", [10, 12])
def test_a_low_cart_does_not_climb_on_to_what_it_carries(world, player, upper, dropped_from):
    shape = box("deck", (0, 0.1, 0), (1, 0.2, 1))
    both = [
        player.build(shape, components=[Physics(), Movement(1)]),
        player.build(shape, at=(0, dropped_from, 0), components=upper),
    ]
    run_until_still(world, most_events=20)
    assert [position_of(world, each)[1] for each in both] == approx([10, 10.2])


@pytest.mark.parametrize("side", [-1, 1])
def test_a_thing_that_rests_against_a_kerb_is_not_lifted_on_to_it(world, player, side):
    player.build(box("kerb", (0, 0.15, 0), (2, 0.3, 2)))
    assert position_of(world, pebble(player, (side, 10, 0))) == approx((side, 10, 0), abs=1e-4)


def test_a_throw_that_starts_on_a_wall_and_glances_into_it_stays_out(world, player):
    player.build(box("wall", (0, 5, 0.01), (120, 10, 0.02)))
    for glance in (1e-4, 1e-3, 1e-2):
        leg = world.flights.arc((-50, 12, 0), (100, 0, glance), 9.81, 0.2)
        assert (leg.seconds, leg.normal) == (0, approx((0, 0, -1)))


@pytest.mark.parametrize("resistance", [None, 0.1])
@pytest.mark.parametrize("gradient", [1.5, 3])
def test_a_thing_with_no_bounce_follows_the_crease_between_a_wall_and_a_slope(gradient, resistance):
    world = make_world(grid(lambda x, z: 60 + gradient * x - z / 8, size_m=128, cell_m=16))
    player = Player(world)
    player.build(box("wall", (-0.1, 0, 0), (0.2, 100, 120)), at=(50, world.space.ground(50, 64) + 5, 64))
    stone = pebble(player, (50.5, world.space.ground(50.5, 10), 10), rolling_resistance=resistance)
    throw(player, stone, -2, 0, 9)
    run_for(world, 2)
    # Nothing drags on it, so it has kept its 9 m/s along the wall, less a little for each hop.
    x, _, z = position_of(world, stone)
    assert x > 50
    assert z > 10 + 0.75 * 9 * 2
