"""Faults that the users of other engines report, near the origin and far out, inside a chunk and across four."""

import math
import random

import pytest

from tests.support.reference import CLEARANCE, along
from tests.support.scenes import LEVEL, PLACES, Frame, Scene
from tests.support.scenes_random import noting, seeds
from world._sweep import Obstacle

everywhere = pytest.mark.parametrize("place", PLACES, ids=str)


def bearing(rng):
    return rng.choice([rng.uniform(0, math.tau), rng.randrange(8) * math.pi / 4])


@everywhere
def test_a_slide_along_twenty_flush_boxes_ends_where_one_long_walls_does(place):
    for seed in seeds(60):
        rng = random.Random(seed)
        frame, thickness = Frame(place, bearing(rng)), rng.choice([0.02, 0.3, 1])
        wall = Scene([frame.solid(0, thickness / 2, 20, thickness, 0, 3)]).sweeper()
        boxes = Scene([frame.solid(i - 9.5, thickness / 2, 1, thickness, 0, 3) for i in range(20)]).sweeper()
        for degrees in (0.01, 0.1, 0.5, 2, 10, 30, 45, 70, 89, rng.uniform(0, 89)):
            slope, way = math.tan(math.radians(degrees)), rng.choice([1, -1])
            meets, ends = rng.choice([-8, -8 - CLEARANCE, rng.uniform(-8, 0)]), rng.uniform(6, 9)
            lead = rng.choice([0, 1])
            start = way * (meets - lead), -CLEARANCE - lead * slope
            goal = way * ends, (ends - meets) * slope - CLEARANCE
            with noting("seed", seed, "at", degrees, "degrees"):
                for sweeper in (wall, boxes):
                    right, _, ahead = frame.local(frame.walk(sweeper, start, goal).points[-1])
                    assert (right, ahead) == pytest.approx((way * ends, -CLEARANCE), abs=0.0006)
                one, twenty = (frame.walk(sweeper, start, goal).points[-1] for sweeper in (wall, boxes))
                assert twenty == pytest.approx(one, abs=1e-5)


@everywhere
def test_a_thousand_climbs_of_twenty_treads_with_gaps_all_arrive(place):
    for seed in seeds(50):
        rng = random.Random(seed)
        frame, rise, going = (
            Frame(place, bearing(rng)),
            rng.choice([0.1, 0.18, 0.3, 0.5]),
            rng.choice([0.25, 0.3]),
        )
        pitch = going + 0.03
        treads = [frame.solid(0, (i - 10) * pitch, 3, going, i * rise, (i + 1) * rise) for i in range(20)]
        sweeper = Scene(treads).sweeper()
        for climb in range(20):
            foot, head = (
                (rng.uniform(-1, 1), -10 * pitch - rng.uniform(0.4, 1)),
                (rng.uniform(-1, 1), 9 * pitch),
            )
            with noting("seed", seed, "climb", climb):
                up = frame.walk(sweeper, foot, head)
                assert up.obstacle == Obstacle.NONE
                assert frame.local(up.points[-1]) == pytest.approx((head[0], 20 * rise, head[1]), abs=1e-6)
                down = frame.walk(sweeper, head, foot, up=20 * rise)
                assert frame.local(down.points[-1]) == pytest.approx((foot[0], 0, foot[1]), abs=1e-6)


@everywhere
def test_a_climb_that_is_stopped_anywhere_goes_on_to_the_top(place):
    for seed in seeds(40):
        rng = random.Random(seed)
        frame, rise = Frame(place, bearing(rng)), rng.choice([0.1, 0.18, 0.3, 0.5])
        treads = [frame.solid(0, (i - 10) * 0.28, 3, 0.25, i * rise, (i + 1) * rise) for i in range(20)]
        sweeper = Scene(treads).sweeper()
        (x, z), y = frame.at(0, -4), LEVEL
        with noting("seed", seed):
            for _ in range(30):
                walk = sweeper.walk(x, y, z, *frame.at(rng.uniform(-1, 1), 9 * 0.28), 1.75)
                assert frame.local(walk.points[-1])[1:] == pytest.approx((20 * rise, 9 * 0.28))
                x, y, z = map(float, along(walk, rng.uniform(0, 0.3)))
                y = sweeper.stand(x, y, z, 1.75).y


