import math

from pytest import approx

from protocol.actions import DemolishEntity, StopEntity, TakeBody
from protocol.components import Movement
from tests.support.flying import G, legs_until_still, pebble, physics_of, throw
from tests.support.worlds import Player, box, position_of, run_for, run_until_still


def reach_of(world, entity):
    return world.entities.design(world.entities.require(entity)).placement.reach_m


def test_two_in_flight_exchange_their_speeds_along_the_line_between_them(world, player):
    west, east = pebble(player, (10, 50, 10)), pebble(player, (20, 50, 10))
    throw(player, west, 7, 0, 1)
    throw(player, east, -3, 0, 1)
    run_for(world, 1)
    for stone, x, speed in ((west, 10 + 7 * 0.98, -3), (east, 20 - 3 * 0.98, 7)):
        physics = physics_of(world, stone)
        assert physics.origin.x == approx(x)
        assert (physics.velocity.x, physics.velocity.y, physics.velocity.z) == approx((speed, -G * 0.98, 1))


def test_one_thrown_up_at_one_that_falls_exchanges_speeds_with_it(world, player):
    low, high = pebble(player, (10, 10, 10)), pebble(player, (10, 20.2, 10))
    throw(player, low, 0, 20, 0)
    run_for(world, 0.6)
    assert physics_of(world, high).velocity.y == approx(20 - G / 2, abs=1e-4)
    assert physics_of(world, low).velocity.y == approx(-G / 2, abs=1e-4)


def test_two_meet_only_where_their_heights_overlap(world, player):
    body, stone = player.body((20, 10, 10)), pebble(player, (10, 13, 10))
    throw(player, stone, 50, 0, 0)
    assert len(legs_until_still(world, stone)) == 1
    assert position_of(world, body) == (20, 10, 10)


def test_a_ball_comes_off_a_walker_as_off_a_wall_and_the_walker_goes_on(world, player):
    body, stone = player.body((20, 10, 10)), pebble(player, (10, 10, 10), restitution=0.5)
    player.set_off(body, 15, 10)
    throw(player, stone, 10, 5, 0)
    back = legs_until_still(world, stone)[1]
    met_after_s = (10 - 0.1 - reach_of(world, body)) / 11.4
    assert (back.origin.x, back.velocity.x) == approx((10 + 10 * met_after_s, -5), abs=1e-4)
    assert position_of(world, body) == (15, 10, 10)


def test_nothing_at_rest_is_shoved(world, player):
    crate, ball = player.spawn("Crate", (20, 10, 10)), player.spawn("Ball", (15, 10, 10))
    throw(player, ball, 5, 0, 0)
    back = legs_until_still(world, ball)[1]
    assert back.origin.x == approx(20 - reach_of(world, crate) - reach_of(world, ball), abs=1e-4)
    assert back.velocity.x < 0
    assert position_of(world, crate) == (20, 10, 10)


def test_a_ball_dropped_on_a_crate_rests_on_it(world, player):
    player.spawn("Crate", (20, 10, 10))
    ball = player.spawn("Ball", (20.1, 14, 10))
    run_until_still(world)
    assert position_of(world, ball) == approx((20.1, 10.8, 10))


def test_a_ball_dropped_on_a_head_bounces_and_does_not_rest_there(world, player):
    player.body((20, 10, 10))
    ball = player.spawn("Ball", (20, 14, 10))
    assert legs_until_still(world, ball)[1].origin.y == approx(11.75, abs=1e-4)
    assert position_of(world, ball)[1] == 10


def test_two_who_walk_into_each_other_stop_where_they_meet_and_can_part(world, player):
    other = Player(world, "other")
    one, two = player.body((10, 10, 10)), other.body((30, 10, 10))
    player.set_off(one, 30, 10)
    other.set_off(two, 10, 10)
    run_until_still(world)
    reach = reach_of(world, one)
    assert (position_of(world, one)[0], position_of(world, two)[0]) == approx(
        (20 - reach, 20 + reach), abs=1e-4
    )
    assert player.walk(one, 0, 10) == (0, 10, 10)
    assert other.walk(two, 40, 10) == (40, 10, 10)


def test_somebody_standing_stops_a_walker_once_and_can_then_be_got_past(world, player):
    Player(world, "other").body((20, 10, 10))
    body = player.body((10, 10, 10))
    assert player.walk(body, 30, 10)[0] == approx(20 - 2 * reach_of(world, body), abs=1e-4)
    assert player.walk(body, 30, 10) == (30, 10, 10)


def test_a_walker_with_no_weight_is_walked_through(world, player):
    ghost = player.build(
        box("ghost", (0, 1, 0), (1, 2, 1), solid=False), at=(30, 10, 10), components=[Movement(1.4)]
    )
    body = player.body((10, 10, 10))
    player.set_off(ghost, 10, 10)
    assert player.walk(body, 30, 10) == (30, 10, 10)
    assert position_of(world, ghost) == (10, 10, 10)


def test_a_meeting_that_was_predicted_does_not_happen_once_the_other_has_gone(world, player):
    other = Player(world, "other")
    two, one = other.body((30, 10, 0)), player.body((20, 10, 10))
    other.set_off(two, 30, 30)
    player.set_off(one, 40, 10)
    run_for(world, 2)
    other.do(StopEntity(two))
    run_until_still(world)
    assert position_of(world, one) == (40, 10, 10)

    crate, ball = player.spawn("Crate", (60, 10, 10)), player.spawn("Ball", (55, 10, 10))
    throw(player, ball, 5, 0, 0)
    player.do(DemolishEntity(crate))
    run_until_still(world)
    assert position_of(world, ball)[0] > 75


def test_a_thing_put_in_the_way_of_a_motion_is_met(world, player):
    ball = player.spawn("Ball", (10, 10, 10))
    throw(player, ball, 5, 0, 0)
    run_for(world, 0.5)
    pebble(player, (20, 10, 10))
    run_until_still(world)
    assert position_of(world, ball)[0] < 20


def test_a_crowd_at_the_spawn_traps_nobody(world):
    players = [Player(world, f"player {number}") for number in range(49)]
    bodies = [each.do(TakeBody()).entity.id for each in players]
    for number, (each, body) in enumerate(zip(players, bodies, strict=True)):
        bearing = math.tau * number / 49
        goal = 40 * math.sin(bearing), 40 * math.cos(bearing)
        assert each.walk(body, *goal) == (goal[0], 10, goal[1])


def test_a_heap_of_balls_thrown_together_all_come_to_rest(world, player):
    player.build(
        *(
            box(
                f"side_{n}",
                (2 * math.sin(n * math.pi / 2), 3, 2 * math.cos(n * math.pi / 2)),
                (4.2, 6, 0.1),
                yaw=90 * n,
            )
            for n in range(4)
        )
    )
    balls = [player.spawn("Ball", (n % 5 * 0.7 - 1.4, 11 + n / 20, n // 5 * 0.7 - 1.4)) for n in range(25)]
    for number, ball in enumerate(balls):
        throw(player, ball, 9 * math.sin(number), 0, 9 * math.cos(number))
    run_until_still(world, most_events=25 * 200)
    for x, y, z in (position_of(world, ball) for ball in balls):
        assert max(abs(x), abs(z)) < 1.95
        assert y == 10
