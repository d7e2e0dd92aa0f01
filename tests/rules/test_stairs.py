import pytest
from pytest import approx

from protocol.actions import MoveEntity
from protocol.blueprints import PartRepeat
from protocol.components import Journey
from protocol.values import WorldPosition
from tests.support.worlds import box, part

CLEARANCE = 0.1524


def flight(count, rise, going):
    """Its first riser is at Z = 0."""
    step = PartRepeat(count, WorldPosition(0, rise, going))
    return box("tread", (0, rise / 2, going / 2), (1.2, rise, going), repeat=step)


@pytest.mark.parametrize(("height", "steps_up"), [(0.5, True), (0.501, False)])
def test_half_a_metre_is_stepped_on_to_and_nothing_higher(player, height, steps_up):
    player.build(box("block", (0, height / 2, 2), (4, height, 4)))
    expected = (0, 10.5, 2) if steps_up else (0, 10, -CLEARANCE)
    assert player.walk(player.body((0, 10, -3)), 0, 2) == approx(expected)


def test_a_flight_of_twelve_repeated_treads_is_walked_up_and_down(player):
    player.build(flight(12, 0.18, 0.25))
    body = player.body((0, 10, -2))
    assert player.walk(body, 0, 11.5 * 0.25)[1] == approx(10 + 12 * 0.18)
    assert player.walk(body, 0, 5.5 * 0.25)[1] == approx(10 + 6 * 0.18)
    assert player.walk(body, 0, -2) == (0, 10, -2)


def test_a_climb_of_8_3_m_admits_nobody_in_sixteen_treads(player):
    player.build(flight(16, 8.3 / 16, 0.3))
    body = player.body((0, 10, -2))
    assert player.walk(body, 0, 4.6) == approx((0, 10, -CLEARANCE))
    assert "'tread_1'" in player.refused(MoveEntity(body, WorldPosition(0, 0, 4.6)))


def test_the_same_climb_in_forty_two_treads_admits_anybody(player):
    player.build(flight(42, 8.3 / 42, 0.3))
    assert player.walk(player.body((0, 10, -2)), 0, 41.5 * 0.3)[1] == approx(18.3)


def test_a_steep_flight_works_while_each_tread_is_within_reach_of_the_last(player):
    player.build(flight(8, 0.5, 0.1), box("landing", (0, 3.9, 1.8), (1.2, 0.2, 2)))
    assert player.walk(player.body((0, 10, -2)), 0, 2) == approx((0, 14, 2))


def test_a_wall_laid_in_courses_is_not_a_ladder(player):
    player.build(box("course", (0, 0.15, 0.5), (4, 0.3, 1), repeat=PartRepeat(10, WorldPosition(0, 0.3, 0))))
    assert player.walk(player.body((0, 10, -2)), 0, 0.5) == approx((0, 10, -CLEARANCE))


@pytest.mark.parametrize(("gap", "crosses"), [(0, True), (0.03, True), (0.24, True), (0.4, False)])
def test_a_seam_narrower_than_the_footprint_is_crossed_and_a_wider_one_is_a_hole(player, gap, crosses):
    player.build(box("near", (0, 3.9, -2), (4, 0.2, 4)), box("far", (0, 3.9, 2 + gap), (4, 0.2, 4)))
    assert player.walk(player.body((0, 14, -3)), 0, 3)[1] == approx(14 if crosses else 10)


def test_a_walk_straight_along_a_seam_does_not_fall_in(player):
    player.build(box("left", (-1.015, 3.9, 0), (2, 0.2, 8)), box("right", (1.015, 3.9, 0), (2, 0.2, 8)))
    assert player.walk(player.body((0, 14, -3)), 0, 3) == approx((0, 14, 3))


def test_a_shared_edge_is_answered_by_boxes_and_by_prisms(player):
    square = [(0, 0), (0, 2), (2, 2), (2, 0)]
    player.build(
        box("left", (-1, 1, -5), (2, 2, 2)),
        box("right", (1, 1, -5), (2, 2, 2)),
        part("west", "Prism", (-2, 0, 0), (1, 2, 1), path=square),
        part("east", "Prism", (0, 0, 0), (1, 2, 1), path=square),
    )
    assert player.world.space.surface(0, 50, -5) == player.world.space.surface(0, 50, 1) == 12


def test_a_tread_inside_something_higher_is_not_the_surface(player):
    player.build(flight(4, 0.1, 0.5), box("terrace", (0, 0.175, 1), (4, 0.35, 2)))
    body = player.body((0, 10, -2))
    assert player.walk(body, 0, 0.75)[1] == approx(10.35)
    assert player.walk(body, 0, 1.75)[1] == approx(10.4)


def test_a_step_with_no_headroom_above_it_is_a_face(player):
    player.build(box("block", (0, 0.2, 2), (4, 0.4, 4)), box("ceiling", (0, 2.1, 0), (12, 0.2, 12)))
    body = player.body((0, 10, -3))
    assert player.walk(body, 0, 2) == approx((0, 10, -CLEARANCE))
    refusal = player.refused(MoveEntity(body, WorldPosition(0, 0, 2)))
    assert "'block'" in refusal
    assert "headroom" in refusal


def test_a_journey_up_a_flight_keeps_one_pace_on_the_level(player):
    player.build(flight(12, 0.18, 0.25))
    body = player.body((0, 10, -2))
    player.set_off(body, 0, 2.9)
    journey = player.world.entities.require(body)[Journey]
    for point in journey.waypoints:
        assert (point.ticks - journey.start_time_ticks) / 1e7 == approx((point.z + 2) / 1.4, abs=1e-6)
    assert len({point.ticks for point in journey.waypoints}) == len(journey.waypoints) == 2 + 2 * 12
