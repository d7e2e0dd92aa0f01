"""`suburb`: 512 m of rolling ground under 1,000 houses, each of ten boxes and turned its own way."""

import math
import random
from functools import cache

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from bench.contest import Size
from world._faces import Obstacle
from world._spatial import SolidKind, SolidSet, Space
from world._sweep import Sweeper

BODY_HEIGHT_M = 1.75
_CHUNK_M, _SPACING_M, _PLOT_M = 128, 2, 16
_CELLS = _CHUNK_M // _SPACING_M


@frozen
class Box:
    name: str
    x: float
    z: float
    width: float
    depth: float
    bottom: float
    top: float

    @property
    def is_wall(self) -> bool:
        return self.name.endswith("wall")


# The origin is the ground at the doorway, and the walls go down far enough to meet any slope here.
HOUSE = (
    Box("step", 0, -0.5, 2, 0.8, -2, 0.2),
    Box("floor", 0, 3, 7.8, 6, -2, 0.4),
    Box("roof", 0, 3, 8.6, 6.8, 3.6, 3.8),
    Box("lintel", 0, 0, 1.6, 0.3, 2.8, 3.6),
    Box("front_left_wall", -2.4, 0, 3.2, 0.3, -2, 3.6),
    Box("front_right_wall", 2.4, 0, 3.2, 0.3, -2, 3.6),
    Box("back_wall", 0, 6, 8, 0.3, -2, 3.6),
    Box("left_wall", -3.85, 3, 0.3, 5.7, -2, 3.6),
    Box("right_wall", 3.85, 3, 0.3, 5.7, -2, 3.6),
    Box("inner_wall", 1.5, 4.1, 0.15, 3.5, -2, 3.6),
)


@frozen
class House:
    x: float
    y: float
    z: float
    yaw_rad: float


@frozen(eq=False)
class Suburb:
    side_m: int
    heights_mm: NDArray[np.int32]
    """Rows go north and columns east, 2 m apart, from the origin."""
    houses: tuple[House, ...]
    space: Space

    def has_room(self, x: float, y: float, z: float) -> bool:
        """Whether a body put here would stand clear of every solid."""
        return Sweeper(self.space).stand(x, y, z, BODY_HEIGHT_M).obstacle == Obstacle.NONE


@cache
def suburb(size: Size) -> Suburb:
    side_m, count = (512, 1000) if size is Size.FULL else (128, 60)
    heights_mm = _rolling_ground(side_m)
    # Past the edge the ground goes on level, for a walk that slides out of the scene.
    padded = np.pad(heights_mm, _CELLS, mode="edge")

    def ground(chunk_x: int, chunk_z: int) -> NDArray[np.int32]:
        return padded[(chunk_z + 1) * _CELLS :, (chunk_x + 1) * _CELLS :][: _CELLS + 1, : _CELLS + 1]

    space = Space(ground, lambda chunk_x, chunk_z: None)
    solids = SolidSet()
    for box in HOUSE:
        solids.append(SolidKind.BOX, box.name, box.x, box.z, 0, box.width, box.depth, box.bottom, box.top)
    houses = _houses(space, side_m, count)
    for number, house in enumerate(houses):
        space.add(f"house {number}", solids, house.x, house.y, house.z, house.yaw_rad)
    return Suburb(side_m, heights_mm, houses, space)


def _rolling_ground(side_m: int) -> NDArray[np.int32]:
    z, x = np.mgrid[0 : side_m + 1 : _SPACING_M, 0 : side_m + 1 : _SPACING_M]
    heights = 20 + 4 * np.sin(x / 45) * np.cos(z / 55) + np.sin((x + 2 * z) / 50)
    # Roughness, so that no cell is flat and its diagonal matters.
    heights += np.random.default_rng(1).uniform(-0.03, 0.03, heights.shape)
    return np.asarray(np.rint(1000 * heights), np.int32)


def _houses(space: Space, side_m: int, count: int) -> tuple[House, ...]:
    chance = random.Random(2)
    middles = range(_PLOT_M // 2, side_m, _PLOT_M)
    houses = []
    for plot_x, plot_z in chance.sample([(x, z) for x in middles for z in middles], count):
        yaw = chance.uniform(0, math.tau)
        x = plot_x + chance.uniform(-2, 2) - 3 * math.sin(yaw)
        z = plot_z + chance.uniform(-2, 2) - 3 * math.cos(yaw)
        houses.append(House(x, space.ground(x, z), z, yaw))
    return tuple(houses)
