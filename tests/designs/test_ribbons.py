import math
import random

import pytest
from pytest import approx
from shapely import LineString, Polygon

from tests.designs.drafts import accepted, part, refusal
from world.designs.ribbons import ribbon_edges


def ribbon(path, size=(2, 0.1, 1), **fields):
    return part("road", "Ribbon", size=size, path=path, **fields)


def zigzag(count):
    return [(index % 2, index * 0.2) for index in range(count)]


def test_without_a_path_a_ribbon_runs_along_z_for_its_depth():
    assert ribbon_edges(ribbon(None, (2, 0.1, 10))) == ([(-1, -5), (-1, 5)], [(1, -5), (1, 5)])


def test_a_right_angle_is_mitred_to_one_corner_on_each_edge():
    left, right = ribbon_edges(ribbon([(0, 0), (0, 10), (10, 10)]))
    assert left == [approx((-1, 0)), approx((-1, 11)), approx((10, 11))]
    assert right == [approx((1, 0)), approx((1, 9)), approx((10, 9))]


@pytest.mark.parametrize("bend", [0, 20, 90, 150, 170, 179])
def test_a_mitre_is_the_secant_of_half_the_bend_up_to_four_half_widths(bend):
    angle = math.radians(bend)
    left, _ = ribbon_edges(ribbon([(0, -20), (0, 0), (20 * math.sin(angle), 20 * math.cos(angle))]))
    assert math.hypot(*left[1]) == approx(min(1 / math.cos(angle / 2), 4))


def test_a_ribbon_that_doubles_straight_back_keeps_its_width():
    left, right = ribbon_edges(ribbon([(0, 0), (0, 10), (0, 5)]))
    assert (left[1], right[1]) == ((-1, 10), (1, 10))


@pytest.mark.parametrize("seed", range(20))
def test_the_strip_is_shapelys_mitred_buffer(seed):
    rng = random.Random(seed)
    path = [(rng.uniform(-6, 6), 8.0 * step) for step in range(6)]
    left, right = ribbon_edges(ribbon(path))
    expected = LineString(path).buffer(1, cap_style="flat", join_style="mitre")
    assert Polygon(left + right[::-1]).symmetric_difference(expected).area < 1e-6


def test_a_ribbon_has_2_to_256_points():
    accepted(ribbon(zigzag(2)))
    accepted(ribbon(zigzag(256)))
    assert "2 to 256" in refusal(ribbon(zigzag(1)))
    assert "2 to 256" in refusal(ribbon(zigzag(257)))


def test_neighbouring_points_are_at_least_a_centimetre_apart():
    accepted(ribbon([(0, 0), (0, 5), (0, 5.01)]))
    assert "points 1 and 2" in refusal(ribbon([(0, 0), (0, 5), (0, 5.009)]))


def test_a_ribbon_may_run_straight_through_a_point_and_come_back_to_its_start():
    accepted(ribbon([(0, 0), (0, 5), (0, 10), (10, 10), (0, 0)]))


def test_a_ribbon_with_a_path_needs_no_depth():
    accepted(ribbon(zigzag(2), (2, 0.1, 0)))
    assert "Scale.Z" in refusal(ribbon(None, (2, 0.1, 0)))


def test_a_ribbons_width_counts_toward_its_extent():
    accepted(ribbon([(63, 0), (63, 5)]))
    assert "64.1 m sideways" in refusal(ribbon([(63.1, 0), (63.1, 5)]))


@pytest.mark.parametrize("shape", ["Cube", "BeveledCube", "Sphere", "Cylinder", "Cone", "Wedge"])
def test_other_shapes_can_be_neither_draped_nor_given_a_path(shape):
    assert "only a ribbon can be draped" in refusal(part("a", shape, draped=True))
    assert "only a ribbon or a prism" in refusal(part("a", shape, path=zigzag(3)))


def test_a_draped_ribbon_makes_its_design_follow_the_ground():
    assert accepted(ribbon(zigzag(3), draped=True)).visual.follows_ground
    assert not accepted(ribbon(zigzag(3))).visual.follows_ground


def test_a_design_has_at_most_32768_path_points_once_repeated():
    full = [part(name, "Ribbon", path=zigzag(256), repeat=(64, (0, 1, 0))) for name in "ab"]
    accepted(*full)
    assert "32,770 path points, and the limit is 32,768" in refusal(*full, ribbon(zigzag(2)))
