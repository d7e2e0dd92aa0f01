"""A whole 30 m walk through the suburb, against one cast of the walker's capsule along the same line.

The cast ends at its first contact. The walk follows the ground, climbs steps and goes on along walls.
"""

import math
import random
from collections.abc import Iterator
from itertools import starmap

import rapier3d as rapier
from attrs import frozen

from bench.contest import Contest, Disagreement, Size, require_close
from bench.rapier_scene import Ground, RapierScene, pose_of, rapier_scene, vector
from bench.scenes.suburb import BODY_HEIGHT_M, HOUSE, Suburb, suburb
from world._sweep import CLEARANCE_M, STEP_M, Sweeper, Walk

LENGTH_M = 30.0
# Measured square to the wall, since a grazing line magnifies any difference along itself.
_TOLERANCE_M = 0.002

Hit = tuple[rapier.ColliderHandle, rapier.ShapeCastHit] | None


@frozen
class Route:
    x: float
    y: float
    z: float
    to_x: float
    to_z: float


def contests(size: Size) -> Iterator[Contest[Walk, Hit]]:
    scene = suburb(size)
    routes = _routes(scene, 1000 if size is Size.FULL else 60)
    sweeper = Sweeper(scene.space)
    walks = [(route.x, route.y, route.z, route.to_x, route.to_z, BODY_HEIGHT_M) for route in routes]

    peer = rapier_scene(scene, Ground.MESH)
    # The band that we sweep: from a step above the feet to the top of the head.
    capsule = rapier.SharedShape.capsule_y((BODY_HEIGHT_M - STEP_M) / 2 - CLEARANCE_M, CLEARANCE_M)
    options = rapier.ShapeCastOptions(max_time_of_impact=1.0)
    casts = [(*_start_and_way(scene, route), capsule, options) for route in routes]

    yield Contest(
        work="a whole 30 m walk; one capsule cast",
        peer="rapier3d",
        target=1,
        operations=len(routes),
        ours=lambda: starmap(sweeper.walk, walks),
        theirs=lambda: starmap(peer.queries.cast_shape, casts),
        check=lambda ours, theirs: _check(peer, routes, ours, theirs),
    )


def _routes(scene: Suburb, count: int) -> list[Route]:
    chance = random.Random(4)
    routes: list[Route] = []
    while len(routes) < count:
        x, z = (chance.uniform(LENGTH_M + 1, scene.side_m - LENGTH_M - 1) for _ in range(2))
        y = scene.space.surface(x, scene.space.ground(x, z), z)
        bearing = chance.uniform(0, math.tau)
        if scene.has_room(x, y, z):
            routes.append(Route(x, y, z, x + LENGTH_M * math.sin(bearing), z + LENGTH_M * math.cos(bearing)))
    return routes


def _start_and_way(scene: Suburb, route: Route) -> tuple[rapier.Isometry3, rapier.Vec3]:
    rise = scene.space.ground(route.to_x, route.to_z) - route.y
    return (
        rapier.Isometry3(vector(route.x, route.y + (STEP_M + BODY_HEIGHT_M) / 2, route.z)),
        vector(route.to_x - route.x, rise, route.to_z - route.z),
    )


def _check(peer: RapierScene, routes: list[Route], walks: list[Walk], hits: list[Hit]) -> None:
    """A walk leaves its line where the cast meets a wall, and never before the cast meets something."""
    errors_m, walls = [], 0
    for route, walk, hit in zip(routes, walks, hits, strict=True):
        straight_m = _straight_m(route, walk)
        if hit is None:
            errors_m.append(straight_m - LENGTH_M)
            continue
        handle, contact = hit
        beyond_m = straight_m - contact.time_of_impact * LENGTH_M
        if _is_on_wall(peer, handle, contact):
            way = vector(route.to_x - route.x, 0, route.to_z - route.z)
            errors_m.append(beyond_m * abs(contact.normal1.dot(way)) / LENGTH_M)
            walls += 1
        else:
            # A cast goes straight, and so can clip a rise or a doorstep that feet go over.
            errors_m.append(min(beyond_m, 0))
    require_close("our first contact and the cast's", errors_m, [0] * len(routes), _TOLERANCE_M)
    if walls < len(routes) / 3:
        raise Disagreement(f"only {walls} of {len(routes)} casts met a wall")


def _straight_m(route: Route, walk: Walk) -> float:
    """How far a walk goes before it stops or turns."""
    east, north = (route.to_x - route.x) / LENGTH_M, (route.to_z - route.z) / LENGTH_M
    along = 0.0
    for x, _, z, _ in walk.points:
        if abs((x - route.x) * north - (z - route.z) * east) > 1e-9:
            break
        along = (x - route.x) * east + (z - route.z) * north
    return along


def _is_on_wall(peer: RapierScene, handle: rapier.ColliderHandle, contact: rapier.ShapeCastHit) -> bool:
    if handle not in peer.houses:
        return False
    point = pose_of(peer.houses[handle]).inverse().transform_point(contact.witness1)
    return any(
        abs(point.x - box.x) <= box.width / 2 + _TOLERANCE_M
        and abs(-point.z - box.z) <= box.depth / 2 + _TOLERANCE_M
        for box in HOUSE
        if box.is_wall
    )
