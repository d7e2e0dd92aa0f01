"""Arcs, bounces and rolls, against the textbook."""

import math

import pytest
from pytest import approx

from protocol.actions import DemolishEntity, MoveEntity, TeleportEntity, ThrowEntity
from protocol.components import Journey, Movement, Physics
from protocol.values import ChunkId, WorldPosition
from tests.support.flying import G, legs_until_still, pebble, physics_of, throw
from tests.support.trials import usually
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still

WALL = box("wall", (0, 5, 0.01), (60, 10, 0.02))


@pytest.mark.parametrize(("gravity", "height"), [(G, 5), (1.62, 5), (G, 10_000)])
def test_a_thing_built_in_mid_air_falls_in_one_event(world, player, gravity, height):
    stone = pebble(player, (5, 10 + height, 5), gravity_meters_per_second_squared=gravity)
    seconds = math.sqrt(2 * height / gravity)
    assert physics_of(world, stone).duration_seconds == approx(seconds)
    run_for(world, seconds / 2)
    assert position_of(world, stone)[1] == approx(10 + 0.75 * height)
    run_until_still(world)
    assert (world.now / 1e7, world.counters.events_processed) == (approx(seconds), 1)
    assert position_of(world, stone) == (5, 10, 5)
    assert physics_of(world, stone) == Physics(gravity)


def test_a_thing_without_weight_stays_where_it_is_put(world, player):
    shelf = player.build(box("shelf", (0, 0.1, 0), (1, 0.2, 1)), at=(0, 20, 0))
    assert len(world.schedule) == 0
    assert "weight" in player.refused(ThrowEntity(shelf, WorldPosition(1, 1, 1)))


