"""Jolt's character stepped along each walk, and one cast of the walker's capsule."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import starmap

import culverin
import numpy as np
import shapely

from bench.contest import Disagreement, Size, require_close
from bench.jolt_scene import UPRIGHT, jolt_scene
from bench.motion.rows import Sides
from bench.motion.walks import (
    BAND_HALF_AXIS_M,
    BAND_MIDDLE_M,
    LENGTH_M,
    Contact,
    Route,
    Vector,
    check_casts,
    our_walks,
    routes_through,
    straight_m,
)
from bench.scenes.suburb import BODY_HEIGHT_M, HOUSE, Suburb, suburb
from world._sweep import CLEARANCE_M, STEP_M, Walk

_SETTLERS_M_PER_S = 1.4
_STEP_S = 1 / 30
_STEPS = round(LENGTH_M / _SETTLERS_M_PER_S / _STEP_S)
_STEPS_BETWEEN_LOOKS = 30
_STUCK_M = 0.05
# A character on the ground is given one step's gravity, as in Jolt's own sample.
_SINKING_M_PER_S = 9.81 * _STEP_S
# Jolt keeps a character this far from everything.
_PADDING_M = 0.02
# Sinking makes it drift down each slope.
_DRIFT_M = 1.0
_MOST_SHARE_ELSEWHERE = 0.05


class Walker:
    """The world is never stepped, since nothing else in it moves."""

    def __init__(self, scene: Suburb) -> None:
        self._world = jolt_scene(scene).world
        self._character = self._world.create_character(
            (0, 0, 0), BODY_HEIGHT_M, CLEARANCE_M - _PADDING_M, STEP_M, 45
        )

    def walk(self, route: Route) -> Vector:
        move, velocity = self._character.move, self._start(route)
        for _ in range(_STEPS):
            move(velocity, _STEP_S)
        return self._position()

    def walk_until_stuck(self, route: Route) -> Vector:
        move, velocity, at = self._character.move, self._start(route), self._position()
        for done in range(0, _STEPS, _STEPS_BETWEEN_LOOKS):
            for _ in range(min(_STEPS_BETWEEN_LOOKS, _STEPS - done)):
                move(velocity, _STEP_S)
            before, at = at, self._position()
            if math.dist(before, at) < _STUCK_M:
                break
        return at

    def track(self, route: Route) -> shapely.LineString:
        """The walk again, seen from above. Reading every position is no part of what is timed."""
        velocity, points = self._start(route), [(route.x, route.z)]
        for _ in range(_STEPS):
            self._character.move(velocity, _STEP_S)
            points.append(self._position()[::2])
        return shapely.LineString(points)

    def _start(self, route: Route) -> Vector:
        self._character.set_position((route.x, route.y + BODY_HEIGHT_M / 2 + _PADDING_M, route.z))
        seconds = _STEPS * _STEP_S
        return (route.to_x - route.x) / seconds, -_SINKING_M_PER_S, (route.to_z - route.z) / seconds

    def _position(self) -> Vector:
        x, y, z = self._character.get_position()
        return x, y - BODY_HEIGHT_M / 2, z


def sides(size: Size) -> Iterator[Sides]:
    scene = suburb(size)
    routes = routes_through(scene, size)
    yield from _stepped(scene, routes[: 200 if size is Size.FULL else 24])
    peer = jolt_scene(scene)
    capsule = BAND_HALF_AXIS_M, CLEARANCE_M
    casts = [
        (
            culverin.SHAPE_CAPSULE,
            (route.x, route.y + BAND_MIDDLE_M, route.z),
            UPRIGHT,
            route.way(scene),
            capsule,
        )
        for route in routes
    ]

    def contact(body: int, share: float, point: Vector, normal: Vector) -> Contact:
        return Contact(share, peer.houses.get(body), point, normal)

    yield Sides(
        operations=len(routes),
        ours=our_walks(scene, routes),
        theirs=lambda: starmap(peer.world.shapecast, casts),
        check=lambda walks, hits: check_casts(routes, walks, [hit and contact(*hit) for hit in hits]),
    )


def _stepped(scene: Suburb, routes: list[Route]) -> Iterator[Sides]:
    walker = Walker(scene)
    tracks = [walker.track(route) for route in routes]
    for walk in walker.walk, walker.walk_until_stuck:
        yield Sides(
            operations=len(routes),
            ours=our_walks(scene, routes),
            theirs=partial(map, walk, routes),
            check=lambda walks, ends: _check(scene, routes, walks, ends, tracks),
        )


def _check(
    scene: Suburb,
    routes: list[Route],
    walks: list[Walk],
    ends: list[Vector],
    tracks: list[shapely.LineString],
) -> None:
    """After the first wall the two follow different rules: ours slides twice at most, and never turns back."""
    off_track_m = shapely.distance(tracks, shapely.points(np.array(ends)[:, ::2]))
    require_close("the character's end and its track", off_track_m, [0] * len(routes), _STUCK_M)

    ours = [shapely.LineString([point[:3:2] for point in (walk.points[0], *walk.points)]) for walk in walks]
    for whose, lines in ("our walk", ours), ("the character", tracks):
        if (crossings := _walls(scene).query(lines, "intersects")).size:
            raise Disagreement(f"{whose} passes a wall on route {crossings[0, 0]}")

    apart_m = []
    for route, walk, end, line, track in zip(routes, walks, ends, ours, tracks, strict=True):
        if walk.obstacle:
            apart_m.append(track.distance(line.interpolate(straight_m(route, walk))))
        else:
            apart_m.append(math.dist(walk.points[-1][:3], end))
    # One of the two can graze a corner that the other clears.
    if (elsewhere := sum(not gap_m <= _DRIFT_M for gap_m in apart_m)) > len(routes) * _MOST_SHARE_ELSEWHERE:
        raise Disagreement(
            f"{elsewhere} of {len(routes)} walks first meet a wall, or end clear, somewhere else"
        )


def _walls(scene: Suburb) -> shapely.STRtree:
    signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    drawn = np.array(
        [signs * (box.width / 2, box.depth / 2) + (box.x, box.z) for box in HOUSE if box.is_wall]
    )
    corners = []
    for house in scene.houses:
        sine, cosine = math.sin(house.yaw_rad), math.cos(house.yaw_rad)
        corners.append(drawn @ np.array([(cosine, -sine), (sine, cosine)]) + (house.x, house.z))
    return shapely.STRtree(np.asarray(shapely.polygons(np.concatenate(corners))))
