"""Where a model's scene puts its meshes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from world.disks.glb_json import BadModel, Entry, each_of
from world.disks.limits import MAX_NODE_DEPTH

Matrix = NDArray[np.float64]

_IDENTITY = np.identity(4)


def placings_of(document: Entry, meshes: Sequence[object]) -> dict[int, list[Matrix]]:
    """For each mesh that the scene shows, the transform of each node that shows it."""
    nodes, scenes = document.children("nodes"), document.children("scenes")
    children = _children_of(nodes)
    roots = sorted(set(range(len(nodes))).difference(*children))
    _require_trees(roots, children)
    if scenes:
        scene, parentless = scenes[document.index("scene", scenes, 0)], set(roots)
        roots = scene.indices("nodes", nodes)
        if len(parentless.intersection(roots)) < len(roots):
            raise scene.fault("nodes", "names a node twice, or one that has a parent")
    own = each_of(nodes, _transform)
    placings: dict[int, list[Matrix]] = {}
    waiting = [(root, _IDENTITY) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        matrix = parent @ own[index]
        if "mesh" in nodes[index]:
            placings.setdefault(nodes[index].index("mesh", meshes), []).append(matrix)
        waiting += [(child, matrix) for child in reversed(children[index])]
    return placings


def _children_of(nodes: list[Entry]) -> list[list[int]]:
    """With one parent each, as glTF demands, nodes cannot multiply one another."""
    children, claimed = [], set()
    for node in nodes:
        children.append(node.indices("children", nodes))
        for child in children[-1]:
            if child in claimed:
                raise node.fault("children", f"names nodes[{child}], which already has a parent")
            claimed.add(child)
    return children


def _require_trees(roots: list[int], children: list[list[int]]) -> None:
    unreached, level = set(range(len(children))), roots
    for _ in range(MAX_NODE_DEPTH):
        unreached.difference_update(level)
        level = [child for index in level for child in children[index]]
    if level:
        raise BadModel(f"nodes are nested more than {MAX_NODE_DEPTH} deep")
    if unreached:
        raise BadModel(f"nodes[{min(unreached)}] is in a cycle of children, or hangs from one")


def _transform(node: Entry) -> Matrix:
    if "matrix" in node:
        return np.array(node.numbers("matrix", [0.0] * 16)).reshape(4, 4).T
    rotation = node.numbers("rotation", (0.0, 0.0, 0.0, 1.0))
    if not (length := math.hypot(*rotation)):
        raise node.fault("rotation", "must be a unit quaternion")
    x, y, z, w = (each / length for each in rotation)
    east, up, front = node.numbers("translation", (0.0, 0.0, 0.0))
    turned_and_moved = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), east],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), up],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), front],
        [0.0, 0.0, 0.0, 1.0],
    ]
    matrix: Matrix = np.array(turned_and_moved)
    matrix *= np.array([*node.numbers("scale", (1.0, 1.0, 1.0)), 1.0])
    return matrix