@everywhere
def test_a_low_block_under_a_ceiling_stops_a_body_that_would_not_fit(place):
    for seed in seeds(30):
        rng = random.Random(seed)
        frame, right = Frame(place, bearing(rng)), rng.uniform(-1, 1)
        sweeper = Scene([frame.solid(0, 1, 8, 2, 0, 0.4), frame.solid(0, 0, 20, 20, 2, 2.2)]).sweeper()
        with noting("seed", seed):
            walk = frame.walk(sweeper, (right, -3), (right, 1))
            assert (walk.obstacle, walk.thing) == (Obstacle.NO_HEADROOM, "0")
            assert frame.local(walk.points[-1]) == pytest.approx((right, 0, -CLEARANCE), abs=1e-5)
            slanting = frame.walk(sweeper, (-2, -rng.uniform(0.5, 3)), (2, 1))
            assert frame.local(slanting.points[-1]) == pytest.approx((2, 0, -CLEARANCE), abs=1e-5)
            short = frame.walk(sweeper, (right, -3), (right, 1), height=1.6)
            assert frame.local(short.points[-1]) == pytest.approx((right, 0.4, 1), abs=1e-5)


def corner(frame, half):
    """Two walls whose inner faces meet at the frame's place, and open backwards."""
    sine, cosine = math.sin(half), math.cos(half)
    return [
        frame.solid(
            side * (4 * sine + 0.1 * cosine), 0.1 * sine - 4 * cosine, 0.2, 8, 0, 3, turn=-side * half
        )
        for side in (1, -1)
    ]


@everywhere
@pytest.mark.parametrize("degrees", [20, 30, 45, 60, 89, 90, 91, 120, 135])
def test_a_corner_holds_a_walker_and_lets_it_out_again(place, degrees):
    half = math.radians(degrees) / 2
    for seed in seeds(20):
        rng = random.Random(seed)
        frame = Frame(place, bearing(rng))
        sweeper = Scene(corner(frame, half)).sweeper()
        start = rng.choice([0, rng.uniform(-1, 1)]) * math.sin(half), -3
        with noting("seed", seed):
            x, y, z, _ = frame.walk(sweeper, start, (0, 20)).points[-1]
            assert frame.local((x, y, z)) == pytest.approx((0, 0, -CLEARANCE / math.sin(half)), abs=0.004)
            again = sweeper.walk(x, y, z, *frame.at(0, 20), 1.75)
            assert again.obstacle == Obstacle.FACE
            assert again.points[-1][3] < 0.004
            out = sweeper.walk(x, y, z, *frame.at(*start), 1.75)
            assert out.obstacle == Obstacle.NONE
            assert frame.local(out.points[-1]) == pytest.approx((start[0], 0, -3), abs=1e-6)


@everywhere
@pytest.mark.parametrize("count", [3, 150])
def test_a_walk_under_tall_beams_is_stopped_by_the_wall_beyond_them(place, count):
    """Each beam looks like a wall from above, which is where a sweep first stops looking."""
    frame = Frame(place, 0.4)
    beams = [frame.solid(0, 2 + 40 * (i / count) ** 3, 4, 0.2, 2, 5) for i in range(count)]
    walk = frame.walk(Scene([*beams, frame.solid(0, 50.5, 4, 1, 0, 3)]).sweeper(), (0, 0), (0, 60))
    assert (walk.obstacle, walk.thing) == (Obstacle.FACE, str(count))
    assert frame.local(walk.points[-1]) == pytest.approx((0, 0, 50 - CLEARANCE), abs=1e-6)
