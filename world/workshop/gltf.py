"""A design as binary glTF 2.0.

glTF is right-handed, so Z is negated: +X is east, +Y up and +Z south, and nothing comes out mirrored.
"""

import struct
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from protocol.geometry import seen_from
from protocol.values import WorldPosition, WorldRotation
from world.designs.placement import place
from world.workshop.meshes import UNSTRETCHED, Mesh, Mesher
from world.workshop.models import Model, ModelPiece
from world.workshop.paints import Paint, Painter

Json = dict[str, Any]

_SIDES = 32
_SOUTHWARD = np.array([1, 1, -1], np.float32)
_FLOAT, _UNSIGNED_SHORT = 5126, 5123
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963


def export_glb(model: Model) -> bytes:
    """A node for the design, and under it one for each root part and each included design."""
    file = _File()
    root, *included = (file.add_piece(piece) for piece in model.pieces)
    file.nodes[root]["children"] += included
    return file.packed(root)


class _File:
    def __init__(self) -> None:
        self.nodes: list[Json] = []
        self._mesher, self._painter = Mesher(), Painter()
        self._buffer = bytearray()
        self._views: list[Json] = []
        self._accessors: list[Json] = []
        self._geometries: dict[Mesh, Json] = {}
        self._materials: dict[Paint, int] = {}
        self._meshes: dict[tuple[Mesh, int], int] = {}

    def add_piece(self, piece: ModelPiece) -> int:
        own = self._add_node({"name": piece.name, **_pose(piece.offset, piece.rotation)}, None)
        if piece.tag:
            self.nodes[own]["extras"] = {"tag": piece.tag}
        placed = {each.part.id: each for each in place(piece.visual.parts).parts}
        parents, numbers = {each.part.parent for each in placed.values()}, {"": own}
        for each in placed.values():
            part, parent = each.part, placed.get(each.part.parent)
            # Not always the part's own position: a draped one measures its height from the ground.
            offset = seen_from(parent.pivot, parent.rotation, each.pivot) if parent else each.pivot
            node = {"name": part.id, **_pose(offset, part.rotation)}
            if part.semantic_tag:
                node["extras"] = {"tag": part.semantic_tag}
            numbers[part.id] = self._add_node(node, numbers[part.parent])
            mesh, stretch = self._mesher.mesh_of(part, _SIDES)
            shape = {"mesh": self._mesh(mesh, self._painter.paint_of(part, piece.visual)), "scale": stretch}
            # In glTF a node's scale reaches its children, so a parent's shape gets a node of its own.
            if part.id in parents and stretch != UNSTRETCHED:
                self._add_node({"name": f"{part.id} shape", **shape}, numbers[part.id])
            else:
                node.update(shape)
        return own

    def packed(self, root: int) -> bytes:
        text = orjson.dumps(
            {
                "asset": {"version": "2.0", "generator": "Stillworld"},
                "scene": 0,
                "scenes": [{"nodes": [root]}],
                "nodes": self.nodes,
                "meshes": [
                    {"primitives": [{**self._geometries[mesh], "material": material}]}
                    for mesh, material in self._meshes
                ],
                "materials": [_material(paint) for paint in self._materials],
                "accessors": self._accessors,
                "bufferViews": self._views,
                "buffers": [{"byteLength": len(self._buffer)}],
            }
        )
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        chunks += [struct.pack("<I4s", len(self._buffer), b"BIN"), bytes(self._buffer)]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])

    def _add_node(self, node: Json, parent: int | None) -> int:
        if parent is not None:
            self.nodes[parent].setdefault("children", []).append(len(self.nodes))
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _mesh(self, mesh: Mesh, paint: Paint) -> int:
        if mesh not in self._geometries:
            vertices = mesh.vertices * _SOUTHWARD
            bounds = {"min": vertices.min(axis=0).tolist(), "max": vertices.max(axis=0).tolist()}
            self._geometries[mesh] = {
                "attributes": {
                    "POSITION": self._accessor(vertices.astype("<f4"), bounds),
                    "NORMAL": self._accessor((mesh.normals * _SOUTHWARD).astype("<f4"), {}),
                },
                # Negating an axis turns every triangle inside out.
                "indices": self._accessor(mesh.triangles[:, ::-1].astype("<u2").ravel(), {}),
            }
        material = self._materials.setdefault(paint, len(self._materials))
        return self._meshes.setdefault((mesh, material), len(self._meshes))

    def _accessor(self, values: NDArray[Any], bounds: Json) -> int:
        kind, component, target = (
            ("VEC3", _FLOAT, _VERTEX_BUFFER)
            if values.ndim == 2
            else ("SCALAR", _UNSIGNED_SHORT, _INDEX_BUFFER)
        )
        self._accessors.append(
            {"bufferView": len(self._views), "componentType": component, "type": kind, "count": len(values)}
            | bounds
        )
        self._views.append(
            {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": values.nbytes, "target": target}
        )
        self._buffer += values.tobytes() + bytes(-values.nbytes % 4)
        return len(self._accessors) - 1


def _pose(position: WorldPosition, turn: WorldRotation) -> Json:
    rotation = [min(max(each, -1), 1) for each in (-turn.x, -turn.y, turn.z, turn.w)]
    return {"translation": [position.x, position.y, -position.z], "rotation": rotation}


def _material(paint: Paint) -> Json:
    *colour, alpha = paint
    linear = [each / 12.92 if each <= 0.04045 else min(((each + 0.055) / 1.055) ** 2.4, 1) for each in colour]
    return {
        "name": "#" + bytes(round(255 * each) for each in (paint if alpha < 1 else colour)).hex(),
        "pbrMetallicRoughness": {
            "baseColorFactor": [*linear, alpha],
            "metallicFactor": 0,
            "roughnessFactor": 0.15 if alpha < 1 else 0.85,
        },
        "alphaMode": "BLEND" if alpha < 1 else "OPAQUE",
    }
