"""What would hold feet at a point, against a ray cast down from a step above them."""

import math
import random
from collections.abc import Iterator
from itertools import starmap
from typing import Any

import numpy as np
import rapier3d as rapier
from numpy.typing import ArrayLike, NDArray

from bench.contest import Absent, Contest, Entry, Missing, Size, require_close
from bench.rapier_scene import Ground, rapier_hillside, rapier_scene, vector
from bench.scenes.hillside import Hillside, hillside
from bench.scenes.suburb import BODY_HEIGHT_M, Suburb, suburb
from world._faces import Obstacle
from world._sweep import STEP_M, Sweeper

# Both peers work in single precision.
_TOLERANCE_M = 0.001
_RAY_M = 8.0
_MOST_STEPS_UP = 20
_SINGLE, _BATCHED = "one query in {}; one ray", "one query of a batch in {}; one ray of a batch"

Hit = tuple[rapier.ColliderHandle, float] | None
Feet = NDArray[np.float64]


def contests(size: Size) -> Iterator[Entry]:
    count = 10_000 if size is Size.FULL else 300
    boxes = suburb(size)
    feet = _feet(boxes, count)
    yield _single("the suburb", boxes, feet, rapier_scene(boxes, Ground.HEIGHTFIELD).queries)
    yield _batched("the suburb", boxes, feet)
    try:
        town = hillside(size)
    except Missing as missing:
        yield Absent(work=_SINGLE.format("Edinburgh"), peer="rapier3d", target=10, reason=str(missing))
        yield Absent(work=_BATCHED.format("Edinburgh"), peer="embreex", target=5, reason=str(missing))
        return
    feet = _feet(town, count)
    yield _single("Edinburgh", town, feet, rapier_hillside(town))
    yield _batched("Edinburgh", town, feet)


def _single(place: str, scene: Suburb | Hillside, feet: Feet, queries: rapier.QueryPipeline) -> Entry:
    points = [(x, y, z) for x, y, z in feet.tolist()]
    rays = [(rapier.Ray(vector(x, y + STEP_M, z), (0, -1, 0)), _RAY_M, True) for x, y, z in points]

    def check(heights: list[float], hits: list[Hit]) -> None:
        _require_same_drops(feet, heights, [math.nan if hit is None else hit[1] for hit in hits])

    return Contest(
        work=_SINGLE.format(place),
        peer="rapier3d",
        target=10,
        operations=len(feet),
        ours=lambda: starmap(scene.space.surface, points),
        theirs=lambda: starmap(queries.cast_ray, rays),
        check=check,
    )


def _batched(place: str, scene: Suburb | Hillside, feet: Feet) -> Entry:
    work = _BATCHED.format(place)
    try:
        from bench.embree_scene import embree_scene
    except ModuleNotFoundError:
        return Absent(work=work, peer="embreex", target=5, reason="embreex is not installed")
    cast = embree_scene(scene).run
    origins = (feet + np.array([0, STEP_M, 0])).astype(np.float32)
    down = np.tile(np.array([0, -1, 0], np.float32), (len(feet), 1))
    lengths = np.full(len(feet), _RAY_M, np.float32)

    def check(heights: list[Any], drops: list[Any]) -> None:
        _require_same_drops(feet, heights, np.ravel(drops))

    return Contest(
        work=work,
        peer="embreex",
        target=5,
        operations=len(feet),
        ours=lambda: [scene.space.surfaces(feet)],
        theirs=lambda: [cast(origins, down, query="DISTANCE", dists=lengths.copy())],
        check=check,
    )


def _require_same_drops(feet: Feet, heights: ArrayLike, drops: ArrayLike) -> None:
    ours = feet[:, 1] + STEP_M - np.ravel(heights)
    require_close("our drop to the surface and the ray's", ours, drops, _TOLERANCE_M)


def _feet(scene: Suburb | Hillside, count: int) -> Feet:
    """Four in five are as low as a body has room, indoors or out, and the rest are over the highest top."""
    chance, space, sweeper = random.Random(3), scene.space, Sweeper(scene.space)
    feet: list[tuple[float, float, float]] = []
    while len(feet) < count:
        x, z = chance.uniform(0, scene.side_m), chance.uniform(0, scene.side_m)
        y = space.ground(x, z) if len(feet) % 5 else space.surface(x, math.inf, z)
        # No ray may start within a solid, so a point in a wall is passed over.
        for rise in range(_MOST_STEPS_UP):
            if sweeper.stand(x, y + rise * STEP_M, z, BODY_HEIGHT_M).obstacle == Obstacle.NONE:
                feet.append((x, space.surface(x, y + rise * STEP_M, z) + chance.uniform(0, 0.3), z))
                break
    return np.array(feet)
