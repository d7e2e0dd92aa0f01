"""What `navigate_entity` finds, and what it says when there is nothing to find."""

import math
from itertools import pairwise

import pytest

from protocol.actions import NavigateEntity, UseEntity
from protocol.components import Interactable, Journey, Movement, PartChange, Physics
from protocol.values import WorldPosition
from tests.support import buildings
from tests.support.machines import machine
from tests.support.ways import find, level_metres, no_way, room, travel
from tests.support.worlds import Player, box, grid, make_world, part, run_until_still
from world.designs.from_friendly import read_design
from world.rules import wayfinding


@pytest.fixture
def player():
    return Player(make_world())


def raise_building(player, parts, yaw):
    """At the origin. Returns what turns a place in its design into one in the world."""
    player.spawn(player.do(read_design({"name": "Thing", "parts": parts}).draft).design.id, (0, 10, 0), yaw)
    sine, cosine = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    return lambda x, y, z: (x * cosine + z * sine, 10 + y, z * cosine - x * sine)


def test_an_open_way_is_one_straight_line(player):
    journey = find(player, player.body((0, 10, 0)), 30, 10, 40)
    assert [(each.x, each.z) for each in journey.waypoints] == [(0, 0), (30, 40)]


def test_the_way_round_a_wall_is_by_its_nearer_end(player):
    player.build(box("wall", (5, 1.5, 0), (30, 3, 0.2)))
    body = player.body((0, 10, -10))
    assert level_metres(find(player, body, 0, 10, 10)) == pytest.approx(2 * math.hypot(10.15, 10), rel=0.01)
    assert travel(player, body, 0, 10, 10) == (0, 10, 10)


@pytest.mark.parametrize("yaw", [0, 37, 200])
@pytest.mark.parametrize(
    ("parts", "inside"),
    [
        (buildings.hut(door_width=0.8, door_x=2), (-3, 0.2, 3)),
        (buildings.hut(door_width=0.4), (3, 0.2, 3)),
        (buildings.ell(0.8), (1, 0.3, 7)),
        (buildings.two_storeys(), (2, 3.2, -2)),
        (buildings.two_storeys(count=7, run=0.2, width=0.6), (2, 3.2, -2)),
        (buildings.tower(), (2, 4.2, 2)),
        (buildings.spiral(), (2, 4, 2)),
        (buildings.bridge(), (0, 2, 4)),
    ],
    ids=["doorway", "slit", "prism", "stair", "steep stair", "turning stair", "spiral", "ramp"],
)
def test_it_goes_in_and_up_and_comes_down_again(player, parts, inside, yaw):
    there = raise_building(player, parts, yaw)(*inside)
    body = player.body((20, 10, -17))
    assert travel(player, body, *there) == pytest.approx(there)
    assert travel(player, body, 20, 10, -17) == pytest.approx((20, 10, -17))


def test_the_height_names_the_storey_even_straight_overhead(player):
    raise_building(player, buildings.two_storeys(), 0)
    body = player.body((0, 10, 9))
    for y in (10.2, 13.2, 10.2):
        assert travel(player, body, 2, y, -2) == pytest.approx((2, y, -2))


def test_a_long_narrow_close_is_followed(player):
    sides = [box(f"side_{side + 1}", (side * 25.25, 3, 0), (50, 6, 60)) for side in (-1, 1)]
    player.build(*sides, yaw=20)
    assert level_metres(find(player, player.body((-20, 10, -40)), 20, 10, 40)) < 100


def test_only_a_thing_without_weight_goes_off_a_ledge(player):
    player.build(box("tower", (0, 1.5, 0), (4, 3, 4)))
    assert "traveller is shut in" in no_way(player, player.body((0, 13, 0)), 20, 10, 5)
    drone = player.build(
        box("case", (0, 0.5, 0), (0.3, 1, 0.3), solid=False), at=(1, 13, 1), components=[Movement()]
    )
    assert travel(player, drone, 20, 10, 5) == (20, 10, 5)


def test_a_cliff_is_climbed_by_its_one_gentle_slope():
    def height(x, z):
        return 10 + min(max(z - 100, 0) * (0.4 if 150 <= x <= 152 else 4), 8)

    player = Player(make_world(grid(height)))
    body = player.body((100, 10, 80))
    assert max(each.x for each in find(player, body, 100, 18, 130).waypoints) >= 150
    assert travel(player, body, 100, 18, 130) == pytest.approx((100, 18, 130))


def test_a_pit_can_be_slid_into_but_not_left():
    player = Player(make_world(grid(lambda x, z: 4 if max(abs(x - 100), abs(z - 100)) <= 4 else 10)))
    player.build(box("wall", (0, 1.5, 0), (60, 3, 0.2)), at=(100, 10, 80))
    body = player.body((100, 10, 60))
    assert travel(player, body, 100, 4, 100) == pytest.approx((100, 4, 100))
    assert "traveller is shut in" in no_way(player, body, 100, 10, 60)


@pytest.fixture
def by_a_lake():
    """The lake is about 12 m from south to north, and from x = 40 to 200."""
    return Player(make_world(grid(lambda x, z: -0.5 if 40 <= x <= 200 and 96 <= z <= 106 else 0.5)))


