import numpy as np
from numpy.typing import NDArray

def triangulate(outline: NDArray[np.float64]) -> NDArray[np.int32]:
    """Cuts a simple polygon of n × 2 points, listed either way round, into (n − 2) × 3 indices.

    Every triangle runs anticlockwise when the first coordinate points right and the second up.
    """
