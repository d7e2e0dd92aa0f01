from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from world._raster import Canvas

def shade(
    canvas: Canvas,
    samples: int,
    towards_sun: Iterable[float],
    near: float,
    dimming: float,
    shadows: tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.float64]] | None = None,
) -> NDArray[np.uint8]:
    """Rows of red, green, blue and alpha, with 1 or 2 `samples` of the canvas across a pixel.

    Each unit of depth beyond `near` takes `dimming` off the light. `shadows` is the depths as the sun sees them,
    the 3 × 4 matrix from this canvas to those, and the 3 × 3 turn from the scene to those.
    """
