"""A grid of heights, and the bytes in which a world stores it."""

import struct

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

# Little-endian: the mark, columns, rows, and the spacing east and north in metres. The heights follow.
# Nothing is compressed, because stored grids are compared by equality and compressors change.
_HEADER = struct.Struct("<4sIIdd")
_MARK = b"SWG1"
_HEIGHT = np.dtype("<i4")


@frozen(eq=False)
class HeightGrid:
    heights_mm: NDArray[np.int32]
    """Indexed [row, column], with rows going north."""
    spacing_x_m: float
    spacing_z_m: float

    def pack(self) -> bytes:
        rows, columns = self.heights_mm.shape
        header = _HEADER.pack(_MARK, columns, rows, self.spacing_x_m, self.spacing_z_m)
        return header + self.heights_mm.astype(_HEIGHT, copy=False).tobytes()

    @classmethod
    def unpack(cls, packed: bytes) -> "HeightGrid":
        if len(packed) < _HEADER.size or not packed.startswith(_MARK):
            raise ValueError("the stored height grid is damaged: it has no header")
        _, columns, rows, spacing_x_m, spacing_z_m = _HEADER.unpack_from(packed)
        if len(packed) != _HEADER.size + columns * rows * _HEIGHT.itemsize:
            raise ValueError(
                f"the stored height grid is damaged: it does not hold {columns} × {rows} heights"
            )
        heights_mm = np.frombuffer(packed, _HEIGHT, offset=_HEADER.size).reshape(rows, columns)
        return cls(heights_mm, spacing_x_m, spacing_z_m)
