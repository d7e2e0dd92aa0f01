"""The throws, and how stepping is checked against them."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap

import numpy as np

from bench.contest import Disagreement, Size, require_close
from bench.scenes.suburb import Suburb
from world._flight import Flights, Leg

GRAVITY = 9.81
HEIGHT_M = 0.3
# A peer's body is a needle that cannot turn, since ours is an upright line.
NEEDLE_RADIUS_M = 0.001
STEP_S = 1 / 60
MOST_STEPS = 600
_HAND_M = 1.5
_FURTHEST_M = 40
_MOST_SHARE_MISSED = 0.05

Vector = tuple[float, float, float]
Throw = tuple[Vector, Vector]


def throws_in(scene: Suburb, size: Size) -> list[Throw]:
    """By hand, from anywhere that a person can stand: 5 to 18 m/s, and 15° to 75° above the level."""
    chance = random.Random(5)
    throws: list[Throw] = []
    while len(throws) < (150 if size is Size.FULL else 40):
        x, z = (chance.uniform(_FURTHEST_M, scene.side_m - _FURTHEST_M) for _ in range(2))
        y = scene.space.surface(x, scene.space.ground(x, z), z)
        speed, bearing = chance.uniform(5, 18), chance.uniform(0, math.tau)
        elevation = math.radians(chance.uniform(15, 75))
        level, up = speed * math.cos(elevation), speed * math.sin(elevation)
        if scene.has_room(x, y, z):
            throws.append(((x, y + _HAND_M, z), (level * math.sin(bearing), up, level * math.cos(bearing))))
    return throws


def our_arcs(scene: Suburb, throws: list[Throw], height_m: float = HEIGHT_M) -> Callable[[], Iterator[Leg]]:
    flights, asks = Flights(scene.space), [(*throw, GRAVITY, height_m) for throw in throws]
    return lambda: starmap(flights.arc, asks)


def stepped_start(throw: Throw) -> Throw:
    """Of the needle's middle. Half a step's gravity puts each of an integrator's points on the true parabola."""
    (x, y, z), (east, up, north) = throw
    return (x, y + HEIGHT_M / 2, z), (east, up + GRAVITY * STEP_S / 2, north)


def position_after(throw: Throw, seconds: float) -> Vector:
    (x, y, z), (east, up, north) = throw
    return x + east * seconds, y + (up - GRAVITY * seconds / 2) * seconds, z + north * seconds


def check_steps(seconds: Sequence[float], steps: Sequence[int], most_early: float = 0) -> None:
    """Stepping meets nothing sooner than we do, and seldom later. `most_early` is in steps."""
    late = np.array(steps) - np.array(seconds) / STEP_S
    require_close("our time of flight and the peer's", np.minimum(late, 0), [0] * len(steps), most_early)
    # A contact is reported by the step after the one that made it. A corner can be missed between two steps.
    if (missed := np.count_nonzero(late > 2.01)) > len(steps) * _MOST_SHARE_MISSED:
        raise Disagreement(f"stepping went past our first contact in {missed} of {len(steps)} throws")
