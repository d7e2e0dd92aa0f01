"""Stairs, doorways, and which floors a Settler can reach."""

import random

import numpy as np
import pytest

from tests.support.buildings import (
    block,
    bridge,
    changed,
    ell,
    faults,
    hut,
    piece,
    reach,
    repeated,
    reviewed,
    said,
    shape,
    shipped_piece,
    spiral,
    tower,
    turned,
    two_storeys,
)
from world._faces import Obstacle
from world._spatial import Space
from world._sweep import Sweeper
from world.designs.placement import place
from world.designs.solids import solids_of

LEAF = block("panel", (-0.5, 0.5), (0.2, 2.3), (3.87, 3.93))


@pytest.mark.parametrize("yaw", [0, 25])
@pytest.mark.parametrize(
    ("parts", "heights"),
    [
        (hut(), [0.2]),
        (two_storeys(), [0.2, 3.2]),
        (two_storeys(count=6), [0.2, 3.2]),
        (two_storeys(run=0.06), [0.2, 3.2]),
        (two_storeys(width=0.4), [0.2, 3.2]),
        (ell(), [0.3]),
        (tower(), [0.2, 4.2]),
        (spiral(), [4]),
        (bridge(), [2]),
    ],
    ids=["hut", "house", "half-metre treads", "ladder", "narrow stair", "ell", "tower", "spiral", "bridge"],
)
def test_a_sound_building_has_no_findings_and_every_floor_is_reached(parts, heights, yaw):
    result = reviewed(turned(parts, yaw))
    assert said(result) == []
    assert reach(result) == [(height, True) for height in heights]


def test_sixteen_treads_that_climb_8_3_m_are_one_fault():
    result = reviewed(two_storeys(count=16, climb=8.3, upper=8.5))
    (found,) = result.findings
    assert (found.check, found.severity, found.measurement_m) == (
        "tread_too_high",
        "fault",
        round(8.3 / 16, 3),
    )
    assert found.parts == tuple(f"t_{number}" for number in range(1, 17))
    assert "count 42" in found.words
    assert reach(result) == [(0.2, True), (8.5, False)]
    assert "0.519 m" in result.floors[1].words
    assert said(reviewed(two_storeys(count=42, climb=8.3, upper=8.5, run=0.11))) == []


@pytest.mark.parametrize("yaw", [0, 110])
@pytest.mark.parametrize(
    ("parts", "fault", "is_top_reached"),
    [
        (two_storeys(count=8, run=0.6, depth=0.3), ("tread_gap", 0.3), False),
        (two_storeys(gap=0.3), ("landing_gap", 0.3), True),
        (two_storeys(count=12, climb=2.4), ("stair_stops_short", 0.6), False),
        (two_storeys(count=18, climb=3.6), ("stair_overshoots", 0.6), True),
        # The sixth tread, at 1.4, is the first with under 1.75 m to a ceiling at 3.
        (two_storeys(well_from=2), ("stair_headroom", 1.6), False),
        (
            [*two_storeys(), block("screen", (-3.8, -2.8), (0.2, 5.8), (0, 0.1))],
            ("stair_blocked", 5.8 - 2),
            False,
        ),
        (changed(two_storeys(), "t", solid=False), ("not_solid", None), False),
        ([part for part in two_storeys() if part["id"] != "t"], ("floor_unreachable", 3), False),
        (tower(second_rise=0.12), ("stair_stops_short", 0.8), False),
        (spiral(count=7), ("tread_too_high", round(4 / 7, 3)), False),
        (bridge(ramp_m=1.5), ("ramp_too_steep", 2), False),
        (bridge(yaw=180), ("ramp_backwards", 2), False),
        (hut(door_height=1.6), ("doorway_low", 1.6), False),
        (hut(door_height=1.6, floor=0), ("doorway_low", 1.6), False),
        (hut(door_width=0.25), ("doorway_narrow", 0.25), False),
        (ell(opening=0.2), ("doorway_narrow", 0.2), False),
        (hut(floor=0.7, top=3.3), ("floor_unreachable", 0.7), False),
        ([*hut(), block("plug", (-0.5, 0.5), (0.2, 2.3), (3.8, 4))], ("floor_unreachable", None), False),
    ],
)
def test_one_mistake_is_one_fault_with_its_measurement(parts, fault, is_top_reached, yaw):
    result = reviewed(turned(parts, yaw))
    assert faults(result) == [fault]
    assert result.floors[-1].is_reachable == is_top_reached


def test_the_opening_that_is_advised_for_headroom_is_enough():
    (found,) = reviewed(two_storeys(well_from=2)).findings
    from_z = float(found.words.split("from z ")[1].split()[0])
    assert reach(reviewed(two_storeys(well_from=from_z))) == [(0.2, True), (3.2, True)]


def test_a_seam_that_is_walked_across_is_a_note():
    result = reviewed(two_storeys(gap=0.03))
    assert said(result) == [("landing_gap", "note", 0.03)]
    assert result.floors[1].is_reachable


def test_a_stair_to_nowhere_is_a_fault_in_a_building_and_a_note_alone():
    parts = [part for part in two_storeys() if not part["id"].startswith("upper")]
    assert faults(reviewed(parts)) == [("stair_to_nowhere", 3.2)]
    alone = repeated(block("t", (0, 1), (0, 0.2), (0, 0.3)), 15, y=0.2, z=0.3)
    assert said(reviewed([alone])) == [("stair_to_nowhere", "note", 3)]


