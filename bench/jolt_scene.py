"""The suburb as Jolt holds it, in our own axes. culverin, its binding, needs Python 3.12."""

import math

import culverin
import numpy as np
from attrs import frozen

from bench.scenes.suburb import HOUSE, House, Suburb

UPRIGHT = (0.0, 0.0, 0.0, 1.0)


@frozen
class JoltScene:
    world: culverin.PhysicsWorld
    houses: dict[int, House]


def jolt_scene(scene: Suburb, bodies: int = 1) -> JoltScene:
    """With room for `bodies` more."""
    # A step is quickest with the least room and the fewest threads that will do.
    world = culverin.PhysicsWorld(
        settings={
            "num_threads": 1,
            "max_bodies": len(scene.houses) + bodies + 2,
            "max_pairs": 1024,
            "max_contact_constraints": 1024,
        }
    )
    _add_ground(world, scene)
    boxes = [
        (
            (box.x, (box.bottom + box.top) / 2, box.z),
            UPRIGHT,
            culverin.SHAPE_BOX,
            (box.width / 2, (box.top - box.bottom) / 2, box.depth / 2),
        )
        for box in HOUSE
    ]
    houses = {
        world.create_compound_body(
            (house.x, house.y, house.z),
            (0, math.sin(house.yaw_rad / 2), 0, math.cos(house.yaw_rad / 2)),
            boxes,
            motion=culverin.MOTION_STATIC,
        ): house
        for house in scene.houses
    }
    # A step of no time adds the bodies and optimises the broad phase.
    world.step(0)
    return JoltScene(world, houses)


def _add_ground(world: culverin.PhysicsWorld, scene: Suburb) -> None:
    """As a mesh, on which characters, casts and steps are all quicker than on a heightfield."""
    heights = scene.heights_mm / 1000
    spacing_m = scene.side_m / (len(heights) - 1)
    z, x = np.indices(heights.shape) * spacing_m
    numbers = np.arange(heights.size, dtype=np.uint32).reshape(heights.shape)
    south_west, north_east = numbers[:-1, :-1], numbers[1:, 1:]
    triangles = np.stack(
        [south_west, north_east, numbers[:-1, 1:], south_west, numbers[1:, :-1], north_east], -1
    )
    corners = np.stack([x, heights, z], -1).astype(np.float32)
    world.create_mesh_body((0, 0, 0), UPRIGHT, corners.tobytes(), triangles.tobytes())
