"""Searches that outlast their action, and ways that change under the traveller."""

import pytest

from protocol.actions import DemolishEntity, MoveEntity, StopEntity, TeleportEntity, ThrowEntity
from protocol.codec import from_plain
from protocol.components import Journey, Movement
from protocol.values import WorldPosition
from tests.support.halls import Peer
from tests.support.machines import machine, noted, noting, store_of
from tests.support.servers import point
from tests.support.tools import Caller
from tests.support.ways import find, order, room
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.core.entity import Goal
from world.rules import navigating, slicing
from world.rules.navigating import is_busy, why_stopped
from world.server.hall import Hall
from world.server.settings import Settings
from world.server.turns import Turns

WALL = box("wall", (5, 1.5, 0), (30, 3, 0.2))


@pytest.fixture
def player():
    player = Caller(make_world())
    player.build(WALL)
    player.build(*room(), at=(40, 10, 40))
    return player


@pytest.fixture
def thin_slices(monkeypatch):
    monkeypatch.setattr(slicing, "WORK_IN_A_SLICE", 20)


def entity(player, identity):
    return player.world.entities.existing(identity)


def shape_of(journey):
    return [(each.x, each.y, each.z) for each in journey.waypoints]


def test_a_search_in_many_slices_finds_the_same_way(player, monkeypatch):
    whole = find(player, player.body((0, 10, -10)), 0, 10, 10)
    monkeypatch.setattr(slicing, "WORK_IN_A_SLICE", 20)
    body = player.body((0, 10, -10))
    player.do(order(body, 0, 10, 10))
    assert is_busy(entity(player, body)) and not entity(player, body).is_travelling
    run_for(player.world, 5)
    assert shape_of(entity(player, body)[Journey]) == shape_of(whole)
    assert not player.world.searches


@pytest.mark.parametrize(
    "other",
    [
        StopEntity,
        lambda body: MoveEntity(body, WorldPosition(0.0, 0.0, -10.0)),
        lambda body: TeleportEntity(body, WorldPosition(0.0, 10.0, -10.0)),
        lambda body: ThrowEntity(body, WorldPosition(0.0, 2.0, 0.0)),
        lambda body: order(body, 0, 10, -10),
    ],
)
def test_any_other_order_calls_a_search_off(player, thin_slices, other):
    body = player.body((0, 10, -10))
    player.do(order(body, 0, 10, 10))
    player.do(other(body))
    run_until_still(player.world)
    assert position_of(player.world, body) == pytest.approx((0, 10, -10))
    assert not player.world.searches and not is_busy(entity(player, body))


def test_a_wall_built_during_a_search_is_gone_round(player, thin_slices):
    body = player.body((0, 10, -10))
    player.do(order(body, 0, 10, 10))
    run_for(player.world, 0.1)
    assert not entity(player, body).is_travelling
    player.build(box("more", (-25, 1.5, 0), (32, 3, 0.2)))
    run_for(player.world, 20)
    assert max(x for x, _, _ in shape_of(entity(player, body)[Journey])) > 20


def test_a_search_starts_again_after_a_restart(tmp_path, thin_slices):
    player = Player(make_world(path=tmp_path / "world.sqlite"))
    player.build(WALL)
    robot = machine(player, "world.navigate(0, 10, 10)" + noting("arrived"), Movement(), at=(0, 10, -10))
    run_for(player.world, 0.02)
    assert robot in player.world.searches
    player.world.commit(even_the_time=True)
    player.world.store.close()
    player = Player(make_world(path=tmp_path / "world.sqlite"))
    run_for(player.world, 60)
    assert [each[1:] for each in noted(player, robot)] == [["arrived", {"x": 0, "y": 10, "z": 10}, True]]


def test_a_script_is_told_once_and_later_why_a_long_search_failed(player, thin_slices):
    source = "world.move(0, 10, -50) store.ok = world.navigate(40, 10, 40)" + noting("arrived")
    robot = machine(player, source, Movement(), at=(0, 10, -10))
    run_until_still(player.world)
    [[_, _, place, reached, reason]] = noted(player, robot)
    assert (store_of(player, robot)["ok"], place, reached) == (True, {"x": 0, "y": 10, "z": -10}, False)
    assert "Destination is shut in" in reason and why_stopped(entity(player, robot)) == reason
    player.set_off(robot, 1, -10)
    assert why_stopped(entity(player, robot)) is None


