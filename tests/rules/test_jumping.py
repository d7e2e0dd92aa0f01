"""Jumps, against the textbook."""

import math
import random

import pytest
from pytest import approx

from protocol.actions import BoardEntity, JumpEntity, MoveEntity, NavigateEntity, StopEntity
from protocol.components import Journey, Movement, Physics
from protocol.rides import Drive, Riding
from protocol.values import WorldPosition
from tests.support.flying import G, legs_until_still, physics_of, throw
from tests.support.keeps import Placed, blocks
from tests.support.machines import machine, noted, noting
from tests.support.scenes_random import noting as noting_on_failure
from tests.support.scenes_random import seeds
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still

HEIGHT, WALK, RUN = 0.9, 1.4, 4.2
UPWARD = math.sqrt(2 * G * HEIGHT)
ALOFT_S = 2 * UPWARD / G
FIGURE = box("figure", (0, 0.8, 0), (0.4, 1.6, 0.4), solid=False)


@pytest.fixture
def body(player):
    return player.body((0, 10, 0))


def north(z, x=0.0):
    return WorldPosition(float(x), 10.0, float(z))


def velocity_of(world, entity):
    velocity = physics_of(world, entity).velocity
    return velocity and (velocity.x, velocity.y, velocity.z)


def wall(player, z, height, thickness=0.1):
    return player.build(box("wall", (0, height / 2, 0), (60, height, thickness)), at=(0, 10, z))


@pytest.mark.parametrize("gravity", [G, 1.62])
def test_a_jump_is_one_arc_of_the_same_height_whatever_the_gravity(world, player, gravity):
    hopper = player.build(FIGURE, components=[Movement(), Physics(gravity)])
    player.do(JumpEntity(hopper))
    run_for(world, math.sqrt(2 * HEIGHT / gravity))
    assert position_of(world, hopper) == approx((0, 10 + HEIGHT, 0))
    run_until_still(world)
    assert (position_of(world, hopper), world.counters.events_processed) == ((0, 10, 0), 1)


@pytest.mark.parametrize(("run", "speed"), [(False, WALK), (True, RUN)])
def test_a_jump_keeps_its_momentum_and_costs_the_journey_no_time(world, player, body, run, speed):
    player.do(MoveEntity(body, north(8, 6), run))
    run_for(world, 1)
    player.do(JumpEntity(body))
    assert velocity_of(world, body) == approx((0.6 * speed, UPWARD, 0.8 * speed))
    run_until_still(world)
    assert (*position_of(world, body), world.now / 1e7) == approx((6, 10, 8, 10 / speed), abs=1e-4)


def test_a_bouncy_roller_lands_on_its_feet_and_does_not_come_back_for_its_goal(world, player):
    ball = player.build(FIGURE, components=[Movement(2), Physics(restitution=0.9, rolling_resistance=0.01)])
    player.set_off(ball, 0, 1)
    player.do(JumpEntity(ball))
    assert len(legs_until_still(world, ball)) == 1
    assert position_of(world, ball) == approx((0, 10, 2 * ALOFT_S))


@pytest.mark.parametrize("interrupt", [lambda p, b: p.do(StopEntity(b)), lambda p, b: throw(p, b, 0, 1, 0)])
def test_one_that_is_stopped_or_thrown_in_the_air_goes_no_further(world, player, body, interrupt):
    player.set_off(body, 0, 20)
    player.do(JumpEntity(body))
    interrupt(player, body)
    run_until_still(world)
    assert position_of(world, body)[2] <= WALK * ALOFT_S + 1e-6


def test_a_way_that_was_found_is_found_again_on_landing(world, player, body):
    player.build(box("wall", (0, 1.5, 0), (12, 3, 0.2)), at=(0, 10, 6))
    player.do(NavigateEntity(body, north(12), True))
    player.do(JumpEntity(body))
    run_for(world, 1)
    assert world.entities.require(body)[Journey].speed_meters_per_second == approx(RUN)
    run_until_still(world)
    assert position_of(world, body) == approx((0, 10, 12))