def test_each_of_many_falls_is_one_event(world, player):
    count = usually(200, thorough=1000)
    for number in range(count):
        player.spawn("Crate", (3 * (number % 40), 12 + number / 100, 3 * (number // 40)))
    assert len(world.schedule) == count
    run_until_still(world)
    assert world.counters.events_processed == count


def test_a_field_of_resting_balls_costs_no_event(world, player):
    for number in range(usually(500, thorough=10_000)):
        player.spawn("Ball", (number % 100, 10, number // 100))
    run_for(world, 3600)
    assert (len(world.schedule), world.counters.events_processed) == (0, 0)


@pytest.mark.parametrize("degrees", [15, 45, 75])
def test_a_throw_s_range_is_v_squared_sine_two_theta_over_g(world, player, degrees):
    stone, angle = pebble(player, (5, 10, 5)), math.radians(degrees)
    throw(player, stone, 20 * math.cos(angle), 20 * math.sin(angle), 0)
    run_until_still(world)
    assert position_of(world, stone) == approx((5 + 400 * math.sin(2 * angle) / G, 10, 5))


def test_a_long_throw_goes_on_past_each_horizon_and_is_streamed_with_each_chunk(world, player):
    stone = pebble(player, (5, 10, 5))
    throw(player, stone, 70, 70, 0)
    assert physics_of(world, stone).duration_seconds == approx(256 / 70)
    run_for(world, 2)
    assert [entity.id for entity in world.entities.streamed_with(ChunkId(1, 0))] == [stone]
    run_until_still(world)
    assert position_of(world, stone)[0] == approx(5 + 2 * 70 * 70 / G)


def test_a_throw_is_at_most_100_metres_a_second_and_needs_control(world, player):
    ball = player.spawn("Ball", (0, 10, 0))
    for too_fast in (
        WorldPosition(80, 60.1, 0),
        WorldPosition(math.nan, 0, 0),
        WorldPosition(0, 1e308, 1e308),
    ):
        assert "100 m/s" in player.refused(ThrowEntity(ball, too_fast))
    assert "Control" in Player(world, "stranger").refused(ThrowEntity(ball, WorldPosition(1, 1, 1)))
    throw(player, ball, 80, 60, 0)


def test_each_bounce_is_lower_by_the_square_of_the_restitution_until_under_half_a_metre_a_second(
    world, player
):
    ball = player.spawn("Ball", (5, 15, 5))
    speeds = [leg.velocity.y for leg in legs_until_still(world, ball)][1:]
    landing = math.sqrt(2 * G * 5)
    assert speeds == approx([landing * 0.6**bounce for bounce in range(1, 6)])
    assert speeds[-1] >= 0.5 > speeds[-1] * 0.6
    assert position_of(world, ball) == (5, 10, 5)


def test_a_crate_meets_a_wall_and_drops_down_it(world, player):
    player.build(WALL, at=(0, 10, 5))
    crate = player.spawn("Crate", (0, 10, 0))
    throw(player, crate, 0, 8, 30)
    run_until_still(world)
    assert position_of(world, crate) == approx((0, 10, 5), abs=1e-4)


def test_a_bouncing_thing_comes_back_off_a_wall_at_its_share_of_the_speed(world, player):
    player.build(WALL, at=(0, 10, 5))
    stone = pebble(player, (0, 10, 0), restitution=0.6)
    throw(player, stone, 3, 8, 10)
    back = legs_until_still(world, stone)[1].velocity
    assert (back.x, back.y, back.z) == approx((3, 8 - G / 2, -6), abs=1e-3)


def test_a_body_s_height_counts_against_a_ceiling(world, player):
    player.build(box("ceiling", (0, 3.1, 0), (10, 0.2, 10)))
    body = player.body((0, 10, 0))
    throw(player, body, 0, 10, 0)
    assert legs_until_still(world, body)[1].origin.y == approx(13 - 1.75, abs=1e-4)


@pytest.mark.parametrize(
    ("solid", "rests_at"),
    [
        (box("table", (0, 1, 0), (4, 2, 4)), 12),
        (part("ramp", "Wedge", (0, 1, 0), (8, 2, 8)), 11.25),
        (part("slab", "Prism", (0, 0, 0), (1, 2, 1), path=[(-2, -2), (2, -2), (0, 4)]), 12),
        (part("hedge", "Ribbon", (0, 1, 0), (3, 2, 8)), 12),
        (part("tank", "Cylinder", (0, 1, 0), (4, 2, 4)), 12),
        (part("dome", "Sphere", (0, 0, 0), (6, 6, 6)), 10 + math.sqrt(8)),
        (part("heap", "Cone", (0, 1, 0), (8, 2, 8)), 11.5),
        (box("tipped", (0, 1, 0), (4, 2, 4), roll=10), 10),
    ],
)
def test_a_dropped_thing_comes_down_on_the_true_shape(world, player, solid, rests_at):
    player.build(solid)
    stone = pebble(player, (0, 20, 1))
    run_until_still(world)
    assert position_of(world, stone) == approx((0, rests_at, 1), abs=1e-4)


def test_nothing_falls_between_two_flush_boxes(world, player):
    player.build(box("left", (-1, 1, 0), (2, 2, 2)), box("right", (1, 1, 0), (2, 2, 2)))
    stone = pebble(player, (0, 20, 0))
    run_until_still(world)
    assert position_of(world, stone) == (0, 12, 0)


def test_ample_friction_takes_two_sevenths_of_the_slip_and_leaves_the_thing_rolling(world, player):
    stone = pebble(player, (5, 10, 5), restitution=0.5, friction=1)
    throw(player, stone, 7, 10, 0)
    after = legs_until_still(world, stone)[1]
    assert (after.velocity.x, after.velocity.y) == approx((5, 5))
    # 2.5 × the cut over the reach, about the axis across the way.
    assert (after.spin.x, after.spin.y, after.spin.z) == approx((0, 0, -2.5 * 2 / 0.1))


def test_slight_friction_takes_only_its_share_of_the_push(world, player):
    stone = pebble(player, (5, 10, 5), restitution=0.5, friction=0.1)
    throw(player, stone, 7, 10, 0)
    assert legs_until_still(world, stone)[1].velocity.x == approx(7 - 0.1 * 1.5 * 10)


def test_a_spinning_ball_kicks_up_off_a_wall(world, player):
    player.build(WALL, at=(0, 10, 5))
    ball = player.spawn("Ball", (0, 10, 0))
    throw(player, ball, 0, 0, 6)
    rolled, kicked = legs_until_still(world, ball)[:2]
    arrival = math.sqrt(36 - 2 * 0.05 * G * 5)
    assert rolled.spin.x == approx(6 / 0.15, rel=0.03)
    assert (kicked.velocity.y, kicked.velocity.z) == approx((2 / 7 * arrival, -0.6 * arrival), abs=1e-3)


def test_a_roll_on_the_level_is_one_event_and_ends_at_half_a_metre_a_second(world, player):
    ball = player.spawn("Ball", (5, 10, 5))
    throw(player, ball, 3, 0, 4)
    acceleration = physics_of(world, ball).acceleration
    assert (acceleration.x, acceleration.y, acceleration.z) == approx((-0.6 * 0.05 * G, 0, -0.8 * 0.05 * G))
    run_until_still(world)
    distance = (25 - 0.25) / (2 * 0.05 * G)
    assert position_of(world, ball) == approx((5 + 0.6 * distance, 10, 5 + 0.8 * distance))
    assert (world.now / 1e7, world.counters.events_processed) == (approx(4.5 / (0.05 * G)), 1)


@pytest.mark.parametrize("gradient", [0.2, -0.02])
def test_a_roll_on_a_slope_changes_speed_at_the_pull_less_the_drag(gradient):
    world = make_world(grid(lambda x, z: 20 + gradient * x, size_m=128))
    player, slope = Player(world), math.atan(gradient)
    ball = player.spawn("Ball", (10, 20 + gradient * 10, 9))
    throw(player, ball, 5 * math.cos(slope), 5 * math.sin(slope), 0)
    run_until_still(world)
    along = (25 - 0.25) / (2 * G * (math.sin(slope) + 0.05 * math.cos(slope)))
    assert position_of(world, ball)[:2] == approx(
        (10 + along * math.cos(slope), 20 + gradient * 10 + along * math.sin(slope))
    )
    assert world.counters.events_processed == 1


def test_a_ball_rolls_off_a_table_with_the_speed_that_it_has(world, player):
    player.build(box("left", (0, 0.5, 0), (2, 1, 2)), box("right", (2, 0.5, 0), (2, 1, 2)))
    ball = player.spawn("Ball", (0, 11, 0))
    throw(player, ball, 4, 0, 0)
    rolled, flew = legs_until_still(world, ball)[:2]
    assert rolled.acceleration is not None
    assert flew.acceleration is None
    assert (flew.origin.x, flew.velocity.x) == approx((3, math.sqrt(16 - 2 * 0.05 * G * 3)))


def test_a_rolling_ball_does_not_climb_a_kerb(world, player):
    player.build(box("kerb", (0, 0.05, 3), (9, 0.1, 2)))
    stone = pebble(player, (0, 10, 0), restitution=0.6, rolling_resistance=0.05)
    throw(player, stone, 0, 0, 3)
    run_until_still(world)
    assert position_of(world, stone)[2] < 2


V_VALLEY = grid(lambda x, z: 10 + abs(x - 64) / 2, size_m=128)
GORGE = grid(lambda x, z: 10 + abs(x - 64) * 3, size_m=128)
CORNER = [box("north", (0, 5, 2), (9, 10, 0.2)), box("east", (2, 5, 0), (0.2, 10, 9))]
SLOT = [box("near", (0, 5, -0.02), (120, 10, 0.02)), box("far", (0, 5, 0.02), (120, 10, 0.02))]
BALL = {"restitution": 0.6, "friction": 0.4, "rolling_resistance": 0.05}
PERFECT = {"restitution": 1, "rolling_resistance": 0}


@pytest.mark.parametrize(
    "physics", [BALL, PERFECT, {}, {"restitution": 1}], ids=["ball", "perfect", "crate", "spring"]
)
@pytest.mark.parametrize(
    ("terrain", "parts", "at", "velocity"),
    [
        (V_VALLEY, [], (50, 25, 60), (1, 0, 0.1)),
        (GORGE, [], (60, 40, 60), (0, 0, 0)),
        (None, CORNER, (0, 11, 0), (30, 1, 30)),
        (None, SLOT, (0, 18, 0), (1, 0, 99)),
        (None, [part("globe", "Sphere", (0, 2, 0), (4, 4, 4))], (0, 16, 0), (0, 0, 0)),
        (None, [part("globe", "Sphere", (0, 2, 0), (4, 4, 4))], (0.01, 14.1, 0), (0, 0, 0)),
        (None, [part("spire", "Cone", (0, 4, 0), (2, 8, 2))], (0, 20, 0), (0, 0, 0)),
        (None, [], (0, 15, 0), (0, 0, 0)),
    ],
    ids=["valley", "gorge", "corner", "slot", "on a sphere", "off a sphere", "apex", "floor"],
)
def test_everything_comes_to_rest_on_something(physics, terrain, parts, at, velocity):
    world = make_world(terrain) if terrain else make_world()
    player = Player(world)
    if parts:
        player.build(*parts)
    stone = pebble(player, at, **physics)
    throw(player, stone, *velocity)
    run_until_still(world, most_events=1100)
    x, y, z = position_of(world, stone)
    assert world.flights.floor(x, y, z) == approx(y, abs=1e-3)
    assert world.flights.buried_to(x, y, z, 0.2) is None


def test_a_bounce_of_one_is_lost_after_256_contacts(world, player):
    pebble(player, (5, 15, 5), restitution=1)
    run_until_still(world)
    assert world.counters.events_processed == 257


def test_the_world_s_limits_are_faces(world, player):
    stone = pebble(player, (99_990, 19_990, 0), restitution=0.5)
    throw(player, stone, 40, 40, 0)
    legs = legs_until_still(world, stone)
    assert max(leg.origin.x for leg in legs) == approx(100_000, abs=1e-3)
    assert max(leg.origin.y for leg in legs) == approx(20_000, abs=1e-3)


def test_a_walker_with_weight_is_walked_to_the_brink_and_falls(world, player):
    player.build(box("tower", (0, 2.5, 0), (4, 5, 4)), at=(20, 10, 20))
    body = player.body((20, 15, 20))
    player.set_off(body, 20, 40)
    brink = world.entities.require(body)[Journey].waypoints[-1]
    assert (brink.y, brink.z) == approx((15, 22.125), abs=1e-3)
    run_for(world, 2.125 / 1.4 + 0.5)
    assert position_of(world, body)[1] == approx(15 - G / 8, abs=1e-3)
    assert "in the air" in player.refused(MoveEntity(body, WorldPosition(0, 0, 0)))
    run_until_still(world)
    assert position_of(world, body) == (brink.x, 10, brink.z)
    assert world.counters.events_processed == 2
    assert player.walk(body, 20, 40) == (20, 10, 40)


def test_a_walker_without_weight_follows_the_surface_down(player):
    player.build(box("tower", (0, 2.5, 0), (4, 5, 4)))
    robot = player.build(box("robot", (0, 0.5, 0), (0.4, 1, 0.4)), at=(0, 15, 0), components=[Movement(2)])
    assert player.walk(robot, 0, 20) == (0, 10, 20)


def test_a_walker_that_has_fallen_on_a_round_can_walk_off_it(world, player):
    player.build(part("tank", "Cylinder", (0, 1, 5), (4, 2, 4)), box("jetty", (0, 5, 0), (1, 0.2, 9)))
    body = player.body((0, 15.1, 0))
    assert player.walk(body, 0, 20)[1] == approx(12)
    assert player.walk(body, 0, 20)[1:] == approx((10, 7.125), abs=1e-3)


def test_throwing_yourself_at_a_wall_is_no_way_through_it(world, player):
    player.build(WALL, at=(0, 10, 5))
    body = player.body((0, 10, 0))
    throw(player, body, 0, G / 2, 5)
    run_until_still(world)
    assert position_of(world, body)[2] == approx(5, abs=1e-3)
    assert "'wall'" in player.refused(MoveEntity(body, WorldPosition(0, 0, 10)))


def test_whatever_stood_or_walked_on_a_floor_falls_when_it_is_taken_down(world, player):
    floor = player.build(box("floor", (0, 5, 0), (20, 0.2, 20)))
    lower, upper = player.spawn("Crate", (5, 15.1, 5)), player.spawn("Crate", (5, 15.9, 5))
    standing, walker = Player(world, "other").body((-5, 15.1, -5)), player.body((0, 15.1, 0))
    player.set_off(walker, 0, 9)
    run_for(world, 1)
    player.do(DemolishEntity(floor))
    run_for(world, 0.5)
    assert position_of(world, walker) == approx((0, 15.1 - G / 8, 1.4))
    run_until_still(world)
    assert [position_of(world, each)[1] for each in (lower, upper, standing, walker)] == approx(
        [10, 10.8, 10, 10]
    )


def test_a_teleport_ends_a_fall(world, player):
    body = player.body((0, 10, 0))
    throw(player, body, 0, 20, 0)
    player.do(TeleportEntity(body, WorldPosition(5, 10, 5)))
    assert (physics_of(world, body).velocity, len(world.schedule)) == (None, 0)


def test_a_thing_built_in_the_ground_or_in_a_solid_comes_clear(world, player):
    player.build(box("slab", (0, 0.15, 0), (4, 0.3, 4)), box("block", (20, 2, 0), (8, 4, 8)))
    resting = [pebble(player, at) for at in [(9, 2, 9), (0, 10, 0), (20, 10, 0)]]
    assert [position_of(world, each) for each in resting] == [(9, 10, 9), (0, approx(10.3), 0), (20, 14, 0)]


def test_a_wall_built_on_a_resting_ball_moves_it_aside(world, player):
    ball = player.spawn("Ball", (0, 10, 5.01))
    player.build(WALL, at=(0, 10, 5))
    x, y, z = position_of(world, ball)
    assert (x, y) == (0, 10)
    assert 0.01 < abs(z - 5.01) < 0.2


@pytest.mark.parametrize("velocity", [(0, 9, 10), (0, 0, 10)], ids=["arc", "roll"])
def test_a_wall_built_across_a_flight_takes_effect_from_that_moment(world, player, velocity):
    stone = pebble(player, (50, 10, 50), rolling_resistance=0.3)
    throw(player, stone, *velocity)
    run_for(world, 0.5)
    world.take_news()
    player.build(WALL, at=(50, 10, 52))
    assert stone not in world.take_news().entities
    player.build(WALL, at=(50, 10, 60))
    run_until_still(world)
    assert position_of(world, stone)[2] == approx(60, abs=1e-3)


def test_a_pad_cut_under_a_fall_is_what_it_lands_on(world, player):
    stone = pebble(player, (50, 60, 50))
    run_for(world, 1)
    player.build(box("frame", (0, 2, 0), (6, 4, 6), solid=False), at=(50, 11.5, 50))
    run_until_still(world)
    assert position_of(world, stone) == (50, 11.5, 50)
    assert world.now / 1e7 == approx(math.sqrt(2 * 48.5 / G))
