"""Bare terrain from a grid of heights. Stored worlds depend on every figure here: see `fields`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M, WORLD_REACH_M
from protocol.values import BiomeType, ChunkId, WorldPosition
from world.terrain.fields import Floats, Mask, blend, inner_slopes, length, millimetres, paint_biomes
from world.terrain.packed_grid import HeightGrid
from world.terrain.source import Natural, NaturalGround

_BEACH_TOP_MM = 2_000
_BEACH_WIDTH_POINTS = 10
_SNOW_LINE_MM = 2_800_000
_ROCK_SLOPE = 0.8
_GENTLE_SLOPE = 0.25
_SEARCH_POINTS = 256


class GridTerrain:
    def __init__(self, grid: HeightGrid) -> None:
        self._grid = grid
        x_m, z_m = self._find_spawn()
        y_mm = int(self._heights_mm(np.array([x_m]), np.array([z_m]))[0, 0])
        self.spawn = WorldPosition(x_m, y_mm / 1000, z_m)

    def ground(self, chunk: ChunkId) -> NaturalGround:
        # Biomes depend on the ground around a point, so look as far into the neighbours as they do into us.
        margin = _BEACH_WIDTH_POINTS
        offsets_m = np.arange(-margin, HEIGHTMAP_RESOLUTION + margin, dtype=np.float64) * HEIGHTMAP_SPACING_M
        wide_mm = self._heights_mm(chunk.x * CHUNK_SIZE_M + offsets_m, chunk.z * CHUNK_SIZE_M + offsets_m)
        heights_mm = wide_mm[margin:-margin, margin:-margin].copy()
        slopes = inner_slopes(wide_mm[margin - 1 : 1 - margin, margin - 1 : 1 - margin])
        biomes = paint_biomes(
            [
                (BiomeType.BEACH, (heights_mm < _BEACH_TOP_MM) & _any_within(wide_mm <= 0, margin)),
                (BiomeType.SNOW, heights_mm > _SNOW_LINE_MM),
                (BiomeType.ROCK, slopes > _ROCK_SLOPE),
                (BiomeType.OCEAN, heights_mm <= 0),
            ]
        )
        return NaturalGround(heights_mm, biomes)

    def naturals(self, chunk: ChunkId, ground: NaturalGround) -> Sequence[Natural]:
        return ()

    def _heights_mm(self, xs_m: Floats, zs_m: Floats) -> NDArray[np.int32]:
        """Bilinear heights at every pairing of an X with a Z, indexed [z, x]."""
        samples = self._grid.heights_mm
        west, east, eastward = _bracket(xs_m / self._grid.spacing_x_m, samples.shape[1])
        south, north, northward = _bracket(zs_m / self._grid.spacing_z_m, samples.shape[0])

        def along(rows: NDArray[np.int64]) -> Floats:
            return blend(samples[np.ix_(rows, west)] / 1000.0, samples[np.ix_(rows, east)] / 1000.0, eastward)

        return millimetres(blend(along(south), along(north), northward[:, None]))

    def _find_spawn(self) -> tuple[float, float]:
        if self._grid.heights_mm[0, 0] > 0:
            return 0.0, 0.0
        rows, columns = self._grid.heights_mm.shape
        extent_m = max(columns * self._grid.spacing_x_m, rows * self._grid.spacing_z_m)
        # Each search reaches twice as far as the last at half the resolution, so a wide sea costs little.
        step_m = HEIGHTMAP_SPACING_M
        while (found := self._nearest_dry_gentle_place(step_m)) is None:
            if step_m * _SEARCH_POINTS >= min(extent_m, WORLD_REACH_M):
                return self._highest_place()
            step_m *= 2
        return found

    def _nearest_dry_gentle_place(self, step_m: int) -> tuple[float, float] | None:
        along_m = np.arange(_SEARCH_POINTS, dtype=np.float64) * step_m
        with_neighbours_m = (along_m[:, None] + [-HEIGHTMAP_SPACING_M, 0, HEIGHTMAP_SPACING_M]).ravel()
        heights_mm = self._heights_mm(with_neighbours_m, with_neighbours_m)
        wet = _any_within(heights_mm <= 0, 1)[::3, ::3]
        gentle = inner_slopes(heights_mm)[::3, ::3] <= _GENTLE_SLOPE
        distances_m = np.where(gentle & ~wet, length(along_m, along_m[:, None]), np.inf)
        row, column = divmod(int(distances_m.argmin()), _SEARCH_POINTS)
        if distances_m[row, column] >= min(along_m[-1], WORLD_REACH_M):
            return None
        return float(along_m[column]), float(along_m[row])

    def _highest_place(self) -> tuple[float, float]:
        """The best that a grid of sea and crags can offer."""
        grid = self._grid
        reach_m = WORLD_REACH_M * 0.7  # The corner of a square of this side is within the world.
        samples = grid.heights_mm[
            : int(reach_m / grid.spacing_z_m) + 1, : int(reach_m / grid.spacing_x_m) + 1
        ]
        row, column = divmod(int(samples.argmax()), samples.shape[1])
        xs_m, zs_m = (
            (at_m // HEIGHTMAP_SPACING_M + np.array([0.0, 1.0])) * HEIGHTMAP_SPACING_M
            for at_m in (column * grid.spacing_x_m, row * grid.spacing_z_m)
        )
        north, east = divmod(int(self._heights_mm(xs_m, zs_m).argmax()), 2)
        return float(xs_m[east]), float(zs_m[north])


def _bracket(at: Floats, count: int) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
    """The samples on either side of each fractional index, and the share of the second."""
    inside = np.clip(at, 0.0, count - 1.0)
    before = np.floor(inside).astype(np.int64)
    return before, np.minimum(before + 1, count - 1), inside - before


def _any_within(mask: Mask, reach: int) -> Mask:
    """Whether anything is set in the square around each point. The result is `reach` smaller all round."""
    for _ in range(2):
        size = len(mask) - 2 * reach
        mask = np.logical_or.reduce([mask[start : start + size] for start in range(2 * reach + 1)]).T
    return mask
