"""Arcs and rolls against triangles: beside the same shapes as solids, and against a slow check of crossings."""

import math
import random

import numpy as np
import pytest

from tests.support.keeps import Placed, blocks, keep, level_space, placed_anyhow, pyramid, rubble, sheet
from tests.support.scenes_random import noting, seeds
from world._flight import Ending, Flights
from world._spatial import SolidKind, SolidSet

G = 9.81


def facts(leg):
    return leg.ending, leg.seconds, *leg.end, *leg.end_velocity, *leg.normal


def any_velocity(rng):
    return rng.choice([(0, rng.uniform(-3, 9), 0), *[tuple(rng.gauss(0, 6) for _ in "xyz")] * 5])


@pytest.mark.parametrize("seed", seeds(2))
def test_boxes_are_met_alike_as_triangles_and_as_solids(seed):
    rng, solids, corners = random.Random(seed), SolidSet(), []
    for number in range(10):
        x, z, wide, deep = (rng.uniform(*span) for span in ((-8, 8), (-8, 8), (0.1, 5), (0.1, 5)))
        # None is within a lip of a head, which a roll would put through a solid ceiling but not through a mesh.
        bottom = rng.choice([-1, round(rng.uniform(0.05, 4), 1) + 0.03])
        top = max(bottom, 0) + rng.choice([0.015, rng.uniform(0.1, 3), rng.uniform(0.1, 3)])
        solids.append(SolidKind.BOX, str(number), x, z, 0, wide, deep, bottom, top)
        corners.append(((x - wide / 2, bottom, z - deep / 2), (x + wide / 2, top, z + deep / 2)))
    placed, space = placed_anyhow(blocks(*corners), rng), level_space()
    space.add("boxes", solids, placed.x, 10, placed.z, placed.yaw)
    of_solids, of_mesh, met = Flights(space), Flights(placed.space()), 0
    for _ in range(400):
        x, y, z = placed.at(rng.uniform(-9, 9), rng.uniform(0, 6), rng.uniform(-9, 9))
        height, velocity = rng.choice([0.3, 1.75]), any_velocity(rng)
        with noting(x, y, z, height, velocity):
            is_buried = of_solids.buried_to(x, y, z, height) is not None
            assert (of_mesh.buried_to(x, y, z, height) is not None) == is_buried
            if is_buried:
                continue
            leg = of_mesh.arc((x, y, z), velocity, G, height)
            assert facts(leg) == pytest.approx(facts(of_solids.arc((x, y, z), velocity, G, height)), abs=1e-5)
            met += leg.end[1] > 10.001
            floor = of_solids.floor(x, y, z)
            assert of_mesh.floor(x, y, z) == pytest.approx(floor, abs=1e-9)
            rolled = (x, floor, z), (velocity[0], 0, velocity[2]), G, 0.05, height
            assert facts(of_mesh.roll(*rolled)) == pytest.approx(facts(of_solids.roll(*rolled)), abs=1e-3)
    assert met > 15


@pytest.mark.parametrize("seed", seeds(1))
def test_an_arc_passes_through_no_triangle_and_ends_on_one(seed):
    rng = random.Random(seed)
    placed = placed_anyhow(rubble(rng), rng)
    flights, met = Flights(placed.space()), 0
    for _ in range(30):
        start = placed.at(rng.uniform(-7, 7), rng.uniform(0, 7), rng.uniform(-7, 7))
        height, velocity = rng.choice([0.3, 1.75]), any_velocity(rng)
        if placed.crossed(start, np.add(start, (0, height, 0))):
            continue
        leg = flights.arc(start, velocity, G, height)
        with noting(start, height, velocity):
            for above in (0.001, height / 2, height - 0.001):
                assert not placed.is_passed_through(start, velocity, (0, -G, 0), leg.seconds, above)
            assert np.dot(leg.normal, leg.end_velocity) < 0
            if leg.end[1] > 10.001:
                met += 1
                further = np.add(leg.end, np.multiply(leg.normal, -0.001))
                head = np.array((0, height, 0))
                assert placed.crossed(
                    [further, leg.end - 0.001 * head], [further + head, further - 0.001 * head]
                )
    assert met > 2


