"""Where a thing is, worked out from its components and the clock alone."""

import bisect

from protocol.components import Journey, Waypoint
from protocol.geometry import facing
from protocol.values import WorldPosition, WorldRotation


def journey_leg(journey: Journey, ticks: int) -> tuple[Waypoint, Waypoint]:
    """The two waypoints that `ticks` falls between, or the nearest pair if it is outside the journey."""
    points = journey.waypoints
    after = bisect.bisect_right(points, ticks, 1, len(points) - 1, key=lambda point: point.ticks)
    return points[after - 1], points[after]


def journey_position(journey: Journey, ticks: int) -> WorldPosition:
    a, b = journey_leg(journey, ticks)
    if ticks >= b.ticks:
        return WorldPosition(b.x, b.y, b.z)
    share = max(0, ticks - a.ticks) / (b.ticks - a.ticks)
    return WorldPosition(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)


def journey_rotation(journey: Journey, ticks: int, otherwise: WorldRotation) -> WorldRotation:
    """A traveller faces the way it goes. Going straight up or down, it faces `otherwise`."""
    a, b = journey_leg(journey, ticks)
    return otherwise if (a.x, a.z) == (b.x, b.z) else facing(b.x - a.x, b.z - a.z)
