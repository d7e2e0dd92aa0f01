"""A scene as Embree holds it: one mesh of triangles, in our own axes."""

import math

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import NDArray

from bench.scenes.hillside import Hillside
from bench.scenes.suburb import HOUSE, House, Suburb

Triangles = NDArray[np.float64]
"""n × 3 corners × (x, y, z)."""

# A box's corners are numbered by their bits: 4 for east, 2 for up and 1 for north.
_BOX_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_BOX = _BOX_CORNERS[_BOX_FACES[:, [(0, 1, 2), (0, 2, 3)]].reshape(-1, 3)]


def embree_scene(scene: Suburb | Hillside) -> EmbreeScene:
    """`run(origins, directions, query="DISTANCE", dists=lengths)` casts rays, and writes over `lengths`."""
    solids = _houses(scene) if isinstance(scene, Suburb) else scene.triangles
    made = EmbreeScene()
    TriangleMesh(made, np.vstack([_ground(scene.heights_mm / 1000, scene.side_m), solids], dtype=np.float32))
    return made


def _houses(scene: Suburb) -> Triangles:
    house = np.vstack(
        [
            _BOX * (box.width, box.top - box.bottom, box.depth) + (box.x, (box.bottom + box.top) / 2, box.z)
            for box in HOUSE
        ]
    )
    return np.vstack([_placed(house, each) for each in scene.houses])


def _placed(drawn: Triangles, house: House) -> Triangles:
    sine, cosine = math.sin(house.yaw_rad), math.cos(house.yaw_rad)
    turn = np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)], float)
    return np.asarray(drawn @ turn + (house.x, house.y, house.z), np.float64)


def _ground(heights: NDArray[np.float64], side_m: float) -> Triangles:
    along = np.linspace(0, side_m, len(heights))
    x, z = np.meshgrid(along, along)
    points = np.stack([x, heights, z], axis=-1)
    south_west, north_east = points[:-1, :-1], points[1:, 1:]
    halves = (south_west, points[:-1, 1:], north_east), (south_west, north_east, points[1:, :-1])
    return np.stack([np.stack(half, axis=2) for half in halves], axis=2).reshape(-1, 3, 3)
