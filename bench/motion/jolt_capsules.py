"""A capsule cast against a mesh, by Jolt."""

from collections.abc import Iterator
from itertools import starmap

import culverin

from bench.contest import Size
from bench.jolt_scene import UPRIGHT
from bench.motion.capsules import HALF_AXIS_M, Casts
from bench.motion.rows import Sides
from bench.scenes.temples import temples
from world._sweep import CLEARANCE_M


def sides(size: Size) -> Iterator[Sides]:
    scene, world = temples(size), culverin.PhysicsWorld(settings={"num_threads": 1, "max_bodies": 2})
    world.create_mesh_body((0, 0, 0), UPRIGHT, scene.vertices.tobytes(), scene.indices.tobytes())
    world.step(0)
    casts = Casts.among(scene, size)
    arguments = [
        (culverin.SHAPE_CAPSULE, cast.middle, UPRIGHT, cast.way, (HALF_AXIS_M, CLEARANCE_M))
        for cast in casts.each
    ]
    yield casts.against(lambda: starmap(world.shapecast, arguments), lambda hit: hit[1])
