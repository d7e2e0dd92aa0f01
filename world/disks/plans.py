"""What a model covers, seen from above. A ring of walls leaves its inside free."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from world.disks.props import Floats, Rectangle
from world.disks.triangles import Triangles

_FINEST_M = 0.5
_MOST_CELLS_ACROSS = 512
_MOST_RECTANGLES = 2_048


def plan_of(models: Sequence[Triangles], scale_m: float) -> list[Rectangle]:
    """In a prop's own frame, true to within a cell."""
    corners = np.concatenate([model.vertices[:, ::2][model.indices] for model in models]) * (
        scale_m,
        -scale_m,
    )
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    cell_m = max(_FINEST_M, float((high - low).max()) / _MOST_CELLS_ACROSS)
    covered = _covered((corners - low) / cell_m)
    while len(blocks := _blocks(covered)) > _MOST_RECTANGLES:
        covered, cell_m = _coarser(covered), 2 * cell_m
    plan = np.minimum(np.array(blocks) * cell_m + np.tile(low, 2), np.tile(high, 2))
    return [(west, south, east, north) for west, south, east, north in plan.round(3).tolist()]


def _covered(triangles: Floats) -> NDArray[np.bool_]:
    """[row, column]."""
    cells = triangles.astype(np.int32)
    columns, rows = (cells.max(axis=(0, 1)) + 1).tolist()
    picture = Image.new("1", (columns, rows))
    pen = ImageDraw.Draw(picture)
    is_large = (cells.max(axis=1) - cells.min(axis=1)).max(axis=1) > 1
    for triangle in cells[is_large].reshape(-1, 6).tolist():
        pen.polygon(triangle, fill=1, outline=1)
    covered = np.array(picture)
    covered[cells[..., 1], cells[..., 0]] = True
    return covered


def _blocks(covered: NDArray[np.bool_]) -> list[list[int]]:
    """Each row's runs, with those that repeat the row before joined to it."""
    blocks: list[list[int]] = []
    latest: dict[tuple[int, int], list[int]] = {}
    rows, edges = np.nonzero(np.diff(covered, axis=1, prepend=False, append=False))
    for row, west, east in zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True):
        block = latest.get((west, east))
        if block and block[3] == row:
            block[3] += 1
        else:
            latest[west, east] = [west, row, east, row + 1]
            blocks.append(latest[west, east])
    return blocks


def _coarser(covered: NDArray[np.bool_]) -> NDArray[np.bool_]:
    rows, columns = (math.ceil(each / 2) for each in covered.shape)
    even = np.pad(covered, [(0, each % 2) for each in covered.shape])
    return np.asarray(even.reshape(rows, 2, columns, 2).any(axis=(1, 3)))
