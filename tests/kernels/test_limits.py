"""Degenerate input, the edges of the world, and bodies that begin where they should not be."""

import math
import random

import attrs
import numpy as np
import pytest

from tests.support.reference import CLEARANCE
from tests.support.scenes import LEVEL, Frame, Scene, Solid
from tests.support.scenes_random import noting, seeds
from world._spatial import SolidKind, SolidSet
from world._sweep import Obstacle, Sweeper

HERE = Frame((0.0, 0.0))


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e300, 2e6])
def test_a_figure_that_is_out_of_bounds_is_refused(bad):
    space, design = Scene([]).space(), SolidSet()
    sweeper = Sweeper(space)
    for call, count in [
        (sweeper.walk, 6),
        (sweeper.stand, 4),
        (space.ground, 2),
        (lambda *figures: space.add("thing", design, *figures), 5),
        (lambda *figures: design.append(SolidKind.BOX, "part", *figures), 7),
        (lambda x, z: design.append_outline(SolidKind.PRISM, "part", [(0, 0), (0, 2), (x, z)], 0, 1), 2),
    ]:
        for spoilt in range(count):
            with pytest.raises(ValueError, match=r"out of bounds|outside the world"):
                call(*(bad if i == spoilt else 1 for i in range(count)))
    assert len(design) == 0


def test_a_refused_add_leaves_the_thing_as_it_stood():
    space, design = Scene([HERE.solid(0, 0, 2, 2, 0, 0.3)]).space(), SolidSet()
    design.append(SolidKind.BOX, "near", 0, 0, 0, 2, 2, 0, 0.1)
    design.append(SolidKind.BOX, "far", 500_000, 0, 0, 2, 2, 0, 0.1)
    with pytest.raises(ValueError, match="outside the world"):
        space.add("0", design, y=LEVEL)
    assert space.surface(0, LEVEL, 0) == pytest.approx(LEVEL + 0.3)


def test_slivers_specks_and_collapsed_outlines_neither_hang_nor_spoil_a_walk():
    sizes, spots = [1e-300, 1e-12, 1e-6, 0.001, 1, 1, 30], [-1, 0, 0, 1e-9, CLEARANCE, 0.125, 1, 2]
    for seed in seeds(500):
        rng, design = random.Random(seed), SolidSet()
        for _ in range(5):
            kind, bottom = rng.choice(list(SolidKind)[:-1]), rng.choice([-1, 0, 0.5, 1.75])
            top = bottom + rng.choice([0, *sizes])
            if kind in (SolidKind.PRISM, SolidKind.RIBBON):
                design.append_outline(kind, "part", [rng.choices(spots, k=2) for _ in range(4)], bottom, top)
            else:
                yaw = rng.choice([0, 1e-12, 1, math.pi / 2])
                design.append(
                    kind, "part", *rng.choices(spots, k=2), yaw, *rng.choices(sizes, k=2), bottom, top
                )
        space = Scene([]).space()
        space.add("thing", design, y=LEVEL)
        sweeper = Sweeper(space)
        for _ in range(20):
            x, z, to_x, to_z = rng.choices(spots, k=4)
            height = rng.choice([-1, 0, 1.75, 1000])
            stance = sweeper.stand(x, LEVEL + rng.choice(spots), z, height)
            walk = sweeper.walk(x, stance.y, z, to_x, to_z, height)
            with noting("seed", seed):
                assert np.isfinite(walk.points).all()
                assert np.isfinite([*walk.normal, *stance.normal]).all()
                assert walk.points[-1][3] <= math.hypot(to_x - x, to_z - z) + 1e-9


def test_the_worlds_edge_is_a_face_that_is_slid_along_and_left_again():
    sweeper = Scene([]).sweeper()
    for seed in seeds(200):
        rng = random.Random(seed)
        frame = Frame((0.0, 0.0), rng.randrange(4) * math.pi / 2)
        start, right = (rng.uniform(-9, 9), 100_000 - rng.uniform(0.01, 9)), rng.uniform(-9, 9)
        walk = frame.walk(sweeper, start, (right, 100_000 + rng.uniform(0.01, 9)))
        x, y, z, _ = walk.points[-1]
        with noting("seed", seed):
            assert walk.obstacle == Obstacle.WORLD_EDGE
            assert max(abs(x), abs(z)) <= 100_000
            assert frame.local((x, y, z)) == pytest.approx((right, 0, 100_000), abs=0.002)
            assert sweeper.walk(x, y, z, *frame.at(*start), 1.75).obstacle == Obstacle.NONE


