"""What would hold feet at a point of the suburb, against a ray cast down from a step above them."""

import math
import random
from collections.abc import Iterator
from itertools import starmap
from typing import Any

import numpy as np
import rapier3d as rapier
from numpy.typing import ArrayLike

from bench.contest import Contest, Size, require_close
from bench.rapier_scene import Ground, rapier_scene, vector
from bench.scenes.suburb import Suburb, suburb
from world._sweep import STEP_M

# rapier3d works in single precision.
_TOLERANCE_M = 0.001
_RAY_M = 8.0

Hit = tuple[rapier.ColliderHandle, float] | None


def contests(size: Size) -> Iterator[Contest[Any, Hit]]:
    scene = suburb(size)
    feet = _feet(scene, 10_000 if size is Size.FULL else 300)
    batch = np.array(feet)
    queries = rapier_scene(scene, Ground.HEIGHTFIELD).queries
    rays = [(rapier.Ray(vector(x, y + STEP_M, z), (0, -1, 0)), _RAY_M, True) for x, y, z in feet]

    def cast_rays() -> Iterator[Hit]:
        return starmap(queries.cast_ray, rays)

    def check(heights: ArrayLike, hits: list[Hit]) -> None:
        drops = [math.nan if hit is None else hit[1] for hit in hits]
        ours = batch[:, 1] + STEP_M - np.ravel(heights)
        require_close("our drop to the surface and the ray's", ours, drops, _TOLERANCE_M)

    yield Contest(
        work="one query; one ray",
        peer="rapier3d",
        target=5,
        operations=len(feet),
        ours=lambda: starmap(scene.space.surface, feet),
        theirs=cast_rays,
        check=check,
    )
    yield Contest(
        work="one query of a batch; one ray",
        peer="rapier3d",
        target=None,
        operations=len(feet),
        ours=lambda: [scene.space.surfaces(batch)],
        theirs=cast_rays,
        check=check,
    )


def _feet(scene: Suburb, count: int) -> list[tuple[float, float, float]]:
    """Four in five are just off the ground, and the rest above the roofs. None is in a wall, as no ray may be."""
    chance = random.Random(3)
    feet: list[tuple[float, float, float]] = []
    while len(feet) < count:
        x, z = chance.uniform(0, scene.side_m), chance.uniform(0, scene.side_m)
        y = scene.space.ground(x, z) + (chance.uniform(0, 0.3) if len(feet) % 5 else 6)
        if scene.has_room(x, y, z):
            feet.append((x, y, z))
    return feet
