"""The walks, and how a cast is checked against them."""

import math
import random
from collections.abc import Callable, Iterator
from itertools import starmap

from attrs import frozen

from bench.contest import Disagreement, Size, require_close
from bench.scenes.suburb import BODY_HEIGHT_M, HOUSE, House, Suburb
from world._sweep import CLEARANCE_M, STEP_M, Sweeper, Walk

LENGTH_M = 30.0
# The capsule is the band that we sweep: from a step above the feet to the top of the head.
BAND_MIDDLE_M = (STEP_M + BODY_HEIGHT_M) / 2
BAND_HALF_AXIS_M = (BODY_HEIGHT_M - STEP_M) / 2 - CLEARANCE_M
# Measured square to the wall, since a grazing line magnifies any difference along itself.
_TOLERANCE_M = 0.002

Vector = tuple[float, float, float]


@frozen
class Route:
    x: float
    y: float
    z: float
    to_x: float
    to_z: float

    def way(self, scene: Suburb) -> Vector:
        return self.to_x - self.x, scene.space.ground(self.to_x, self.to_z) - self.y, self.to_z - self.z


@frozen
class Contact:
    """Where a cast ends, in our axes."""

    share: float
    """Of the way."""
    house: House | None
    point: Vector
    normal: Vector


def routes_through(scene: Suburb, size: Size) -> list[Route]:
    chance = random.Random(4)
    routes: list[Route] = []
    while len(routes) < (1000 if size is Size.FULL else 60):
        x, z = (chance.uniform(LENGTH_M + 1, scene.side_m - LENGTH_M - 1) for _ in range(2))
        y = scene.space.surface(x, scene.space.ground(x, z), z)
        bearing = chance.uniform(0, math.tau)
        if scene.has_room(x, y, z):
            routes.append(Route(x, y, z, x + LENGTH_M * math.sin(bearing), z + LENGTH_M * math.cos(bearing)))
    return routes


def our_walks(scene: Suburb, routes: list[Route]) -> Callable[[], Iterator[Walk]]:
    sweeper = Sweeper(scene.space)
    asks = [(route.x, route.y, route.z, route.to_x, route.to_z, BODY_HEIGHT_M) for route in routes]
    return lambda: starmap(sweeper.walk, asks)


def check_casts(routes: list[Route], walks: list[Walk], contacts: list[Contact | None]) -> None:
    """A walk leaves its line where the cast meets a wall, and never before the cast meets something."""
    errors_m, walls = [], 0
    for route, walk, contact in zip(routes, walks, contacts, strict=True):
        beyond_m = straight_m(route, walk) - (contact.share if contact else 1) * LENGTH_M
        if contact is None:
            errors_m.append(beyond_m)
        elif _is_on_wall(contact):
            east, _, north = contact.normal
            closing = abs(east * (route.to_x - route.x) + north * (route.to_z - route.z)) / LENGTH_M
            errors_m.append(beyond_m * closing)
            walls += 1
        else:
            # A cast goes straight, and so can clip a rise or a doorstep that feet go over.
            errors_m.append(min(beyond_m, 0))
    require_close("our first contact and the cast's", errors_m, [0] * len(routes), _TOLERANCE_M)
    if walls < len(routes) / 3:
        raise Disagreement(f"only {walls} of {len(routes)} casts met a wall")


def straight_m(route: Route, walk: Walk) -> float:
    """How far a walk goes before it stops or turns."""
    east, north = (route.to_x - route.x) / LENGTH_M, (route.to_z - route.z) / LENGTH_M
    along = 0.0
    for x, _, z, _ in walk.points:
        if abs((x - route.x) * north - (z - route.z) * east) > 1e-9:
            break
        along = (x - route.x) * east + (z - route.z) * north
    return along


def _is_on_wall(contact: Contact) -> bool:
    if (house := contact.house) is None:
        return False
    east, north = contact.point[0] - house.x, contact.point[2] - house.z
    sine, cosine = math.sin(house.yaw_rad), math.cos(house.yaw_rad)
    return any(
        abs(east * cosine - north * sine - box.x) <= box.width / 2 + _TOLERANCE_M
        and abs(east * sine + north * cosine - box.z) <= box.depth / 2 + _TOLERANCE_M
        for box in HOUSE
        if box.is_wall
    )
