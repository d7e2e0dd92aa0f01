"""The shape of a pad: level under a footprint, and ramped out to the ground around it."""

import math

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from protocol.limits import HEIGHTMAP_SPACING_M

RAMP_M = 5.0
_RAMP_POINTS = math.ceil(RAMP_M / HEIGHTMAP_SPACING_M)
_TOUCHING_M = 1e-6


@frozen
class Footprint:
    """A rectangle about (x, z), whose depth runs along the bearing `yaw_rad`."""

    x: float
    z: float
    half_width: float
    half_depth: float
    yaw_rad: float

    def local(self, x: float, z: float) -> tuple[float, float]:
        sine, cosine = math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        return (x - self.x) * cosine - (z - self.z) * sine, (x - self.x) * sine + (z - self.z) * cosine

    def at(self, across: float, along: float) -> tuple[float, float]:
        sine, cosine = math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        return self.x + across * cosine + along * sine, self.z - across * sine + along * cosine


@frozen(eq=False)
class PadShape:
    """A window of the world's heightmap points, counted from the world's origin."""

    first_column: int
    first_row: int
    pull: NDArray[np.float64]
    """[row, column]: the share of the way to the pad's level that each point goes."""


def pad_shape(footprint: Footprint) -> PadShape:
    """Every corner of a cell that the footprint overlaps is level, or the ground would slope under its edge."""
    sine, cosine = math.sin(footprint.yaw_rad), math.cos(footprint.yaw_rad)
    wide = abs(cosine) * footprint.half_width + abs(sine) * footprint.half_depth
    deep = abs(sine) * footprint.half_width + abs(cosine) * footprint.half_depth
    first_column, east = _cell_centres(footprint.x, wide)
    first_row, north = _cell_centres(footprint.z, deep)
    east, north = east[np.newaxis, :], north[:, np.newaxis]
    half_cell = HEIGHTMAP_SPACING_M / 2 - _TOUCHING_M
    turned_half_cell = half_cell * (abs(sine) + abs(cosine))
    overlapped = (
        (np.abs(east) < wide + half_cell)
        & (np.abs(north) < deep + half_cell)
        & (np.abs(east * cosine - north * sine) < footprint.half_width + turned_half_cell)
        & (np.abs(east * sine + north * cosine) < footprint.half_depth + turned_half_cell)
    )
    cells = np.pad(overlapped, 1)
    level = cells[:-1, :-1] | cells[1:, :-1] | cells[:-1, 1:] | cells[1:, 1:]

    rows, columns = level.shape
    pull = np.zeros((rows + 2 * _RAMP_POINTS, columns + 2 * _RAMP_POINTS))
    for row in range(2 * _RAMP_POINTS + 1):
        for column in range(2 * _RAMP_POINTS + 1):
            distance_m = math.hypot(row - _RAMP_POINTS, column - _RAMP_POINTS) * HEIGHTMAP_SPACING_M
            if distance_m < RAMP_M:
                window = pull[row : row + rows, column : column + columns]
                np.maximum(window, level * (1 - distance_m / RAMP_M), out=window)
    return PadShape(first_column - _RAMP_POINTS, first_row - _RAMP_POINTS, pull)


def _cell_centres(middle_m: float, half_m: float) -> tuple[int, NDArray[np.float64]]:
    """Along one axis: the first cell within reach, and each cell's centre measured from `middle_m`."""
    first = math.floor((middle_m - half_m) / HEIGHTMAP_SPACING_M)
    last = math.floor((middle_m + half_m) / HEIGHTMAP_SPACING_M)
    return first, (np.arange(first, last + 1) + 0.5) * HEIGHTMAP_SPACING_M - middle_m
