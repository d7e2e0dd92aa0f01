"""The eight shapes as closed meshes of triangles."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, NDArray

from protocol.blueprints import AssetPart
from protocol.values import PrimitiveShape
from world._triangulate import triangulate
from world.designs.placement import prism_outline, vertical_extent
from world.designs.ribbons import ribbon_edges

Floats = NDArray[np.float64]
Triple = tuple[float, float, float]

UNSTRETCHED = (1.0, 1.0, 1.0)
# A bevel takes this share of the shortest side off each edge, up to the width below.
_BEVEL_SHARE = 0.12
_WIDEST_BEVEL_M = 0.1


@frozen(eq=False)
class Mesh:
    """About its part's pivot. For each triangle, (b − a) × (c − a) points out."""

    vertices: NDArray[np.float32]
    normals: NDArray[np.float32]
    triangles: NDArray[np.int32]

    @classmethod
    def of(cls, vertices: ArrayLike, normals: ArrayLike, triangles: ArrayLike) -> "Mesh":
        return cls(
            np.asarray(vertices, np.float32).reshape(-1, 3),
            np.asarray(normals, np.float32).reshape(-1, 3),
            np.asarray(triangles, np.int32).reshape(-1, 3),
        )


class Mesher:
    """Gives parts that are alike the very same mesh."""

    def __init__(self) -> None:
        self._made: dict[object, Mesh] = {}

    def mesh_of(self, part: AssetPart, sides: int) -> tuple[Mesh, Triple]:
        """With the stretch that brings it to the part's size. `sides`, for a round shape, is a multiple of 4."""
        size = (part.scale.x, part.scale.y, part.scale.z)
        if part.primitive in _ROUND:
            return _ROUND[part.primitive](sides), size
        if part.primitive in _FLAT:
            return _FLAT[part.primitive](), size
        key = (part.primitive, size, part.path)
        if (mesh := self._made.get(key)) is None:
            mesh = self._made[key] = _MADE_TO_MEASURE[part.primitive](part)
        return mesh, UNSTRETCHED


def strip(left: Floats, right: Floats, thickness_m: float) -> Mesh:
    """A ribbon between two edges, each of n × 2 points."""
    step = np.arange(len(left) - 1)
    facing = 2 * len(left) - 1 - step
    caps = np.column_stack([step, step + 1, facing - 1, step, facing - 1, facing]).reshape(-1, 3)
    return _raised(np.concatenate([right, left[::-1]]), caps, -thickness_m / 2, thickness_m / 2)


def _ribbon(part: AssetPart) -> Mesh:
    left, right = ribbon_edges(part)
    return strip(np.array(left), np.array(right), part.scale.y)


def _prism(part: AssetPart) -> Mesh:
    outline = np.array(prism_outline(part))
    return _raised(outline, triangulate(outline), *vertical_extent(part))


def _raised(ring: Floats, caps: NDArray[np.integer], bottom: float, top: float) -> Mesh:
    """`ring` and the triangles that cover it run anticlockwise on a north-up map."""
    count = len(ring)
    onward = np.concatenate([ring[1:], ring[:1]])
    bearing = np.arctan2(*(onward - ring).T)
    # Six rows of vertices: the base, the top, and the four corners of each wall.
    vertices, normals = np.empty((6, count, 3)), np.zeros((6, count, 3))
    vertices[:4, :, ::2], vertices[4:, :, ::2] = ring, onward
    vertices[::2, :, 1], vertices[1::2, :, 1] = bottom, top
    normals[0, :, 1], normals[1, :, 1] = -1, 1
    normals[2:, :, 0], normals[2:, :, 2] = np.cos(bearing), -np.sin(bearing)
    walls = np.arange(count)[:, None] + count * np.array([2, 3, 5, 2, 5, 4])
    return Mesh.of(vertices, normals, np.concatenate([caps, caps[:, ::-1] + count, walls.reshape(-1, 3)]))


def _convex(corners: Iterable[Sequence[float]], facings: Iterable[Sequence[float]]) -> Mesh:
    """Each face is made of the corners that lie furthest in one of the directions."""
    points = np.array(list(corners), float)
    vertices: list[Floats] = []
    normals: list[Floats] = []
    triangles: list[tuple[int, int, int]] = []
    for facing in facings:
        normal = np.array(facing) / np.linalg.norm(facing)
        face = points[points @ normal > (points @ normal).max() - 1e-9]
        spokes = face - face.mean(axis=0)
        order = np.argsort(np.arctan2(np.cross(spokes[0], spokes) @ normal, spokes @ spokes[0]))
        first = len(vertices)
        triangles += [(first, first + i, first + i + 1) for i in range(1, len(face) - 1)]
        vertices.extend(face[order])
        normals += [normal] * len(face)
    return Mesh.of(vertices, normals, triangles)


