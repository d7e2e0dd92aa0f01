"""A model's shape."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray


@frozen(eq=False)
class Triangles:
    """In glTF's own axes, with the nodes' transforms applied. There is at least one, and every vertex is used."""

    vertices: NDArray[np.float64]
    """n × 3."""
    indices: NDArray[np.int32]
    """m × 3."""
    low: tuple[float, float, float]
    high: tuple[float, float, float]