@pytest.mark.parametrize("is_a_mesh", [False, True])
def test_a_ceiling_stops_a_jump(world, player, is_a_mesh):
    hopper = player.build(FIGURE, components=[Movement(), Physics()])
    if is_a_mesh:
        Placed(blocks(((-3, 2, -3), (3, 2.01, 3)))).stand_in(world.space)
    else:
        player.build(box("ceiling", (0, 2.005, 0), (6, 0.01, 6)))
    player.do(JumpEntity(hopper))
    _, down = legs_until_still(world, hopper)
    assert (down.origin.y, down.velocity.y) == approx((10.4, 0), abs=1e-3)
    assert position_of(world, hopper) == approx((0, 10, 0))


@pytest.mark.parametrize(("height", "is_cleared"), [(0.85, True), (0.95, False)])
def test_from_the_foot_of_a_wall_only_a_low_one_is_jumped(world, player, body, height, is_cleared):
    wall(player, 2, height, 0.3)
    player.walk(body, 0, 5)
    player.do(JumpEntity(body, north(5)))
    run_until_still(world)
    assert (position_of(world, body)[2] > 2) == is_cleared


@pytest.mark.parametrize("seed", seeds(2))
def test_no_run_of_jumps_gets_out_of_a_pen(world, player, body, seed):
    rng = random.Random(seed)
    stops = [each * 0.14 for each in range(-14, 15)]
    player.build(
        box("sheet", (0, 0.5, 2), (4.2, 1, 0.01)),
        box("thick", (2.2, 0.5, 0), (0.4, 1, 4.2)),
        *(box(f"slat_{n}", (x, 0.6, -2), (0.04, 1.2, 0.02)) for n, x in enumerate(stops)),
        *(part(f"bar_{n}", "Cylinder", (-2, 0.6, z), (0.03, 1.2, 0.03)) for n, z in enumerate(stops)),
    )
    jumps = 0
    for turn in range(150):
        to = north(rng.uniform(-9, 9), rng.uniform(-9, 9))
        world.perform(player.actor, MoveEntity(body, to, rng.random() < 0.7))
        run_for(world, rng.uniform(0, 0.5))
        jumps += world.perform(player.actor, JumpEntity(body, to)).error is None
        run_for(world, rng.uniform(0.7, 1.2))
        x, _, z = position_of(world, body)
        with noting_on_failure(turn):
            assert max(abs(x), abs(z)) < 2
    assert jumps > 100 and world.counters.actions_failed == 0


def test_a_doorway_is_jumped_through(world, player, body):
    player.build(*(box(f"pier_{x + 1}", (x * 1.2, 1.5, 0), (2, 3, 0.2)) for x in (-1, 1)), at=(0, 10, 1))
    player.do(MoveEntity(body, north(3), True))
    player.do(JumpEntity(body))
    assert len(legs_until_still(world, body)) == 1
    assert position_of(world, body) == approx((0, 10, RUN * ALOFT_S))


def test_a_press_is_forgiven_for_the_last_twelve_hundredths_of_an_arc(world, player, body):
    player.do(MoveEntity(body, north(30), True))
    player.do(JumpEntity(body))
    run_for(world, ALOFT_S - 0.1201)
    assert "in the air" in player.refused(JumpEntity(body))
    run_for(world, 0.0002)
    player.do(JumpEntity(body))
    _, second = legs_until_still(world, body)
    assert (second.origin.z, second.velocity.y, second.velocity.z) == approx((RUN * ALOFT_S, UPWARD, RUN))
    assert position_of(world, body) == approx((0, 10, 30))


def test_a_wall_that_is_met_just_before_the_ground_does_not_spoil_an_early_press(world, player, body):
    wall(player, WALK * (ALOFT_S - 0.05) + 0.05 + 0.1524, 3)
    player.set_off(body, 0, 9)
    player.do(JumpEntity(body))
    run_for(world, ALOFT_S - 0.11)
    player.do(JumpEntity(body))
    run_for(world, 0.11 + ALOFT_S / 2)
    assert position_of(world, body)[1] == approx(10 + HEIGHT)


