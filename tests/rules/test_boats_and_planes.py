import math

import pytest
from pytest import approx

from protocol.actions import JumpEntity, SteerEntity
from protocol.components import Movement
from protocol.limits import WORLD_REACH_M
from tests.support.vehicles import Vehicle
from tests.support.worlds import Player, box, grid, make_world, run_for, run_until_still
from world.rules.driving import is_in_flight, release_controls

# Banks 1 m high shelve to a bed 3 m deep. The water runs from X = 34 to X = 94, all the way north.
CANAL = grid(lambda x, z: min(1, max(-3, abs(x - 64) / 4 - 7.5)))


@pytest.fixture
def sailor():
    return Player(make_world(CANAL))


def aloft(player, at=(0, 10, 0), yaw=0):
    return Vehicle(player, "plane", at, yaw).steer(1, 0, 1, seconds=6)


def test_a_boat_drifts_through_a_turn_settles_and_coasts_to_rest(sailor):
    boat = Vehicle(sailor, "boat", (64, 0, 10)).steer(1, seconds=4)
    assert boat.speed == approx(14)
    assert boat.steer(1, 1, seconds=0.8).drive.slip == approx(0.4)
    assert not is_in_flight(boat.entity)
    assert boat.steer(0, 0, seconds=1).drive.slip == approx(0)
    run_until_still(sailor.world)
    assert boat.at[1] == 0


@pytest.mark.parametrize("yaw", [90, 30])
def test_a_boat_keeps_its_whole_hull_over_water(sailor, yaw):
    boat = Vehicle(sailor, "boat", (80, 0, 10), yaw).steer(1)
    for _ in range(80):
        run_for(sailor.world, 0.1)
        turn = math.radians(boat.yaw)
        assert boat.at[0] + 2.5 * abs(math.sin(turn)) + abs(math.cos(turn)) < 94
    assert boat.at[0] > 88
    assert (boat.speed > 10) == (yaw == 30)


@pytest.mark.parametrize(("underside", "height"), [(3, 0.49), (1.7, 0.2)])
def test_a_boats_hop_is_limited_by_a_bridge(sailor, underside, height):
    deck = box("deck", (30, underside - 0.9, 0), (60, 0.2, 4))
    sailor.build(deck, at=(30, 1, 30), components=[Movement(1)])
    boat = Vehicle(sailor, "boat", (64, 0, 30))
    sailor.do(JumpEntity(boat.id))
    assert max(y for _, y, _ in boat.watch(0.8, 0.01)) == approx(height, abs=0.02)
    assert boat.at == approx((64, 0, 30)) and boat.drive is None


@pytest.mark.parametrize("yaw", [90, 60, 30])
def test_a_boat_cannot_hop_ashore(sailor, yaw):
    boat = Vehicle(sailor, "boat", (80, 0, 10), yaw).steer(1, 0.1, seconds=2)
    for _ in range(8):
        sailor.do(JumpEntity(boat.id))
        run_for(sailor.world, 0.7)
        assert boat.at[1] == 0 and boat.at[0] < 93
    assert boat.at[0] > 88


@pytest.mark.parametrize(("underside", "fits"), [(1.6, True), (1.4, False)])
def test_a_boat_passes_under_a_bridge_only_if_it_and_its_rider_fit(sailor, underside, fits):
    deck = box("deck", (30, underside - 0.9, 0), (60, 0.2, 4))
    sailor.build(deck, at=(30, 1, 30), components=[Movement(1)])
    assert (Vehicle(sailor, "boat", (64, 0, 10)).steer(1, seconds=5).at[2] > 35) == fits


def test_a_boat_on_land_does_not_go(player):
    assert "aground" in player.refused(SteerEntity(Vehicle(player, "boat").id, 1.0))


def test_a_plane_taxis_and_reverses_and_needs_airspeed_to_take_off(player):
    plane = Vehicle(player, "plane")
    assert plane.steer(-1, 0, 1, seconds=2).speed == approx(-3)
    assert plane.steer(0.4, 0, 1, seconds=8).at[1] == 10
    plane.steer(1, 0, 1, seconds=0.2)
    assert not is_in_flight(plane.entity)
    run_for(player.world, 0.1)
    assert is_in_flight(plane.entity)


def test_a_plane_climbs_gradually_levels_out_and_lands(world, player):
    plane = Vehicle(player, "plane").steer(1, seconds=6)
    assert plane.steer(1, 0, 1, seconds=1).at[1] == approx(10 + 7 / 2)
    level = plane.steer(1, 0, 0, seconds=1.1).at[1]
    assert plane.watch(2, 1)[-1][1] == approx(level)
    plane.steer(1, 0, -1, seconds=3)
    assert (plane.at[1], is_in_flight(plane.entity)) == (approx(10), False)


def test_a_plane_without_airspeed_sinks_however_it_is_asked_to_climb(world, player):
    plane = aloft(player).steer(-1, 0, 1, seconds=8)
    before = plane.at[1]
    assert plane.speed == approx(15)
    assert plane.watch(1, 1)[-1][1] == approx(before - 4)


def test_a_plane_that_is_let_go_glides_down_and_stops(world, player):
    plane = aloft(player)
    with world.step():
        release_controls(world, plane.entity)
    run_until_still(world, 60)
    assert plane.at[1] == approx(10)


def test_a_plane_that_meets_a_wall_stops_and_falls(world, player):
    player.build(box("tower", (0, 50, 0), (40, 100, 2)), at=(0, 10, 160))
    plane = aloft(player)
    assert plane.at[1] > 20
    run_until_still(world, 60)
    assert plane.at == approx((0, 10, 159 - 3.5), abs=0.05)


def test_a_plane_stalls_on_water_and_can_only_creep_ashore():
    world = make_world(grid(lambda x, z: min(1, max(-3, abs(z - 150) / 4 - 20))))
    plane = Vehicle(Player(world), "plane", (64, 1, 10)).steer(1, 0, 1, seconds=3).steer(0, 0, -1, seconds=4)
    assert plane.steer(1, 0, 1, seconds=4).at[1] == 0
    assert (plane.speed, is_in_flight(plane.entity)) == (approx(2.5), False)
    plane.steer(0, seconds=2)
    assert (plane.at[1], plane.drive) == (0, None)
    assert plane.steer(1, seconds=60).at[1] > 0


def test_a_plane_has_a_ceiling(player):
    heights = [y for _, y, _ in aloft(player).steer(1, 1, 1).watch(70, 1)]
    assert 405 < heights[-1] <= max(heights) <= 410


@pytest.mark.parametrize(("x", "yaw"), [(0, 0), (WORLD_REACH_M - 150, 45)])
def test_a_plane_keeps_its_airspeed_at_the_edge_of_the_world_and_turns_back(player, x, yaw):
    plane = aloft(player, (x, 10, WORLD_REACH_M - 150), yaw).steer(1)
    assert max(max(x, z) for x, _, z in plane.watch(4)) == approx(WORLD_REACH_M, abs=8)
    assert plane.speed == approx(45)
    assert max(plane.at[0], plane.at[2]) < WORLD_REACH_M - 20
