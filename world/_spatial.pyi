import enum
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from world._mesh import Mesh

WIDEST_MESH_M: float

class SolidKind(enum.IntEnum):
    BOX = 0
    WEDGE = 1
    PRISM = 2
    RIBBON = 3
    SPHERE = 4
    CYLINDER = 5
    CONE = 6
    MESH = 7

class SolidSet:
    """The upright solids of one design, in its own frame."""

    def __len__(self) -> int: ...
    def append(
        self,
        kind: SolidKind,
        part: str,
        x: float,
        z: float,
        yaw_rad: float,
        width: float,
        depth: float,
        bottom: float,
        top: float,
    ) -> None:
        """Adds a box, a wedge or a round shape, centred on (x, z)."""
    def append_outline(
        self, kind: SolidKind, part: str, outline: Sequence[tuple[float, float]], bottom: float, top: float
    ) -> None:
        """Adds a prism or one stretch of a ribbon: 3 to 64 corners, either way round."""
    def shed(self) -> None:
        """For a set that has been added, and will not be again. Only its outlines and names are kept."""

class Space:
    """The ground and the solids of the chunks in memory.

    A query that needs another chunk asks for it: `load_ground` returns its 65 × 65 heights in millimetres,
    and `load_solids` must `add` everything that comes within a metre of it.

    `drape` and `surfaces` let other threads run during a long batch. One that changes the space waits for the batch.
    """

    def __init__(
        self, load_ground: Callable[[int, int], NDArray[np.int32]], load_solids: Callable[[int, int], None]
    ) -> None: ...
    def set_ground(self, chunk_x: int, chunk_z: int, heights_mm: NDArray[np.int32]) -> None: ...
    def forget(self, chunk_x: int, chunk_z: int) -> None:
        """Drops a chunk's heights, and asks for its solids again when it is next needed."""
    def count_pages(self) -> int:
        """Of its directory. A page is for 32 × 32 chunks, and is kept while any has heights or solids."""
    def add(
        self,
        thing: str,
        solids: SolidSet,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        yaw_rad: float = 0.0,
        scale: float = 1.0,
        protects_ground: bool = True,
    ) -> None:
        """Stands `solids` in the world under the name `thing`, in place of any that it had."""
    def add_mesh(
        self,
        thing: str,
        mesh: Mesh,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        yaw_rad: float = 0.0,
        scale: float = 1.0,
    ) -> None:
        """As `add`. Its one part is called "mesh", and once scaled it is at most `WIDEST_MESH_M` across."""
    def remove(self, thing: str) -> None: ...
    def ground(self, x: float, z: float) -> float: ...
    def drape(self, points_xz: NDArray[np.float64]) -> NDArray[np.float64]:
        """The ground's height at each of n × 2 points."""
    def surface(self, x: float, y: float, z: float) -> float:
        """What would hold feet at `y`: the highest top at most a step above them, or else the ground."""
    def surfaces(self, points_xyz: NDArray[np.float64]) -> NDArray[np.float64]:
        """`surface` at each of n × 3 points."""
    def support(self, x: float, y: float, z: float) -> tuple[str, str] | None:
        """The thing and the part whose top `surface` gives, or None for the ground."""
    def is_on_solid(self, x: float, y: float, z: float) -> bool:
        """Whether a point is inside or over a solid that stands clear of the ground."""
    def protectors(
        self, first_column: int, first_row: int, columns: int, rows: int
    ) -> dict[tuple[int, int], str]:
        """For each (column, row) in a window of the world's 2 m cells, a thing that stands over it."""
