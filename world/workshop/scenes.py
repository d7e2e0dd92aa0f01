"""Parts gathered into the arrays that the rasteriser takes."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from protocol.blueprints import ProceduralAssetDefinition
from protocol.values import WorldPosition, WorldRotation
from world._raster import boxes
from world.designs.placement import PlacedPart, place
from world.workshop.meshes import ROUND_SHAPES, Floats, Mesh, Mesher
from world.workshop.models import Model
from world.workshop.paints import Painter

AS_IT_IS = np.eye(3, 4)
# A round part gets the next number of sides at each of these widths, in samples.
_SIDES = (8, 16, 32, 64)
_FINER_FROM = (10, 64, 220)
_MOST_TRIANGLES = 1_500_000


@frozen(eq=False)
class Pool:
    """See `world._raster.Pool`."""

    vertices: NDArray[np.float32]
    normals: NDArray[np.float32]
    triangles: NDArray[np.int32]
    spans: NDArray[np.int32]
    most_vertices: int


@frozen(eq=False)
class Parts:
    """Arrays with a row for each part."""

    meshes: NDArray[np.int32]
    """Its mesh in the pool at each level of detail, the coarsest first."""
    frames: Floats
    """3 × 4, from its mesh to the scene."""
    colours: NDArray[np.float32]

    def moved(self, frame: Floats) -> "Parts":
        frames = frame[:, :3] @ self.frames
        frames[:, :, 3] += frame[:, 3]
        return evolve(self, frames=frames)


@frozen(eq=False)
class Scene:
    pool: Pool
    parts: Parts

    def boxes(self, view: Floats = AS_IT_IS) -> Floats:
        """The low and the high corner of each part, in the frame that `view` leads to."""
        return boxes(self.pool, self.parts.meshes[:, 1].copy(), self.parts.frames, view)

    def bounds(self, view: Floats = AS_IT_IS) -> tuple[Floats, Floats]:
        each = self.boxes(view)
        return each[:, 0].min(axis=0), each[:, 1].max(axis=0)

    def meshes_at(self, samples_per_m: float) -> NDArray[np.int32]:
        """As fine as each part's size calls for, unless that makes too many triangles."""
        widths = np.linalg.norm(self.parts.frames[:, :, :3], axis=1).max(axis=1) * samples_per_m
        levels, each = np.searchsorted(_FINER_FROM, widths), np.arange(len(widths))
        for finest in reversed(range(len(_SIDES))):
            meshes: NDArray[np.int32] = self.parts.meshes[each, np.minimum(levels, finest)]
            if self.pool.spans[meshes, 3].sum() <= _MOST_TRIANGLES:
                break
        return meshes


class SceneBuilder:
    def __init__(self) -> None:
        self._mesher, self._painter = Mesher(), Painter()
        self._numbers: dict[Mesh, int] = {}
        self._at_rest: dict[int, tuple[ProceduralAssetDefinition, Parts]] = {}

    def number_of(self, mesh: Mesh) -> int:
        return self._numbers.setdefault(mesh, len(self._numbers))

    def at_rest(self, visual: ProceduralAssetDefinition) -> Parts:
        """Worked out once, however often the design appears."""
        if id(visual) not in self._at_rest:
            self._at_rest[id(visual)] = visual, self.parts_of(place(visual.parts).parts, visual)
        return self._at_rest[id(visual)][1]

    def parts_of(self, placed: Sequence[PlacedPart], visual: ProceduralAssetDefinition) -> Parts:
        meshes, stretches = [], []
        for each in placed:
            levels = _SIDES if each.part.primitive in ROUND_SHAPES else _SIDES[:1]
            made = [self._mesher.mesh_of(each.part, sides) for sides in levels]
            meshes.append([self.number_of(mesh) for mesh, _ in made] * (len(_SIDES) // len(levels)))
            stretches.append(made[0][1])
        frames = frames_of((each.pivot, each.rotation) for each in placed)
        frames[:, :, :3] *= np.array(stretches)[:, None, :]
        colours = [self._painter.paint_of(each.part, visual) for each in placed]
        return Parts(np.array(meshes, np.int32), frames, np.array(colours, np.float32))

    def scene_of(self, groups: Sequence[Parts]) -> Scene:
        """There must be at least one group."""
        meshes = list(self._numbers)
        counts = np.array([(len(mesh.vertices), len(mesh.triangles)) for mesh in meshes])
        pool = Pool(
            np.concatenate([mesh.vertices for mesh in meshes]),
            np.concatenate([mesh.normals for mesh in meshes]),
            np.concatenate([mesh.triangles for mesh in meshes]),
            np.stack([counts.cumsum(axis=0) - counts, counts], axis=-1).reshape(-1, 4).astype(np.int32),
            int(counts[:, 0].max()),
        )
        parts = Parts(
            np.concatenate([group.meshes for group in groups]),
            np.concatenate([group.frames for group in groups]),
            np.concatenate([group.colours for group in groups]),
        )
        return Scene(pool, parts)


def scene_of(model: Model) -> Scene:
    builder = SceneBuilder()
    frames = frames_of((piece.offset, piece.rotation) for piece in model.pieces)
    return builder.scene_of(
        [
            builder.at_rest(piece.visual).moved(frame)
            for piece, frame in zip(model.pieces, frames, strict=True)
        ]
    )


def frames_of(poses: Iterable[tuple[WorldPosition, WorldRotation]]) -> Floats:
    """A 3 × 4 matrix for each position and unit quaternion."""
    east, up, north, x, y, z, w = np.array([(p.x, p.y, p.z, q.x, q.y, q.z, q.w) for p, q in poses], float).T
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), east],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), up],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), north],
    ]
    return np.ascontiguousarray(np.array(rows).transpose(2, 0, 1))
