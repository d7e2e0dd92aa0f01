"""A scene as rapier3d holds it.

Its Z is our Z negated. That makes the scene right-handed, and cuts the ground's cells on our diagonal.
"""

import enum

import numpy as np
import rapier3d as rapier
from attrs import frozen

from bench.scenes.hillside import Hillside
from bench.scenes.suburb import HOUSE, House, Suburb


class Ground(enum.Enum):
    """The same triangles either way. Rays are faster on a heightfield, and shape casts on a mesh."""

    HEIGHTFIELD = enum.auto()
    MESH = enum.auto()


@frozen
class RapierScene:
    world: rapier.PhysicsWorld
    queries: rapier.QueryPipeline
    houses: dict[rapier.ColliderHandle, House]


def vector(x: float, y: float, z: float) -> rapier.Vec3:
    return rapier.Vec3(x, y, -z)


def pose_of(house: House) -> rapier.Isometry3:
    turn = rapier.Rotation3.from_scaled_axis((0, -house.yaw_rad, 0))
    return rapier.Isometry3(vector(house.x, house.y, house.z), turn)


def rapier_scene(scene: Suburb, ground: Ground) -> RapierScene:
    world = rapier.PhysicsWorld()
    world.add_collider(_ground(scene, ground).translation(vector(scene.side_m / 2, 0, scene.side_m / 2)))
    # One compound to a house is a little faster to query than ten colliders.
    boxes: list[tuple[rapier.Isometry3, rapier.SharedShape]] = [
        (
            rapier.Isometry3(vector(box.x, (box.bottom + box.top) / 2, box.z)),
            rapier.SharedShape.cuboid(box.width / 2, (box.top - box.bottom) / 2, box.depth / 2),
        )
        for box in HOUSE
    ]
    houses = {
        world.add_collider(rapier.Collider.compound([*boxes]).position(pose_of(house))): house
        for house in scene.houses
    }
    world.update_query_pipeline()
    return RapierScene(world, world.query_pipeline, houses)


def rapier_hillside(scene: Hillside) -> rapier.QueryPipeline:
    world = rapier.PhysicsWorld()
    middle = vector(scene.side_m / 2, 0, scene.side_m / 2)
    world.add_collider(_ground(scene, Ground.HEIGHTFIELD).translation(middle))
    corners = (scene.triangles.reshape(-1, 3) * (1, 1, -1)).astype(np.float32)
    world.add_collider(
        rapier.Collider.trimesh(corners, np.arange(len(corners), dtype=np.uint32).reshape(-1, 3))
    )
    world.update_query_pipeline()
    return world.query_pipeline


def _ground(scene: Suburb | Hillside, ground: Ground) -> rapier.ColliderBuilder:
    heights, scale = np.flipud(scene.heights_mm) / 1000, (scene.side_m, 1, scene.side_m)
    if ground is Ground.HEIGHTFIELD:
        return rapier.Collider.heightfield(heights, scale)
    field = rapier.SharedShape.heightfield(heights, scale).as_heightfield()
    assert field is not None
    return rapier.Collider.trimesh(*field.to_trimesh())
