"""Terrain from a seed alone. Stored worlds depend on every figure here: see `fields`."""

from collections.abc import Sequence

import numpy as np

from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M
from protocol.values import BiomeType, ChunkId, WorldPosition
from world.terrain.fields import Floats, ease, inner_slopes, millimetres, paint_biomes
from world.terrain.landscape import SPAWN_X_M, SPAWN_Z_M, Landscape
from world.terrain.scatter import scatter_naturals
from world.terrain.source import Natural, NaturalGround

# The landscape is sampled at knots 8 m apart, a tenth of the work, and a cubic B-spline gives the heightmap.
# Knots are fixed in the world, so two chunks work out the edge that they share from the same numbers.
_POINTS_PER_KNOT = 4
_KNOT_SPACING_M = _POINTS_PER_KNOT * HEIGHTMAP_SPACING_M
_KNOTS_M = np.arange(-2, CHUNK_SIZE_M // _KNOT_SPACING_M + 3, dtype=np.float64) * _KNOT_SPACING_M
_KNOT_XS_M = np.tile(_KNOTS_M, len(_KNOTS_M))
_KNOT_ZS_M = np.repeat(_KNOTS_M, len(_KNOTS_M))
# One point beyond the chunk each way gives slopes at its edges.
_POINTS = np.arange(-1, HEIGHTMAP_RESOLUTION + 1)
_FIRST_KNOTS = _POINTS // _POINTS_PER_KNOT + 1
_SPLINE_AT_QUARTERS = (
    np.array([[64, 256, 64, 0], [27, 235, 121, 1], [8, 184, 184, 8], [1, 121, 235, 27]]) / 384
)
_KNOT_WEIGHTS = _SPLINE_AT_QUARTERS[_POINTS % _POINTS_PER_KNOT].T[:, :, None]


class GeneratedTerrain:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._landscape = Landscape(seed)
        heights_mm = self.ground(ChunkId.containing(SPAWN_X_M, SPAWN_Z_M)).heights_mm
        row, column = (int(at_m % CHUNK_SIZE_M) // HEIGHTMAP_SPACING_M for at_m in (SPAWN_Z_M, SPAWN_X_M))
        self.spawn = WorldPosition(SPAWN_X_M, int(heights_mm[row, column]) / 1000, SPAWN_Z_M)

    def ground(self, chunk: ChunkId) -> NaturalGround:
        land = self._landscape.sample(
            chunk.x * CHUNK_SIZE_M + _KNOT_XS_M, chunk.z * CHUNK_SIZE_M + _KNOT_ZS_M
        )
        wide_mm = millimetres(_between_knots(land.height_m))
        heights_mm = wide_mm[1:-1, 1:-1].copy()
        slope = inner_slopes(wide_mm)
        exposure = ease(land.height_m, 5.0, 2.0) + ease(land.height_m + 35.0 * land.patchiness, 95.0, 175.0)
        wooded = _between_knots(land.woodedness - exposure)[1:-1, 1:-1] > 0.0
        patchiness = _between_knots(land.patchiness)[1:-1, 1:-1]

        height_m = heights_mm / 1000.0
        altitude_m = height_m + 35.0 * patchiness
        biomes = paint_biomes(
            [
                (BiomeType.FOREST, wooded),
                (BiomeType.BEACH, height_m < 1.7 + 0.7 * patchiness),
                (BiomeType.ROCK, (slope > 0.8 + 0.15 * patchiness) | (altitude_m > 205.0 - 105.0 * slope)),
                (BiomeType.SNOW, (altitude_m > 215.0 + 45.0 * slope) & (slope < 1.15)),
                (BiomeType.OCEAN, heights_mm <= 0),
            ]
        )
        return NaturalGround(heights_mm, biomes)

    def naturals(self, chunk: ChunkId, ground: NaturalGround) -> Sequence[Natural]:
        return scatter_naturals(self._seed, chunk, ground)


def _between_knots(at_knots: Floats) -> Floats:
    values = at_knots.reshape(len(_KNOTS_M), len(_KNOTS_M))
    for _ in range(2):
        across = values.T.copy()
        values = across[_FIRST_KNOTS] * _KNOT_WEIGHTS[0]
        for knot in (1, 2, 3):
            values += across[_FIRST_KNOTS + knot] * _KNOT_WEIGHTS[knot]
    return values
