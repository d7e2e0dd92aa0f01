"""Cars, bicycles, skateboards and scooters. The figures are those of the manual."""

import math

import pytest
from pytest import approx

from protocol.actions import BoardEntity, BoostEntity, DemolishEntity, MoveEntity, SteerEntity
from protocol.components import Energy, Movement, Sensor
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Rideable
from protocol.values import ORIGIN, ChunkId
from tests.support.machines import machine, noted, noting
from tests.support.vehicles import Vehicle
from tests.support.worlds import Player, box, grid, make_world, position_of, run_for, run_until_still
from world.core.outcome import Refusal
from world.rules.driving import hop, is_in_flight, release_controls
from world.storage.checking import check_world

# Top speed, reverse, acceleration, braking, coasting, grip and turning radius.
FIGURES = {
    "car": (28, 8, 9, 20, 5, 15, 5),
    "bicycle": (11, 2, 4.5, 10, 1.6, 8, 2.2),
    "skateboard": (8, 1.5, 3.5, 7, 1, 6, 2),
    "scooter": (9, 2, 4, 9, 1.3, 7, 1.8),
}
HOPS = {"bicycle": 4.2, "skateboard": 4.5, "scooter": 3.8}


def wall(player, z, x=0):
    """Its near face is at `z`."""
    return player.build(box("wall", (0, 2, 0.05), (120, 4, 0.1)), at=(x, 10, z))


def platform(player, height=2):
    """It ends at Z = 10. A thing that can move cuts no pad."""
    return player.build(box("deck", (0, height / 2, 0), (10, height, 20)), components=[Movement(1)])


def jump(vehicle):
    with vehicle.world.step():
        hop(vehicle.world, vehicle.entity)


def let_go(vehicle):
    with vehicle.world.step():
        release_controls(vehicle.world, vehicle.entity)


@pytest.mark.parametrize("profile", FIGURES)
def test_each_profile_speeds_up_turns_brakes_reverses_and_coasts_by_its_own_figures(world, player, profile):
    top, reverse, acceleration, braking, coasting, grip, radius = FIGURES[profile]
    it = Vehicle(player, profile)
    assert it.steer(1, seconds=1).at == approx((0, 10, acceleration / 2))
    assert it.steer(1, seconds=3).speed == approx(top)
    assert it.steer(1, 1).drive.curvature == approx(grip / top**2)
    assert it.steer(-1, seconds=0.5).speed == approx(top - braking / 2)
    assert it.steer(-1, seconds=3).speed == approx(-reverse)
    assert it.steer(0.1, -1, seconds=3.5).drive.curvature == approx(-1 / radius)

    start, events = it.steer(1, seconds=4).at, world.counters.events_processed
    it.steer(0)
    run_until_still(world)
    assert math.dist(start, it.at) == approx(top**2 / coasting / 2, abs=0.01)
    assert it.drive is None
    assert world.counters.events_processed - events <= top / coasting + 3


def test_steering_right_turns_clockwise(player):
    car = Vehicle(player, "car").steer(1, 1, seconds=1)
    assert car.at[0] > 1
    assert car.yaw == approx(math.degrees(4.5 / 5), abs=0.5)


def test_the_same_controls_again_start_no_leg(player):
    car = Vehicle(player, "car").steer(1, 0.5, seconds=0.1)
    before = car.entity
    assert car.steer(1, 0.5).entity is before


@pytest.mark.parametrize("slope", [0.4, -0.8])
def test_a_hill_slows_it_and_it_comes_to_rest_on_any(slope):
    world = make_world(grid(lambda x, z: 220 + slope * z))
    bicycle = Vehicle(Player(world), "bicycle", (64, 220 + slope * 20, 20)).steer(1, seconds=6)
    assert bicycle.speed == approx(11 * 0.52 if slope > 0 else 11, abs=0.1)
    events = world.counters.events_processed
    bicycle.steer(0)
    run_until_still(world)
    assert bicycle.at[1] == approx(220 + slope * bicycle.at[2], abs=0.02)
    assert world.counters.events_processed - events <= 17