def test_a_ramp_made_of_a_pitched_box_holds_nobody():
    result = reviewed(bridge(kind="Cube", height=0.2, pitch=-18.4))
    assert [check for check, _ in faults(result)] == ["tipped_solid"]
    assert "wedge with yaw 0" in result.findings[0].words
    assert reach(result) == [(2, False)]


def test_a_doorway_barely_wider_than_a_settler_is_found_at_any_angle():
    result = reviewed(turned(hut(door_width=0.31, door_x=1.234), 37))
    assert said(result) == [("doorway_narrow", "note", 0.31)]
    assert reach(result) == [(0.2, True)]


def test_a_room_too_low_to_stand_in():
    assert faults(reviewed(hut(top=1.8, door_height=1.4))) == [("low_ceiling", 1.6)]


def test_a_door_lets_one_through_only_if_using_it_moves_it():
    (shut,) = reviewed([*hut(), LEAF]).findings
    assert (shut.check, shut.severity, shut.parts) == ("floor_unreachable", "fault", ("slab", "panel"))
    for change in ({"slideTo": 1, "axis": "x"}, {"solid": False}, {"turnTo": 90}):
        result = reviewed(
            [*hut(), LEAF], capability={"useVerb": "Open", "whenUsed": [{"part": "panel", **change}]}
        )
        assert said(result) == []
        assert "once 'panel' is opened" in result.floors[0].words
    stuck = {"useVerb": "Open", "whenUsed": [{"part": "panel", "slideTo": 0.1, "axis": "x"}]}
    assert [check for check, _ in faults(reviewed([*hut(), LEAF], capability=stuck))] == ["floor_unreachable"]


def test_a_floor_behind_a_scripted_door_is_a_note():
    result = reviewed(
        hut(door_width=1.6, door_height=2.3), shipped_piece("Keypad Door", (0, 0.2, 3.9), tag="lock")
    )
    assert said(result) == [("floor_needs_script", "note", 0.2)]
    assert "'lock/leaf'" in result.floors[0].words


def test_a_floor_beyond_one_that_is_out_of_reach_is_no_second_fault():
    result = reviewed([*two_storeys(), LEAF])
    assert faults(result) == [("floor_unreachable", None)]
    assert reach(result) == [(0.2, False), (3.2, False)]
    assert "would be from 'slab'" in result.floors[1].words


def test_furniture_and_roofs_are_not_floors():
    furniture = [
        block("a", (0, 2.6), (0.2, 1), (0, 1.3)),
        repeated(block("b", (3.5, 3.8), (0.9, 0.94), (-3, -1)), 4, y=0.4),
        block("c", (-3.8, -1.8), (0.2, 0.9), (-3.8, -1.6)),
    ]
    result = reviewed([*hut(), *furniture])
    assert (said(result), reach(result)) == ([], [(0.2, True)])


def test_an_included_house_is_walked_and_only_the_roots_part_in_its_way_is_a_fault():
    post = block("post", (9, 9.2), (0, 2), (0, 0.2))
    assert said(reviewed([post], piece(hut(door_height=1.6), tag="inn"))) == []
    result = reviewed([block("hoarding", (-2, 2), (0, 2.5), (4, 4.2))], piece(hut(), tag="inn"))
    assert faults(result) == [("floor_unreachable", None)]
    assert result.floors[0].parts == ("inn/slab",)
    assert "hoarding" in result.findings[0].parts


def test_a_walk_that_is_cut_short_says_so_and_calls_no_floor_a_fault(monkeypatch):
    monkeypatch.setattr("world.workshop.review.survey.MOST_WALKS", 20)
    result = reviewed(two_storeys())
    assert said(result) == [("cut_short", "note", None)]
    assert not result.floors[-1].is_reachable


def platforms(seed):
    draw = random.Random(seed).uniform
    parts = []
    for name in "abcdefg":
        height = draw(0.2, 1.9)
        at, size = (draw(-3, 3), height / 2, draw(-3, 3)), (draw(2, 3), height, draw(2, 3))
        parts.append(shape(name, "Cube", at, size, yaw=draw(0, 90), solid=True, tag="floor"))
    return parts


def heights_on_a_fine_grid(parts, cell_m=0.08):
    """Where a Settler can get to by short walks between the points of a grid."""
    space = Space(lambda x, z: np.zeros((65, 65), np.int32), lambda x, z: None)
    space.add("thing", solids_of(place(piece(parts).visual.parts)))
    sweeper, edge = Sweeper(space), round(5.6 / cell_m)
    seen = {(edge, edge, 0.0)}
    waiting = list(seen)
    while waiting:
        i, j, y = waiting.pop()
        for a, b in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
            if max(abs(a), abs(b)) <= edge and (a, b, y) not in seen:
                walk = sweeper.walk(i * cell_m, y, j * cell_m, a * cell_m, b * cell_m, 1.75)
                if walk.obstacle == Obstacle.NONE and (there := (a, b, walk.points[-1][1])) not in seen:
                    seen.add(there)
                    waiting.append(there)
    return {round(y, 3) for _, _, y in seen}


def test_reach_agrees_with_a_flood_over_a_fine_grid():
    verdicts = []
    for seed in range(8):
        heights = heights_on_a_fine_grid(platforms(seed))
        verdicts += [
            (is_reached, height in heights) for height, is_reached in reach(reviewed(platforms(seed)))
        ]
    assert set(verdicts) == {(True, True), (False, False)}
