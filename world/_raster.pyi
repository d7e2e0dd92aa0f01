from typing import Protocol

import numpy as np
from numpy.typing import NDArray

class Pool(Protocol):
    """Meshes laid end to end. Their indices are trusted."""

    @property
    def vertices(self) -> NDArray[np.float32]: ...
    @property
    def normals(self) -> NDArray[np.float32]: ...
    @property
    def triangles(self) -> NDArray[np.int32]:
        """Each counts from its own mesh's first vertex, and (b − a) × (c − a) points out."""
    @property
    def spans(self) -> NDArray[np.int32]:
        """For each mesh: its first vertex, how many, its first triangle, how many."""
    @property
    def most_vertices(self) -> int: ...

class Canvas:
    """What is nearest at each sample, and the glass in front of it."""

    def __init__(self, width: int, height: int) -> None: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    def depths(self) -> NDArray[np.float32]:
        """Height × width, counting glass, and infinite where nothing was drawn."""
    def erase_below(self, by_column: float, by_row: float, by_depth: float, constant: float) -> None:
        """Clears what is opaque wherever this sum is negative."""
    def draw(
        self,
        pool: Pool,
        meshes: NDArray[np.int32],
        frames: NDArray[np.float64],
        colours: NDArray[np.float32],
        cut_depths: NDArray[np.float64],
        view: NDArray[np.float64],
        most_work: float,
    ) -> float:
        """Draws n parts, once, and returns the work that they take, which is about the samples that they cover.

        A part has a mesh (−1 leaves it out), a 3 × 4 frame that puts it in the scene, red, green, blue and alpha,
        and a depth in front of which it is cut away. `view` is 3 × 4, from the scene to column, row and depth.
        Past `most_work` it only counts, and the canvas is of no use.
        """

def boxes(
    pool: Pool, meshes: NDArray[np.int32], frames: NDArray[np.float64], view: NDArray[np.float64]
) -> NDArray[np.float64]:
    """n × 2 × 3: the low and the high corner of each part, as `view` sees it."""