@pytest.mark.parametrize(
    "kind", [SolidKind.BOX, SolidKind.WEDGE, SolidKind.SPHERE, SolidKind.CYLINDER, SolidKind.CONE]
)
def test_a_body_that_a_solid_is_put_on_walks_out_in_any_direction(kind):
    sweeper = Scene([HERE.solid(0, 0, 3, 2, -1, 4, kind)]).sweeper()
    for degrees in range(0, 360, 5):
        goal = 5 * math.sin(math.radians(degrees)), 5 * math.cos(math.radians(degrees))
        walk = HERE.walk(sweeper, (0.1, 0.2), goal)
        with noting(degrees, "degrees"):
            assert math.hypot(*HERE.local(walk.points[-1])[::2]) > 2


def test_a_body_too_near_a_wall_goes_anywhere_but_nearer():
    sweeper = Scene([HERE.solid(0, 0.5, 20, 1, 0, 3)]).sweeper()
    for goal, end in [((3, -0.1), (3, 0, -0.1)), ((3, -2), (3, 0, -2)), ((3, 2), (3, 0, -0.1))]:
        assert HERE.local(HERE.walk(sweeper, (0, -0.1), goal).points[-1]) == pytest.approx(end)


def test_a_wall_of_courses_is_not_climbed():
    courses = [HERE.solid(0, 1 + i * 0.02, 9, 2, i * 0.3, (i + 1) * 0.3) for i in range(10)]
    walk = HERE.walk(Scene(courses).sweeper(), (0, -2), (0, 1))
    assert walk.obstacle == Obstacle.FACE
    assert HERE.local(walk.points[-1]) == pytest.approx((0, 0, 0.02 - CLEARANCE))


def test_a_low_body_does_not_step_up_through_a_shelf():
    step, shelf = HERE.solid(0, 1, 9, 2, 0, 0.4), HERE.solid(0, 0, 9, 9, 0.7, 0.8)
    walk = HERE.walk(Scene([step, shelf]).sweeper(), (0, -2), (0, 1), height=0.6)
    assert walk.obstacle == Obstacle.NO_HEADROOM
    assert HERE.local(walk.points[-1]) == pytest.approx((0, 0, -CLEARANCE), abs=1e-5)


def test_the_run_up_to_one_arm_of_a_prism_is_no_way_through_the_other():
    arms = ((-2, 0), (2, 0), (2, 0.4), (-2, 0.4), (-2, 0.3), (1, 0.3), (1, 0.05), (-2, 0.05))
    prism = Solid(SolidKind.PRISM, 0, 0, 4, 0.4, LEVEL, LEVEL + 0.8, outline=arms)
    step_between = HERE.solid(0, 0.2, 2, 0.2, 0, 0.4)
    walk = HERE.walk(Scene([prism, step_between]).sweeper(), (0, -2), (0, 2))
    assert (walk.obstacle, walk.thing) == (Obstacle.FACE, "0")
    assert HERE.local(walk.points[-1]) == pytest.approx((0, 0, -CLEARANCE))


def test_a_walk_that_ends_exactly_on_the_edge_of_a_step_ends_on_top():
    box = HERE.solid(0, 1, 4, 2, 0, 0.3)
    prism = attrs.evolve(box, kind=SolidKind.PRISM, outline=((-2, -1), (2, -1), (2, 1), (-2, 1)))
    for step in (box, prism):
        sweeper = Scene([step]).sweeper()
        for right in range(-5, 6):
            assert HERE.local(HERE.walk(sweeper, (right, -2), (0, 0)).points[-1]) == pytest.approx(
                (0, 0.3, 0)
            )