def test_one_held_against_a_wall_costs_nothing_and_goes_on_when_the_wall_has_gone(world, player):
    blocking, car = wall(player, 20), Vehicle(player, "car").steer(1, 0, seconds=3)
    assert car.at == approx((0, 10, 20 - 2.1), abs=0.03)
    version = car.entity.version
    assert (car.steer(1).entity.version, len(world.schedule)) == (version, 0)
    player.do(DemolishEntity(blocking))
    assert car.watch(2)[-1][2] > 30


def test_a_glancing_contact_slides_along_the_wall_and_it_can_steer_away(player):
    wall(player, 10, x=50)
    car = Vehicle(player, "car", yaw=65).steer(1, seconds=3)
    assert car.speed > 20
    assert car.yaw == approx(90, abs=2)
    assert 8 < car.at[2] < 10 - 0.9
    assert car.steer(1, 1, seconds=1).at[2] < 5


def test_one_steered_into_a_wall_scrapes_along_it_in_few_events(world, player):
    wall(player, 3, x=50)
    car = Vehicle(player, "car", yaw=80).steer(1, -1, seconds=4)
    assert car.at[0] > 30
    assert car.at[2] < 3 - 0.9
    assert world.counters.events_processed < 60


def test_a_wall_built_ahead_of_a_leg_stops_it(world, player):
    car = Vehicle(player, "car").steer(1, seconds=3.1)
    face = car.at[2] + 10
    wall(player, face)
    run_until_still(world)
    assert car.at[2] == approx(face - 2.1, abs=0.03)


def test_a_car_is_swept_at_its_own_width_and_a_skateboard_at_its_riders_height(player):
    posts = [box(name, (x, 1, 0), (1, 2, 1)) for name, x in (("west", -1.2), ("east", 1.2))]
    player.build(*posts, at=(0, 10, 10))
    assert Vehicle(player, "bicycle").steer(1, seconds=3).at[2] > 15
    assert Vehicle(player, "car").steer(1, seconds=3).at[2] < 8
    player.build(box("bar", (0, 1.5, 0), (4, 0.2, 0.2)), at=(30, 10, 5))
    assert Vehicle(player, "skateboard", (30, 10, 0)).steer(1, seconds=3).at[2] < 5


def test_it_changes_chunk_at_the_border(world, player):
    car = Vehicle(player, "car", (5, 10, 127)).steer(1, seconds=math.sqrt(2 / 9) + 0.001)
    assert car.entity.chunk == ChunkId(0, 1)
    assert car.entity.position.z == approx(128)


def test_a_boost_lasts_a_second_is_capped_and_recharges_for_five(world, player):
    car = Vehicle(player, "car").steer(1, seconds=4)
    player.do(BoostEntity(car.id))
    run_for(world, 1)
    assert car.speed == approx(52)
    run_for(world, 4.9)
    assert car.speed == approx(28)
    assert "recharging, for another 0.1 s" in player.refused(BoostEntity(car.id))
    run_for(world, 0.1)
    player.do(BoostEntity(car.id))