@cache
def _cube() -> Mesh:
    return _convex(product((-0.5, 0.5), repeat=3), [*np.eye(3).tolist(), *(-np.eye(3)).tolist()])


@cache
def _wedge() -> Mesh:
    corners = [(x, y, z) for x, y, z in product((-0.5, 0.5), repeat=3) if y <= z]
    return _convex(corners, [(1, 0, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1), (0, 1, -1)])


@cache
def _bevelled_pattern() -> Mesh:
    """A coordinate is ±2 on a face of the box, and ±1 where it is drawn in."""
    corners = [
        signs * (1 + axis) for signs in np.array(list(product((-1, 1), repeat=3))) for axis in np.eye(3)
    ]
    return _convex(corners, filter(any, product((-1, 0, 1), repeat=3)))


def _bevelled(part: AssetPart) -> Mesh:
    size, pattern = (part.scale.x, part.scale.y, part.scale.z), _bevelled_pattern()
    bevel_m = min(_BEVEL_SHARE * min(size), _WIDEST_BEVEL_M)
    reach = np.array(size) / 2 - bevel_m * (np.abs(pattern.vertices) == 1)
    return Mesh.of(np.sign(pattern.vertices) * reach, pattern.normals, pattern.triangles)


def _turned(sides: int, *profiles: ArrayLike) -> Mesh:
    """A profile runs upward and is smooth. Its rows are a radius, a height, and a normal's outward and up."""
    rows = [np.asarray(profile, float) for profile in profiles]
    radius, height, outward, up = np.concatenate(rows).T[:, :, None]
    angle = np.arange(sides) * 2 * np.pi / sides
    cosine, sine, level = np.cos(angle), np.sin(angle), np.ones(sides)
    vertices = np.stack([radius * cosine, height * level, radius * sine], axis=-1)
    normals = np.stack([outward * cosine, up * level, outward * sine], axis=-1)
    last_rows = np.cumsum([len(profile) for profile in rows]) - 1
    triangles = []
    for row in np.setdiff1d(np.arange(len(radius)), last_rows):
        here, onward = row * sides + np.arange(sides), row * sides + (np.arange(sides) + 1) % sides
        if radius[row]:
            triangles.append(np.column_stack([here, onward + sides, onward]))
        if radius[row + 1]:
            triangles.append(np.column_stack([here, here + sides, onward + sides]))
    return Mesh.of(vertices, normals / np.linalg.norm(normals, axis=-1, keepdims=True), triangles)


_BASE = ((0, -0.5, 0, -1), (0.5, -0.5, 0, -1))


@cache
def _sphere(sides: int) -> Mesh:
    latitude = np.linspace(-np.pi / 2, np.pi / 2, sides // 2 + 1)
    outward, up = np.cos(latitude).round(12), np.sin(latitude)
    return _turned(sides, np.column_stack([outward / 2, up / 2, outward, up]))


@cache
def _cylinder(sides: int) -> Mesh:
    return _turned(sides, _BASE, ((0.5, -0.5, 1, 0), (0.5, 0.5, 1, 0)), ((0.5, 0.5, 0, 1), (0, 0.5, 0, 1)))


@cache
def _cone(sides: int) -> Mesh:
    # The ring near the tip keeps the shading from streaking, as it does on triangles that meet at a point.
    return _turned(sides, _BASE, ((0.5, -0.5, 2, 1), (0.05, 0.4, 2, 1), (0, 0.5, 2, 1)))


_ROUND: dict[str, Callable[[int], Mesh]] = {
    PrimitiveShape.SPHERE: _sphere,
    PrimitiveShape.CYLINDER: _cylinder,
    PrimitiveShape.CONE: _cone,
}
_FLAT: dict[str, Callable[[], Mesh]] = {PrimitiveShape.CUBE: _cube, PrimitiveShape.WEDGE: _wedge}
_MADE_TO_MEASURE: dict[str, Callable[[AssetPart], Mesh]] = {
    PrimitiveShape.BEVELED_CUBE: _bevelled,
    PrimitiveShape.RIBBON: _ribbon,
    PrimitiveShape.PRISM: _prism,
}
ROUND_SHAPES = frozenset(_ROUND)
