import pytest
from pytest import approx

from protocol.actions import MoveEntity, NavigateEntity
from protocol.components import Journey, Movement
from protocol.values import WorldPosition
from tests.support.worlds import Player, box, grid, make_world, position_of, run_for, run_until_still
from world.rules import slicing

FAR = WorldPosition(0.0, 10.0, 30.0)


def journey_of(world, entity):
    return world.entities.require(entity)[Journey]


@pytest.mark.parametrize("order", [MoveEntity, NavigateEntity])
def test_a_run_is_three_times_a_walk_and_at_most_fifty_metres_a_second(world, player, order):
    for walk, run in ((1.4, 4.2), (20, 50), (50, 50)):
        thing = player.build(box("case", (0, 0.5, 0), (1, 1, 1), solid=False), components=[Movement(walk)])
        for asks, speed in ((True, run), (False, walk)):
            player.do(order(thing, FAR, asks))
            assert (journey_of(world, thing).end_time_ticks - world.now) / 1e7 == approx(30 / speed)


@pytest.mark.parametrize(
    ("order", "work_in_a_slice", "end_z"),
    [(MoveEntity, None, 19.9 - 0.1524), (NavigateEntity, None, 30), (NavigateEntity, 20, 30)],
)
def test_a_run_is_still_a_run_when_it_is_planned_again(
    world, player, monkeypatch, order, work_in_a_slice, end_z
):
    body = player.body((0, 10, 0))
    player.do(order(body, FAR, True))
    run_for(world, 0.5)
    if work_in_a_slice:
        monkeypatch.setattr(slicing, "WORK_IN_A_SLICE", work_in_a_slice)
    player.build(box("wall", (0, 1.5, 0), (8, 3, 0.2)), at=(0, 10, 20))
    run_for(world, 3)
    journey = journey_of(world, body)
    assert journey.start_time_ticks > 0 and journey.speed_meters_per_second == approx(4.2)
    run_until_still(world)
    assert position_of(world, body) == approx((0, 10, end_z), abs=1e-3)


def test_nobody_swims_faster_for_running():
    world = make_world(grid(lambda x, z: max(-3, 1 - x / 4), size_m=32))
    player = Player(world)
    body = player.body((1, 1, 5))
    player.do(MoveEntity(body, WorldPosition(20.0, 0.0, 5.0), True))
    assert journey_of(world, body).speed_meters_per_second == approx(0.45 * 1.4)
