import math
import random

import pytest
from pytest import approx
from shapely import LinearRing, Polygon

from tests.designs.drafts import accepted, part, placed, problems, refusal, xyz
from world.designs.placement import prism_outline

ELL = [(0, 0), (0, 8), (6, 8), (6, 5), (10, 5), (10, 0)]


def prism(path, size=(1, 0.3, 1), **fields):
    return part("floor", "Prism", size=size, path=path, **fields)


def circle(count):
    return [(10 * math.cos(math.tau * i / count), 10 * math.sin(math.tau * i / count)) for i in range(count)]


def test_an_l_shaped_slab_is_ten_by_eight_less_a_four_by_three_notch():
    floor = placed(prism(ELL))["floor"]
    assert (xyz(floor.low), xyz(floor.high)) == ((0, 0, 0), (10, 0.3, 8))
    assert Polygon(prism_outline(floor.part)).area == 10 * 8 - 4 * 3


def test_walls_and_a_roof_stack_on_the_floor_by_their_bases():
    walls = part("walls", "Prism", (0, 0.3, 0), (1, 3, 1), path=ELL, parent="floor")
    roof = part("roof", "Prism", (0, 3, 0), (1, 0.2, 1), path=ELL, parent="walls")
    spans = [(each.low.y, each.high.y) for each in placed(prism(ELL), walls, roof).values()]
    assert spans == [(0, 0.3), approx((0.3, 3.3)), approx((3.3, 3.5))]


def test_a_clockwise_outline_is_turned_round_from_the_same_first_point():
    turned_round = [ELL[0], *ELL[:0:-1]]
    assert not LinearRing(ELL).is_ccw
    assert accepted(prism(ELL)) == accepted(prism(turned_round))
    assert prism_outline(accepted(prism(ELL)).visual.parts[0]) == turned_round


@pytest.mark.parametrize(
    ("path", "phrase"),
    [
        ([(0, 0), (4, 4), (4, 0), (0, 4)], "the edge from outline point 0 to 1 crosses the edge from 2 to 3"),
        ([(0, 0), (4, 0), (4, 4), (0, 0)], "outline points 0 and 3 coincide, so the outline touches itself"),
        (
            [(0, 0), (4, 0), (4, 4), (0, 0), (-4, 0), (-4, -4)],
            "outline points 0 and 3 coincide, so the outline touches itself",
        ),
        ([(0, 0), (2, 0), (4, 0), (4, 4)], "outline points 0, 1 and 2 lie in a line; drop point 1"),
        ([(2, 0), (4, 0), (4, 4), (0, 0)], "outline points 3, 0 and 1 lie in a line; drop point 0"),
        ([(0, 0), (1, 1), (2, 2)], "the outline encloses no area"),
        ([(0, 0), (4, 0), (4, 4), (2, 0), (0, 4)], "outline point 3 lies on the edge from 0 to 1"),
    ],
)
def test_an_outline_that_is_not_a_simple_polygon_is_refused_naming_its_points(path, phrase):
    assert any(phrase in line and "'floor'" in line for line in problems(prism(path)))


def test_a_bow_tie_is_not_also_said_to_enclose_nothing():
    assert "crosses" in refusal(prism([(0, 0), (4, 4), (4, 0), (0, 4)]))


def test_in_a_line_means_within_a_tenth_of_a_millimetre():
    accepted(prism([(0, 0), (3, -0.00011), (20, 0), (20, 4)]))
    assert "in a line" in refusal(prism([(0, 0), (3, -0.00009), (20, 0), (20, 4)]))


def test_points_are_at_least_a_centimetre_apart():
    accepted(prism([(0, 0), (5, 0), (5, 0.01)]))
    assert "points 1 and 2 coincide" in refusal(prism([(0, 0), (5, 0), (5, 0.009)]))


def test_the_outline_is_checked_with_its_scale_applied():
    assert any("coincide" in line for line in problems(prism(ELL, (0.001, 1, 0.001))))
    accepted(prism([(0, 0), (0.001, 0), (0, 0.001)], (1000, 1, 1000)))
    assert "130 m long in X" in refusal(prism(ELL, (13, 1, 1), at=(-65, 0, 0)))


def test_a_prism_has_3_to_64_points():
    accepted(prism(circle(3)))
    accepted(prism(circle(64)))
    assert "3 to 64" in refusal(prism(circle(2)))
    assert "3 to 64" in refusal(prism(circle(65)))


@pytest.mark.parametrize("path", [None, []])
def test_a_prism_without_a_path_is_refused(path):
    assert "without a Path" in refusal(prism(path))


def test_a_prism_cannot_be_draped():
    assert "only a ribbon can be draped" in refusal(prism(ELL, draped=True))


def has_a_straight_corner(ring):
    corners = zip(ring, ring[1:] + ring[:1], ring[2:] + ring[:2], strict=True)
    return any((b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0]) for a, b, c in corners)


def test_outlines_on_a_coarse_grid_are_accepted_exactly_when_shapely_finds_them_valid():
    rng, verdicts = random.Random(1), []
    for _ in range(2000):
        # So small a grid makes touching, overlapping and repeated points common.
        ring = [(rng.randrange(5), rng.randrange(5)) for _ in range(rng.randint(3, 7))]
        verdicts.append(Polygon(ring).is_valid and not has_a_straight_corner(ring))
        assert (not problems(prism(ring))) == verdicts[-1], ring
    assert 200 < sum(verdicts) < 1800


def test_ragged_outlines_are_accepted_exactly_when_shapely_finds_them_valid():
    rng, verdicts = random.Random(2), []
    for _ in range(200):
        count, sense = rng.randint(8, 64), rng.choice((-1, 1))
        polar = [
            (rng.uniform(10, 60), sense * math.tau * (i + rng.uniform(0, 1.6)) / count) for i in range(count)
        ]
        ring = [(radius * math.cos(angle), radius * math.sin(angle)) for radius, angle in polar]
        verdicts.append(Polygon(ring).is_valid)
        assert (not problems(prism(ring))) == verdicts[-1], ring
        if verdicts[-1]:
            assert LinearRing(prism_outline(accepted(prism(ring)).visual.parts[0])).is_ccw
    assert 20 < sum(verdicts) < 180
