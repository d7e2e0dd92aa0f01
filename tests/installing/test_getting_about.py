"""Teleports, falls, throws and ways in the example city, as installed."""

from pathlib import Path

import pytest

from protocol.actions import TeleportEntity
from protocol.values import WorldPosition
from tests.support.disks import boxes, disk_files, glb, place
from tests.support.flying import legs_until_still, throw
from tests.support.installing import add_disk
from tests.support.ways import no_way, travel
from tests.support.worlds import Player, make_world, position_of, run_until_still
from world.disks.reading import read_disk

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/ring-city"
# The temple's origin is at (64, 132), and its stairs run north to the shrine.
IN_THE_SHRINE, ON_THE_WALL_WALK = (66, 23.5, 137), (49, 17.5, -55.5)


@pytest.fixture(scope="module")
def player():
    world = make_world()
    add_disk(world, dict(read_disk(EXAMPLE).files))
    return Player(world)


@pytest.fixture(scope="module")
def body(player):
    return player.body((64, 10, 64))


def teleport(body, *to):
    return TeleportEntity(body, WorldPosition(*map(float, to)))


def test_a_way_goes_round_the_temple_up_three_flights_and_into_the_shrine(player, body):
    player.do(teleport(body, 60, 10, 151))
    assert travel(player, body, *IN_THE_SHRINE) == pytest.approx(IN_THE_SHRINE)


def test_a_way_goes_through_the_gate_to_its_wall_walk_and_on_between_the_houses(player, body):
    player.do(teleport(body, 50, 10, -70))
    assert travel(player, body, *ON_THE_WALL_WALK) == pytest.approx(ON_THE_WALL_WALK)
    assert travel(player, body, 40, 10, 70) == pytest.approx((40, 10, 70))


def test_a_teleport_lands_on_a_terrace_and_nobody_is_sent_inside_one(player, body):
    player.do(teleport(body, 49, 40, 132))
    run_until_still(player.world)
    assert position_of(player.world, body) == pytest.approx((49, 16, 132))
    assert "inside" in player.refused(teleport(body, 55, 10, 132))
    assert "inside" in no_way(player, body, 55, 10, 132)


def test_a_search_for_the_foot_of_a_steep_face_ends_well_short_of_its_bound():
    vertices, indices = boxes(((-8, 0, -8), (8, 4, 8)))
    vertices[vertices[:, 1] > 0] *= (0.8, 1, 0.8)
    ada = Player(make_world())
    add_disk(
        ada.world, disk_files([place("a", 50, 50, model="models/a.glb")], {"a.glb": glb(vertices, indices)})
    )
    body = ada.body((70, 10, 70))
    assert "no way in" in no_way(ada, body, 51, 10, 42.05)
    assert travel(ada, body, 51, 10, 41.95) == pytest.approx((51, 10, 41.95))


def test_a_ball_bounces_down_the_temple_stairs(player):
    ball = player.spawn("Ball", (64, 23.5, 132))
    throw(player, ball, 0, 0, -3)
    assert len(legs_until_still(player.world, ball)) > 5
    _, y, z = position_of(player.world, ball)
    assert y == pytest.approx(10) and z < 132 - 23.4
