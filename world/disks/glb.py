"""The triangles of a self-contained glTF binary. Skins, morphs and animations are left at rest."""

import numpy as np
from attrs import define, frozen
from numpy.typing import NDArray

from protocol.problems import quoted
from world.disks import limits
from world.disks.glb_accessors import Accessor, Array, accessors_of
from world.disks.glb_json import BadModel, Entry, chunks_of, each_of
from world.disks.glb_nodes import Matrix, placings_of
from world.disks.triangles import Triangles

__all__ = ["BadModel", "Tally", "Triangles", "read_triangles"]

_LIST, _STRIP, _FAN = 4, 5, 6
# Even where it is optional, each of these changes what a browser would draw, or needs a decoder there.
_NEVER_READ = (
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
)
_MAY_BE_REQUIRED = (
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_transform",
    "KHR_lights_punctual",
    "EXT_texture_webp",
)

_Mesh = tuple[NDArray[np.float64], Array]


@define
class Tally:
    """What the models read so far have cost, sound or not."""

    triangles: int = 0
    collections: int = 0


@frozen
class _Primitive:
    path: str
    mode: int
    positions: Accessor
    indices: Accessor | None

    @property
    def corners(self) -> int:
        return len(self.positions if self.indices is None else self.indices)

    @property
    def triangles(self) -> int:
        return self.corners // 3 if self.mode == _LIST else max(self.corners - 2, 0)

    @property
    def cost(self) -> int:
        """In triangles. A sparse accessor is copied whole, however little of it is used."""
        return max(self.triangles, len(self.positions) // 3 if self.positions.sparse else 0)


def read_triangles(data: bytes, tally: Tally | None = None) -> Triangles:
    """Raises `BadModel`. Everything is counted before it is expanded."""
    tally = tally or Tally()
    text, binary = chunks_of(data)
    collections = text.count(b"{") + text.count(b"[")
    _require_at_most(collections, limits.MAX_MODEL_COLLECTIONS, "objects and arrays in its JSON")
    tally.collections += collections
    document = Entry.parsed(text)
    _require_known_extensions(document)
    accessors = accessors_of(document, binary)
    meshes = each_of(document.children("meshes"), lambda mesh: _primitives(mesh, accessors))
    # Whatever overflows is refused below, as out of reach.
    with np.errstate(all="ignore"):
        placings = {mesh: each for mesh, each in placings_of(document, meshes).items() if meshes[mesh]}
        if not placings:
            raise BadModel("the model's scene has no triangles")
        cost = sum(
            len(matrices) * sum(each.cost for each in meshes[mesh]) for mesh, matrices in placings.items()
        )
        _require_at_most(cost, limits.MAX_MODEL_TRIANGLES, "triangles")
        tally.triangles += cost
        vertices, indices = _joined(each_of(placings, lambda mesh: _placed(meshes[mesh], placings[mesh])))
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    if not np.abs([low, high]).max() <= limits.MODEL_REACH_M:
        raise BadModel(f"the model reaches more than {limits.MODEL_REACH_M:,} m from its origin")
    return Triangles(vertices, indices, tuple(low.tolist()), tuple(high.tolist()))


def _require_at_most(count: int, most: int, what: str) -> None:
    if count > most:
        raise BadModel(f"the model has {count:,} {what}, and the limit is {most:,}")


def _require_known_extensions(document: Entry) -> None:
    def refuse(name: str) -> None:
        raise BadModel(f"the model uses the extension {quoted(name)}, which is not read; export it without")

    used = [name for name in document.texts("extensionsUsed") if name in _NEVER_READ]
    required = [
        name for name in document.texts("extensionsRequired") if not name.startswith(_MAY_BE_REQUIRED)
    ]
    each_of(used + required, refuse)


def _primitives(mesh: Entry, accessors: list[Accessor]) -> list[_Primitive]:
    """Those that have triangles."""
    read = each_of(mesh.children("primitives"), lambda each: _primitive(each, accessors))
    return [each for each in read if each and each.mode >= _LIST and each.triangles]


def _primitive(entry: Entry, accessors: list[Accessor]) -> _Primitive | None:
    attributes, mode = entry.child("attributes"), entry.whole("mode", _LIST)
    named = {name: accessors[attributes.index(name, accessors)] for name in attributes}
    indices = accessors[entry.index("indices", accessors)] if "indices" in entry else None
    if mode > _FAN:
        raise entry.fault("mode", f"cannot be {mode}")
    if (positions := named.get("POSITION")) is None:
        return None
    if positions.stored.shape[1] != 3:
        raise attributes.fault("POSITION", "must name an accessor of VEC3")
    if indices is not None and (indices.stored.shape[1] != 1 or indices.stored.dtype.kind != "u"):
        raise entry.fault("indices", "must name an accessor of unsigned integers")
    primitive = _Primitive(entry.path, mode, positions, indices)
    if mode == _LIST and primitive.corners % 3:
        raise BadModel(f"{entry.path} has {primitive.corners:,} corners, which is not a multiple of 3")
    return primitive


def _placed(primitives: list[_Primitive], matrices: list[Matrix]) -> _Mesh:
    vertices, indices = _joined(each_of(primitives, _unpacked))
    stack = np.array(matrices)
    moved = np.einsum("nij,vj->nvi", stack[:, :3, :3], vertices) + stack[:, None, :3, 3]
    is_mirrored = np.linalg.det(stack[:, :3, :3]) < 0
    wound = np.where(is_mirrored[:, None, None], indices[:, ::-1], indices)
    wound += len(vertices) * np.arange(len(stack), dtype=np.int32)[:, None, None]
    return moved.reshape(-1, 3), wound.reshape(-1, 3)


def _unpacked(primitive: _Primitive) -> _Mesh:
    order = np.arange(primitive.corners) if primitive.indices is None else primitive.indices.rows()[:, 0]
    if (highest := int(order.max())) >= len(primitive.positions):
        raise BadModel(
            f"{primitive.path}.indices has the index {highest:,}, which is out of range: "
            f"there are {len(primitive.positions):,} vertices"
        )
    used, order = np.unique(order, return_inverse=True)
    return primitive.positions.floats_at(used), _as_triangles(order.astype(np.int32), primitive.mode)


def _as_triangles(order: Array, mode: int) -> Array:
    if mode == _LIST:
        return order.reshape(-1, 3)
    first = order[:-2] if mode == _STRIP else np.full_like(order[2:], order[0])
    triangles = np.stack([first, order[1:-1], order[2:]], axis=1)
    if mode == _STRIP:
        triangles[1::2] = triangles[1::2][:, [0, 2, 1]]
    return triangles


def _joined(meshes: list[_Mesh]) -> _Mesh:
    shifted, start = [], 0
    for vertices, indices in meshes:
        shifted.append(indices + start)
        start += len(vertices)
    return np.concatenate([vertices for vertices, _ in meshes]), np.concatenate(shifted)
