"""Arithmetic on arrays of ground, shared by generated and grid terrain.

A stored world holds only a seed or a grid, so everything that makes terrain from them must give the same
bits on every machine for ever. It keeps to integers and to what IEEE 754 rounds exactly (+ − × ÷, sqrt,
floor), one numpy call at a time so that no compiler can fuse two. That rules out sin, exp, pow, hypot,
interp, sums along an axis, matrix products and numpy's random numbers.
"""

import numpy as np
from numpy.typing import NDArray

from protocol.limits import HEIGHTMAP_SPACING_M
from protocol.values import BiomeType
from world.terrain.source import BIOMES

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def ease(value: Floats, start: float, end: float | Floats) -> Floats:
    """0 at `start` and 1 at `end`, which may be the lesser, with a smooth step between."""
    along: Floats = ((value - start) / (end - start)).clip(0.0, 1.0)
    return along * along * (3.0 - 2.0 * along)


def blend(first: Floats | float, second: Floats | float, share_of_second: Floats) -> Floats:
    return first + (second - first) * share_of_second


def length(east: Floats, north: Floats) -> Floats:
    return np.sqrt(east * east + north * north)


def millimetres(metres: Floats) -> NDArray[np.int32]:
    return np.floor(metres * 1000.0 + 0.5).astype(np.int32)


def inner_slopes(heights_mm: NDArray[np.int32]) -> Floats:
    """Rise over run at each heightmap point but the outermost ring."""
    run_mm = 2000.0 * HEIGHTMAP_SPACING_M
    east = (heights_mm[1:-1, 2:] - heights_mm[1:-1, :-2]) / run_mm
    north = (heights_mm[2:, 1:-1] - heights_mm[:-2, 1:-1]) / run_mm
    return length(east, north)


def paint_biomes(coats: list[tuple[BiomeType, Mask]]) -> NDArray[np.uint8]:
    """Grassland, covered by each coat in turn."""
    biomes = np.full(coats[0][1].shape, BIOMES.index(BiomeType.GRASSLAND), np.uint8)
    for biome, where in coats:
        biomes[where] = BIOMES.index(biome)
    return biomes
