"""The ground's height at 1,000 points of the suburb, against the same two triangles a cell in numpy."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench.contest import Contest, Size, require_close
from bench.scenes.suburb import suburb

_POINTS = 1000
_SPACING_M = 2
_TOLERANCE_M = 1e-9

Heights = NDArray[np.float64]


def contests(size: Size) -> Iterator[Contest[Heights, Heights]]:
    scene = suburb(size)
    # Many sets, so that neither side finds all that it reads in the nearest cache.
    sets = list(
        np.random.default_rng(4).uniform(0, scene.side_m, (50 if size is Size.FULL else 2, _POINTS, 2))
    )
    # numpy is quickest with each coordinate in an array of its own.
    xs, zs = ([points[:, axis].copy() for points in sets] for axis in (0, 1))
    in_numpy = partial(_drape, np.ravel(scene.heights_mm / 1000), len(scene.heights_mm))

    def check(ours: list[Heights], theirs: list[Heights]) -> None:
        require_close("our heights and numpy's", np.ravel(ours), np.ravel(theirs), _TOLERANCE_M)

    yield Contest(
        work="1,000 points draped",
        peer="numpy",
        target=5,
        operations=len(sets),
        ours=lambda: map(scene.space.drape, sets),
        theirs=lambda: map(in_numpy, xs, zs),
        check=check,
    )


def _drape(heights: Heights, row_length: int, x: NDArray[np.float64], z: NDArray[np.float64]) -> Heights:
    """One flat array of heights, three look-ups a point, and arithmetic in place."""
    east, north = x * (1 / _SPACING_M), z * (1 / _SPACING_M)
    column, row = np.floor(east), np.floor(north)
    east -= column
    north -= row
    row *= row_length
    row += column
    index = row.astype(np.intp)
    south_west, north_east = heights.take(index), heights[row_length + 1 :].take(index)
    index += (east < north) * (row_length - 1)
    third = heights[1:].take(index)
    north_east -= third
    north_east *= np.minimum(east, north)
    third -= south_west
    third *= np.maximum(east, north)
    south_west += third
    south_west += north_east
    return south_west
