"""Filling the holes in a grid of heights. Integers only, so that a file always gives the same grid."""

import numpy as np
from numpy.typing import NDArray

from world.terrain.fields import Mask

_SMOOTHING_PASSES = 12


def fill_holes(heights_mm: NDArray[np.int32], known: Mask) -> NDArray[np.int32]:
    """Stretch a smooth skin over each hole. At least one height must be known.

    A grid of half the resolution, filled likewise, gives the first guess, so that a wide hole costs no
    more passes than a narrow one.
    """
    if known.all():
        return heights_mm
    rows, columns = known.shape
    counts = _sums_of_fours(known.astype(np.int32))
    halved = _sums_of_fours(heights_mm * known) // np.maximum(counts, 1)
    filled = fill_holes(halved, counts > 0).repeat(2, axis=0).repeat(2, axis=1)[:rows, :columns]
    np.copyto(filled, heights_mm, where=known)
    for _ in range(_SMOOTHING_PASSES):
        around = np.pad(filled, 1, mode="edge")
        filled = (around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:] + 2) // 4
        np.copyto(filled, heights_mm, where=known)
    return filled


def _sums_of_fours(values: NDArray[np.int32]) -> NDArray[np.int32]:
    rows, columns = values.shape
    even = np.pad(values, ((0, rows % 2), (0, columns % 2)))
    return even[::2, ::2] + even[::2, 1::2] + even[1::2, ::2] + even[1::2, 1::2]
