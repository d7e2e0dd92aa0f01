"""A capsule cast against a mesh, by rapier3d."""

from collections.abc import Iterator
from itertools import starmap

import rapier3d as rapier

from bench.contest import Size
from bench.motion.capsules import HALF_AXIS_M, Casts
from bench.motion.rows import Sides
from bench.scenes.temples import temples
from world._sweep import CLEARANCE_M


def sides(size: Size) -> Iterator[Sides]:
    scene, world = temples(size), rapier.PhysicsWorld()
    world.add_collider(rapier.Collider.trimesh(scene.vertices, scene.indices))
    world.update_query_pipeline()
    casts = Casts.among(scene, size)
    capsule = rapier.SharedShape.capsule_y(HALF_AXIS_M, CLEARANCE_M)
    options = rapier.ShapeCastOptions(max_time_of_impact=1.0)
    arguments = [
        (rapier.Isometry3(rapier.Vec3(*cast.middle)), rapier.Vec3(*cast.way), capsule, options)
        for cast in casts.each
    ]
    yield casts.against(
        lambda: starmap(world.query_pipeline.cast_shape, arguments), lambda hit: hit[1].time_of_impact
    )