def test_a_script_that_is_there_already_hears_so(player):
    robot = machine(player, noting("arrived") + "world.navigate(0, 10, -10)", Movement(), at=(0, 10, -10))
    run_until_still(player.world)
    assert [each[3] for each in noted(player, robot)] == [True]


def test_a_failed_event_leaves_no_search_behind(player, thin_slices):
    robot = machine(player, "world.navigate(0, 10, 10) error('no')", Movement(), at=(0, 10, -10))
    run_for(player.world, 0.5)
    assert not is_busy(entity(player, robot))
    body = player.body((3, 10, -10))
    player.do(order(body, 3, 10, 10))
    run_for(player.world, 50)
    assert position_of(player.world, body) == (3, 10, 10)


def test_an_owner_has_only_so_many_searches_and_all_of_them_end(player, thin_slices, monkeypatch):
    monkeypatch.setattr(navigating, "MOST_SEARCHES_PER_OWNER", 3)
    robots = [machine(player, "", Movement(), at=(x, 10, -10)) for x in range(4)]
    for robot in robots[:3]:
        player.do(order(robot, 0, 10, 10))
    assert "already looking for a way" in player.refused(order(robots[3], 0, 10, 10))
    player.do(DemolishEntity(robots[0]))
    player.do(order(robots[3], 0, 10, 10))
    run_until_still(player.world)
    assert [position_of(player.world, robot) for robot in robots[1:]] == [(0, 10, 10)] * 3


@pytest.mark.parametrize(("z", "error"), [(10, None), (40, "Destination is shut in")])
def test_a_socket_is_answered_when_the_search_ends_even_while_paused(player, thin_slices, z, error):
    peer = Peer(Turns(Hall(player.world, 0.0, Settings(rate_limits=False)), lambda: 0.0))
    body = peer.do("take_body", At=point(0, 10, -10))["Entity"]["Id"]
    peer.heard({"type": "simulation_control", "Speed": 0})
    result = peer.attempt("navigate_entity", Entity=body, Destination=point(z, 10, z))
    assert error in result["Error"] if error else result["Success"]
    assert entity(player, body).has(Journey) == (error is None)


def test_a_change_beside_the_way_changes_nothing(player):
    body = player.body((0, 10, -10))
    find(player, body, 0, 10, 10)
    run_for(player.world, 12)
    before = entity(player, body)
    player.build(box("post", (0, 1, 0), (0.2, 2, 0.2)), at=(-5, 10, 6))
    assert entity(player, body) == before


def test_a_step_laid_across_the_way_is_taken_and_a_wall_is_gone_round(player):
    body = player.body((0, 10, -10))
    find(player, body, 0, 10, 10)
    run_for(player.world, 2)
    player.build(box("step", (0, 0.2, 0), (20, 0.4, 1)), at=(-5, 10, 7))
    assert max(y for _, y, _ in shape_of(entity(player, body)[Journey])) == pytest.approx(10.4)
    player.build(box("screen", (0, 1.5, 0), (30, 3, 0.2)), at=(-10, 10, 4))
    run_for(player.world, 1)
    assert max(x for x, _, _ in shape_of(entity(player, body)[Journey])) > 5
    run_until_still(player.world)
    assert position_of(player.world, body) == (0, 10, 10)


def test_a_traveller_whose_destination_is_walled_in_stops_and_knows_why(player):
    body = player.body((0, 10, -10))
    find(player, body, 0, 10, 10)
    run_for(player.world, 2)
    here = position_of(player.world, body)
    player.build(*room(), at=(0, 10, 10))
    run_until_still(player.world)
    assert position_of(player.world, body) == pytest.approx(here)
    assert "Destination is shut in" in why_stopped(entity(player, body))


def test_a_goal_stored_without_corners_is_a_straight_walk():
    assert from_plain({"X": 1.0, "Z": 2.0}, Goal, strict=False) == Goal(1.0, 2.0, ())


def test_the_tools_try_and_take_the_same_way(player, thin_slices):
    player.body((0, 10, -10))
    tried = player.call("world_route", x=0, z=10)
    assert tried["reaches"] and tried["metres"] == pytest.approx(28.5, abs=0.3)
    assert all(turn["x"] < -10 for turn in tried["turnsAt"])
    moved = player.call("world_move", x=0, z=10)
    assert (moved["arrived"], moved["position"]) == (True, tried["endsAt"])
    assert player.waited_s == pytest.approx(tried["metres"] / 1.4, abs=0.01)
    for tool in ("world_route", "world_move"):
        assert "Destination is shut in" in player.call(tool, x=40, z=40)["stoppedBy"]