def test_an_early_press_after_a_throw_jumps_no_faster_than_a_run(world, player, body):
    throw(player, body, 0, 0.5, 40)
    player.do(JumpEntity(body))
    run_for(world, 0.2)
    assert velocity_of(world, body) == approx((0, UPWARD, RUN))


@pytest.mark.parametrize(("late_s", "is_forgiven"), [(0.0999, True), (0.1001, False)])
def test_a_press_is_forgiven_for_a_tenth_after_a_ledge(world, player, late_s, is_forgiven):
    player.build(box("terrace", (0, 1.5, 0), (4, 3, 4)))
    body = player.body((0, 13, 0))
    player.do(MoveEntity(body, north(20), True))
    world.advance(world.entities.require(body)[Journey].end_time_ticks)
    run_for(world, late_s)
    if is_forgiven:
        player.do(JumpEntity(body))
        assert velocity_of(world, body) == approx((0, UPWARD, RUN), abs=1e-4)
    assert "in the air" in player.refused(JumpEntity(body))
    run_until_still(world)
    assert position_of(world, body)[2] == approx(20 if is_forgiven else 2.125, abs=0.01)


def test_neither_a_swimmer_nor_a_thing_on_the_bed_can_jump():
    world = make_world(grid(lambda x, z: max(-3, 1 - x / 4), size_m=32))
    player = Player(world)
    swimmer = player.body((1, 1, 5))
    stone = player.build(FIGURE, at=(1, 1, 9), components=[Movement(), Physics()])
    throw(player, stone, 12, 4, 0)
    player.walk(swimmer, 20, 5)
    assert all("in the water" in player.refused(JumpEntity(each)) for each in (swimmer, stone))


def test_a_sitter_gets_up_to_jump_and_a_driver_hops_the_vehicle(world, player, body):
    player.do(BoardEntity(player.spawn("Bench", (2, 10, 0))))
    player.do(JumpEntity(body))
    assert not world.entities.require(body).has(Riding)
    assert (physics_of(world, body).origin.y, *velocity_of(world, body)) == approx((10, 0, UPWARD, 0))
    run_until_still(world)

    bicycle = player.spawn("Bicycle", (-1, 10, 0))
    player.do(BoardEntity(bicycle))
    for named in (body, bicycle):
        assert "somebody else is driving" in Player(world, "guest").refused(JumpEntity(named))
        player.do(JumpEntity(named))
        assert world.entities.require(bicycle)[Drive].climb_speed > 0
        run_until_still(world)
    assert world.entities.require(body).has(Riding)


def test_a_script_hears_of_its_landing_and_then_of_its_arrival(world, player):
    rover = machine(player, noting("arrived", "landed"), Movement(2), Physics())
    player.set_off(rover, 0, 10)
    player.do(JumpEntity(rover))
    run_until_still(world)
    (_, first, _), (when, second, _, has_reached) = noted(player, rover)
    assert (first, second, when, has_reached) == ("landed", "arrived", approx(5, abs=0.01), True)


def test_a_restart_in_mid_air_keeps_the_early_press_and_the_run(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    player = Player(world)
    body = player.body((0, 10, 0))
    player.do(MoveEntity(body, north(21), True))
    player.do(JumpEntity(body))
    run_for(world, ALOFT_S - 0.1)
    player.do(JumpEntity(body))
    world.commit(even_the_time=True)
    world.store.close()
    world = make_world(path=tmp_path / "world.sqlite")
    run_for(world, 0.1 + ALOFT_S / 2)
    assert position_of(world, body)[1] == approx(10 + HEIGHT)
    run_for(world, 5.001 - 1.5 * ALOFT_S)
    assert position_of(world, body) == approx((0, 10, 21))
