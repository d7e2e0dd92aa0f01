from numpy.typing import ArrayLike

_Vector = tuple[float, float, float]

class Mesh:
    """Triangles that stop and hold from either side, in a frame of their own. Many placings can share one.

    A capsule is upright, with its lowest point at (x, y, z). One lower than twice its radius is a ball.
    """

    def __init__(self, vertices: ArrayLike, indices: ArrayLike) -> None:
        """Both are n × 3, and are copied. There must be a triangle, though it need have no area."""
    def __len__(self) -> int: ...
    @property
    def low(self) -> _Vector: ...
    @property
    def high(self) -> _Vector: ...
    def cast(
        self, x: float, y: float, z: float, east: float, up: float, north: float, radius: float, height: float
    ) -> tuple[float, _Vector, _Vector] | None:
        """The share of its way that a capsule goes before it touches, the point touched, and the normal there.

        One that overlaps already goes nowhere, and gets the point and the normal of `overlap`.
        """
    def overlap(
        self, x: float, y: float, z: float, radius: float, height: float
    ) -> tuple[float, _Vector, _Vector] | None:
        """How deep the point nearest a capsule's axis is within it, that point, and the direction to the axis.

        The direction is zero if the axis passes through a triangle.
        """
    def top_below(self, x: float, y: float, z: float) -> float | None:
        """The height of the first triangle straight down from a point."""