def test_a_slope_and_an_overhang_give_their_own_normals_however_they_are_wound():
    slope = sheet((-4, 1, -4), (4, 7, -4), (4, 7, 4), (-4, 1, 4))
    for triangles in (slope, slope[:, ::-1]):
        flights = Flights(Placed(triangles).space())
        dropped, tossed = flights.arc((0, 19, 0), (0, 0, 0), G, 1), flights.arc((0, 10, 0), (0, 20, 1), G, 1)
        assert (*dropped.end, *dropped.normal) == pytest.approx((0, 14, 0, -0.6, 0.8, 0))
        assert (tossed.end[1], *tossed.normal) == pytest.approx((13, 0.6, -0.8, 0), abs=1e-4)


@pytest.mark.parametrize("velocity", [(0, 0, 0), (1, 0, 0), (0, 0, -1), (1, 0, 1), (-1, 0, 1)])
def test_nothing_slips_between_triangles_at_an_edge_or_a_corner(velocity):
    flights = Flights(Placed(pyramid(0, 0, 4, 2)).space())
    seconds = math.sqrt(2 * 3 / G)
    leg = flights.arc((-velocity[0] * seconds, 15, -velocity[2] * seconds), velocity, G, 0.3)
    assert leg.end == pytest.approx((0, 12, 0), abs=1e-6)


def test_a_roll_goes_up_a_ramp_from_the_ground_and_pays_for_the_height():
    flights = Flights(Placed(sheet((2, 0, -2), (6, 1, -2), (6, 1, 2), (2, 0, 2))).space())
    level = flights.roll((0, 10, 0), (8, 0, 0), G, 0.05, 0.3)
    ramp = flights.roll(level.end, level.end_velocity, G, 0.05, 0.3)
    assert (level.ending, ramp.ending) == (Ending.NEW_SLOPE, Ending.AIRBORNE)
    assert ramp.end == pytest.approx((6, 11, 0), abs=1e-5)
    assert math.hypot(*ramp.end_velocity) ** 2 == pytest.approx(64 - 2 * G * (1 + 0.05 * 6), abs=1e-3)


def test_a_roll_stops_outside_the_foot_of_a_steep_face():
    leg = Flights(Placed(pyramid(5, 0, 2, 4)).space()).roll((0, 10, 0.3), (8, 0, 0), G, 0.05, 0.3)
    assert leg.ending == Ending.CONTACT and 2.999 < leg.end[0] < 3
    assert leg.normal == pytest.approx((-2 / 5**0.5, 1 / 5**0.5, 0))


def test_a_roll_does_not_take_a_lip_that_would_put_its_head_through_a_ceiling():
    triangles = blocks(((3, -1, -1), (6, 0.015, 1)), ((1, 0.31, -1), (6, 1, 1)))
    leg = Flights(Placed(triangles).space()).roll((0, 10, 0.3), (8, 0, 0), G, 0.05, 0.3)
    assert leg.ending == Ending.CONTACT and leg.end == pytest.approx((3, 10, 0.3), abs=1e-4)


def test_inside_a_mesh_is_buried_but_under_its_arch_or_an_awning_is_not():
    awning = sheet((0, 3, -9), (0, 3, -5), (4, 3, -5), (4, 3, -9))
    triangles = np.vstack([keep(), pyramid(-10, -10, 3, 5), awning])
    for wound in (triangles, triangles[:, ::-1]):
        flights = Flights(Placed(wound).space())
        assert flights.buried_to(5, 10, 1, 0.3) == pytest.approx(14)
        assert flights.buried_to(-10, 10, -10, 0.3) == pytest.approx(15)
        assert flights.buried_to(0, 10, 1, 1.75) is flights.buried_to(2, 10, -7, 1.75) is None
        assert flights.buried_to(2, 12, -7, 1.75) == pytest.approx(13)
        assert [flights.floor(0, y, 1) for y in (12, 20)] == pytest.approx([10, 14])