@pytest.mark.parametrize("cancel", [lambda car: car.steer(-1).steer(0), let_go])
def test_braking_or_letting_go_cancels_a_boost_and_keeps_its_recharge(world, player, cancel):
    car = Vehicle(player, "car")
    player.do(BoostEntity(car.id))
    run_for(world, 0.5)
    cancel(car)
    run_for(world, 0.1)
    assert 10 < car.speed < 13
    ride = car.entity[Rideable]
    assert (ride.boost_end_ticks, ride.boost_ready_ticks) == (TICKS_PER_SECOND // 2, 6 * TICKS_PER_SECOND)


def test_one_that_is_let_go_brakes_and_does_not_reverse(world, player):
    car = Vehicle(player, "car").steer(1, seconds=4)
    start = car.at[2]
    let_go(car)
    run_until_still(world)
    assert car.at[2] - start == approx(28**2 / 20 / 2)


def test_a_car_leaves_a_crest_where_a_bicycle_does_not():
    player = Player(make_world(grid(lambda x, z: 10 + max(0, 2 - abs(z - 60) / 5), size_m=128)))
    for profile, x, z, flies in (("car", 20, 4, True), ("bicycle", 40, 35, False)):
        it = Vehicle(player, profile, (x, 10, z)).steer(1)
        assert (max(y for _, y, _ in it.watch(6.5)) > 12.5) == flies
        assert it.at[1] == approx(10)


def test_a_car_stops_short_of_deep_water_which_cancels_its_boost():
    world = make_world(grid(lambda x, z: max(-3, min(1, 4 - z / 8)), size_m=128))
    car = Vehicle(Player(world), "car", (20, 1, 28 - 6)).steer(1, seconds=0.9)
    car.player.do(BoostEntity(car.id))
    run_until_still(world)
    assert -0.55 <= car.at[1] < 0
    assert car.entity[Rideable].boost_end_ticks < 1.8 * TICKS_PER_SECOND
    run_for(world, 6)
    assert "only on dry ground" in car.player.refused(BoostEntity(car.id))
    assert car.steer(-1, seconds=4).at[1] == approx(1)


@pytest.mark.parametrize("profile", HOPS)
def test_a_hop_keeps_its_speed_and_cannot_be_repeated_in_the_air(player, profile):
    it = Vehicle(player, profile).steer(1, seconds=3)
    speed = it.speed
    jump(it)
    assert max(y for _, y, _ in it.watch(0.5, 0.01)) == approx(10 + HOPS[profile] ** 2 / 19.62, abs=0.01)
    assert it.speed == speed
    with pytest.raises(Refusal, match="in the air"):
        jump(it)
    assert it.watch(0.5)[-1][1] == approx(10)


def test_a_hop_just_before_landing_is_kept_through_a_steer(world, player):
    bicycle = Vehicle(player, "bicycle")
    jump(bicycle)
    run_for(world, 2 * 4.2 / 9.81 - 0.11)
    jump(bicycle)
    assert bicycle.steer(0, 1, seconds=0.5).at[1] > 10.8


@pytest.mark.parametrize(("late_s", "is_forgiven"), [(0.08, True), (0.12, False)])
def test_a_hop_just_after_a_ledge_is_forgiven(world, player, late_s, is_forgiven):
    platform(player)
    bicycle = Vehicle(player, "bicycle", (0, 12, 5)).steer(1)
    while not is_in_flight(bicycle.entity):
        world.advance(world.schedule.first().ticks)
    run_for(world, late_s)
    if is_forgiven:
        jump(bicycle)
    else:
        with pytest.raises(Refusal):
            jump(bicycle)
    assert (max(y for _, y, _ in bicycle.watch(2)) > 12.5) == is_forgiven
    assert bicycle.at[1] == approx(10)


def test_a_parked_vehicle_falls_when_its_support_goes(world, player):
    deck, car = platform(player), Vehicle(player, "car", (0, 12, 0))
    player.do(DemolishEntity(deck))
    assert car.watch(0.5)[-1] == approx((0, 12 - 9.81 / 8, 0))
    run_until_still(world)
    assert car.at == approx((0, 10, 0))


def test_one_that_is_built_over_drives_out(player):
    car = Vehicle(player, "car")
    player.build(box("block", (0, 2, 0), (6, 4, 6)))
    assert car.at == (0, 10, 0)
    assert car.steer(1, seconds=2).at[2] > 10


def test_two_that_meet_head_on_both_stop_and_two_side_by_side_pass(player):
    north, south = Vehicle(player, "car"), Vehicle(player, "car", (0, 10, 60), 180)
    beside = Vehicle(player, "car", (2, 10, 60), 180)
    for car in (north, south, beside):
        car.steer(1)
    run_for(player.world, 4)
    assert south.at[2] - north.at[2] == approx(4.2, abs=0.2)
    assert beside.at[2] < 0


def test_it_stops_at_somebody_and_goes_on_when_they_have_walked_away(world, player):
    body, car = player.body((0, 10, 30)), Vehicle(player, "car").steer(1, seconds=4)
    assert 27 < car.at[2] < 30 - 2.1
    player.set_off(body, 6, 30)
    assert car.watch(5)[-1][2] > 40


def test_it_stops_at_somebody_who_steps_out_after_its_leg_began(world, player):
    body, car = player.body((1.4, 10, 8)), Vehicle(player, "car").steer(1, seconds=1.01)
    player.do(SteerEntity(car.id, 0.2))
    player.set_off(body, 0, 12)
    for _ in range(60):
        run_for(world, 0.02)
        x, _, z = position_of(world, body)
        assert abs(x - car.at[0]) > 0.8 or abs(z - car.at[2]) > 1.9


def test_one_that_parks_on_somebody_does_not_trap_them(world, player):
    car = Vehicle(player, "car").steer(0.1, seconds=0.1)
    body = player.body((0, 10, 0.5))
    car.steer(0, seconds=1)
    assert car.drive is None
    assert player.walk(body, 8, 0.5)[0] == approx(8)


def test_a_flat_battery_brakes_it_and_it_does_not_go_again(world, player):
    battery = Energy(capacity_wh=1.0, draw_w=1800.0)
    car = Vehicle(player, "car", components=[battery]).steer(1)
    run_until_still(world)
    assert car.at[2] == approx(18 + 18**2 / 40)
    assert "flat" in player.refused(SteerEntity(car.id, 1.0))


def test_a_restart_in_the_middle_of_a_leg_has_the_same_future(tmp_path):
    ends = []
    for name in ("kept", "restarted"):
        world = make_world(path=tmp_path / name)
        player = Player(world)
        wall(player, 12)
        car = Vehicle(player, "car", yaw=45).steer(1, seconds=1.5).steer(0, -0.2)
        if name == "restarted":
            world.commit()
            world.store.close()
            car.world = make_world(path=tmp_path / name)
        run_until_still(car.world)
        ends.append((car.at, car.yaw))
        car.world.store.close()
    assert ends[0] == ends[1]
    assert ends[0][0][0] > 12


def test_a_sensor_notices_a_vehicle_that_comes_within_range_legs_later(world, player):
    post = machine(player, noting("enter", "leave"), Sensor(5), at=(3, 10, 35))
    run_for(world, 1)
    Vehicle(player, "car").steer(1, seconds=4)
    # It is within range from Z = 31 to Z = 39.
    assert [(event, seconds) for seconds, event, *_ in noted(player, post)] == [
        ("enter", approx(1 + math.sqrt(31 / 4.5), abs=0.05)),
        ("leave", approx(1 + math.sqrt(39 / 4.5), abs=0.05)),
    ]


def test_a_rider_keeps_its_seat_over_a_chunk_border_and_both_are_stored_soundly(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    player = Player(world)
    car, body = Vehicle(player, "car", (120, 10, 105)), player.body((122, 10, 105))
    player.do(BoardEntity(car.id))
    x, y, z = car.steer(1, 0.2, seconds=2.8).at
    assert position_of(world, body) == approx((x, y + 0.5, z))
    assert world.entities.require(body).chunk == ChunkId(1, 1)
    world.commit()
    world.store.close()
    assert check_world(tmp_path / "world.sqlite") == []


def test_bars_that_keep_out_a_walker_keep_out_the_thinnest_vehicle(world, player):
    player.build(*(box(f"bar{side + 1}", (side * 1.125, 1.5, 5), (2, 3, 0.1)) for side in (-1, 1)))
    blade = player.build(box("blade", (0, 0.5, 0), (0.05, 1, 1)), components=[Rideable("bicycle")])
    player.do(SteerEntity(blade, 0.3))
    run_for(world, 4)
    assert 4 < position_of(world, blade)[2] < 5
    assert "only steer_entity moves" in player.refused(MoveEntity(blade, ORIGIN))