def animal(player, at, swims=True):
    shape = box("case", (0, 0.3, 0), (0.3, 0.6, 0.3), solid=False)
    return player.build(shape, at=at, components=[Movement(), Physics(swims=swims)])


def test_one_who_cannot_swim_goes_round_a_lake_or_over_its_bridge(by_a_lake):
    body = animal(by_a_lake, (120, 0.5, 80), swims=False)
    assert "open water" in no_way(by_a_lake, body, 120, 0, 100)
    assert level_metres(find(by_a_lake, body, 120, 0.5, 120)) == pytest.approx(
        2 * math.hypot(81, 14) + 12, rel=0.03
    )
    by_a_lake.build(
        part("deck", "Cube", (0, -1.1, 11), (0.8, 0.2, 18)), at=(131, 1.7, 90), components=[Movement()]
    )
    assert level_metres(find(by_a_lake, body, 120, 0.5, 120)) < 55


def test_a_swimmer_keeps_dry_unless_swimming_is_quicker(by_a_lake):
    assert find(by_a_lake, animal(by_a_lake, (120, 0.5, 80)), 120, 0.5, 120).swimming
    assert not find(by_a_lake, animal(by_a_lake, (50, 0.5, 80)), 50, 0.5, 120).swimming
    assert travel(by_a_lake, animal(by_a_lake, (60, 0.5, 80)), 60, 0, 100) == (60, 0, 100)


def test_a_refusal_says_which_end_is_at_fault_and_leaves_a_walk_alone(player):
    player.build(*room(), at=(20, 10, 0))
    body = player.body((0, 10, 0))
    journey = find(player, body, 0, 10, 50)
    assert "inside part 'north'" in no_way(player, body, 20, 10, 3)
    assert "at most 2 km" in no_way(player, body, 2001, 10, 0)
    assert "Y runs from" in no_way(player, body, 5, 1e9, 0)
    (
        player.world.space.surface(-1, 0, -1),
        player.world.space.surface(1, 0, -1),
        player.world.space.surface(-1, 0, 1),
    )
    # Within the action itself: the open world round it is never searched.
    assert "Destination is shut in" in player.refused(NavigateEntity(body, WorldPosition(20.0, 10.0, 0.0)))
    assert player.world.entities.existing(body)[Journey] == journey
    assert "traveller is shut in" in no_way(player, player.body((20, 10, 0)), 0, 10, 0)


def test_the_search_gives_up_at_its_bound(player, monkeypatch):
    player.build(box("wall", (0, 1.5, 0), (120, 3, 0.2)))
    body = player.body((0, 10, -5))
    assert find(player, body, 0, 10, 5)
    monkeypatch.setattr(wayfinding, "MOST_NODES", 50)
    assert "the search's bound" in no_way(player, player.body((0, 10, -5)), 0, 10, 5)


def test_a_way_round_that_is_over_2_km_is_refused(player):
    player.build(box("wall", (0, 1.5, 0), (100, 3, 0.2)), at=(0, 10, 5))
    assert "within a journey" in no_way(player, player.body((0, 10, 0)), 0, 10, 1990)


def test_the_shut_door_is_named_and_not_a_thing_that_merely_can_be_used(player):
    player.build(*room(doorway=1), at=(20, 10, 0))
    player.spawn("Door", (20, 10, 1))
    door = player.spawn("Door", (20, 10, -3))
    outside, inside = (0, 10, 9), (22, 10, 2)
    for start, end in ((outside, inside), (inside, outside)):
        assert f"'Door' ({door}), which can be used" in no_way(player, player.body(start), *end)
    player.do(UseEntity(door))
    player.world.advance(player.world.schedule.first().ticks)
    assert find(player, player.body(outside), *inside)


def test_a_gate_that_a_script_may_open_is_named(player):
    player.build(*room(doorway=1))
    gate = machine(player, "", Interactable(), at=(0, 10, -3), parts=[box("bars", (0, 1, 0), (1, 2, 0.1))])
    run_until_still(player.world)
    assert gate in no_way(player, player.body((9, 10, 9)), 0, 10, 0)


def test_a_part_that_using_only_recolours_is_no_door(player):
    player.build(*room(), components=[Interactable(when_used=(PartChange("south", colour="#f00"),))])
    assert "Destination is shut in" in no_way(player, player.body((9, 10, 9)), 0, 10, 0)


def test_every_leg_is_a_walk_with_no_slide(player):
    there = raise_building(player, buildings.tower(), 25)(2, 4.2, 2)
    points = find(player, player.body((9, 10, -9)), *there).waypoints
    turns = [b for a, b, c in zip(points, points[1:], points[2:], strict=False) if turns_at(a, b, c)]
    assert len(turns) >= 3
    for a, b in pairwise([points[0], *turns, points[-1]]):
        walk = player.world.sweeper.walk(a.x, a.y, a.z, b.x, b.z, 1.75, falls=True)
        assert (walk.obstacle, walk.slides, walk.points[-1][:3]) == (0, 0, pytest.approx((b.x, b.y, b.z)))


def turns_at(a, b, c):
    return abs((b.x - a.x) * (c.z - b.z) - (b.z - a.z) * (c.x - b.x)) > 1e-9
