"""The components of things that go round by the clock, and where such a thing is."""

import bisect
from collections.abc import Sequence

from attrs import frozen

from protocol.components import Component, Transform, Waypoint
from protocol.geometry import facing
from protocol.values import WorldPosition, WorldRotation
from protocol.wire import at_most

MAX_ROUTE_POINTS = 64


@frozen
class RoutePoint:
    """A corner of a route, in metres."""

    x: float
    z: float
    wait_seconds: float = 0.0
    """How long it stands here, each time that it comes."""


@frozen
class Route(Component):
    """What a thing is to follow. Only `lap` says where it is, and one with no `lap` has left its route."""

    key = "route"
    points: tuple[RoutePoint, ...] = at_most(MAX_ROUTE_POINTS)
    """In a design, from where and how it is built. Anywhere else, in the world."""
    speed_meters_per_second: float | None = None
    """Measured on the level. If null, that of its `movement`, or else 1.4."""
    altitude_meters: float | None = None
    """Above the ground or the sea. If null, it walks."""
    mode: str = "loop"
    """`loop` goes from the last point to the first. `shuttle` goes back the way that it came."""
    offset_meters: float = 0.0
    """How far along the route it starts."""


@frozen
class Roam(Component):
    """Lets a thing wander about a habitat, on a `route` that the server draws, and run from whoever comes close."""

    key = "roam"
    radius_meters: float = 12.0
    speed_meters_per_second: float = 0.8
    flee_range_meters: float = 6.0
    """At 0 it never runs."""
    flee_speed_meters_per_second: float = 5.0
    settle_after_seconds: float = 4.0
    """How long it stands after running."""
    centre: WorldPosition | None = None
    """Where it was built. Set by the server, never by a design."""


@frozen
class Lap(Component):
    """Present while a thing goes round. At time t it is `(t - start_time_ticks) mod period_ticks` into the lap.

    It faces the way that it goes, and while it waits, the way that it last went. Whoever is aboard has the same one.
    """

    key = "lap"
    start_time_ticks: int
    """A time at which it is at the first waypoint. It may be negative."""
    period_ticks: int
    waypoints: tuple[Waypoint, ...]
    """Straight lines, with ticks from 0 to `period_ticks`. It ends where it begins. A wait is two in one place."""
    approach: tuple[Waypoint, ...] = ()
    """Followed in place of the lap until the time of its last waypoint. Its ticks are the clock's own."""
    blocked: str | None = None
    """What is in the way, while it goes to and fro on only a part of its route."""


def lap_transform(lap: Lap, ticks: int, otherwise: WorldRotation) -> Transform:
    """Until it has gone any way on the level, it faces `otherwise`. For a rider, pass this to `rider_transform`."""
    is_approaching = bool(lap.approach) and ticks < lap.approach[-1].ticks
    points = lap.approach if is_approaching else lap.waypoints
    if not is_approaching:
        ticks = (ticks - lap.start_time_ticks) % lap.period_ticks
    after = bisect.bisect_right(points, ticks, 1, len(points) - 1, key=lambda point: point.ticks)
    a, b = points[after - 1], points[after]
    share = max(0, ticks - a.ticks) / (b.ticks - a.ticks)
    at = WorldPosition(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)
    return Transform(at, _last_faced(points, after, not is_approaching) or otherwise)


def _last_faced(points: Sequence[Waypoint], after: int, wraps: bool) -> WorldRotation | None:
    for end in range(after, after - len(points) if wraps else 0, -1):
        a, b = points[end - 1], points[end]
        if (a.x, a.z) != (b.x, b.z):
            return facing(b.x - a.x, b.z - a.z)
    return None
