"""One cast of the walker's capsule, by rapier3d."""

from collections.abc import Iterator
from itertools import starmap

import rapier3d as rapier

from bench.contest import Size
from bench.motion.rows import Sides
from bench.motion.walks import (
    BAND_HALF_AXIS_M,
    BAND_MIDDLE_M,
    Contact,
    check_casts,
    our_walks,
    routes_through,
)
from bench.rapier_scene import Ground, rapier_scene, vector
from bench.scenes.suburb import suburb
from world._sweep import CLEARANCE_M


def sides(size: Size) -> Iterator[Sides]:
    scene = suburb(size)
    routes, peer = routes_through(scene, size), rapier_scene(scene, Ground.MESH)
    capsule = rapier.SharedShape.capsule_y(BAND_HALF_AXIS_M, CLEARANCE_M)
    options = rapier.ShapeCastOptions(max_time_of_impact=1.0)
    casts = [
        (
            rapier.Isometry3(vector(route.x, route.y + BAND_MIDDLE_M, route.z)),
            vector(*route.way(scene)),
            capsule,
            options,
        )
        for route in routes
    ]

    def contact(handle: rapier.ColliderHandle, hit: rapier.ShapeCastHit) -> Contact:
        point, normal = ((each.x, each.y, -each.z) for each in (hit.witness1, hit.normal1))
        return Contact(hit.time_of_impact, peer.houses.get(handle), point, normal)

    yield Sides(
        operations=len(routes),
        ours=our_walks(scene, routes),
        theirs=lambda: starmap(peer.queries.cast_shape, casts),
        check=lambda walks, hits: check_casts(routes, walks, [hit and contact(*hit) for hit in hits]),
    )
