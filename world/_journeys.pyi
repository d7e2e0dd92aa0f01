from protocol.components import Journey, Transform, Waypoint
from protocol.values import WorldRotation

def timed_journey(
    points: list[tuple[float, float, float, float]], speed: float, in_water: bool, start_ticks: int
) -> Journey:
    """Along the points of a `Walk`, whose waypoints are at least a tick apart."""

def transform_on(journey: Journey, ticks: int, rotation: WorldRotation) -> Transform:
    """Going straight up or down, a traveller keeps `rotation`."""

def leg_at(journey: Journey, ticks: int) -> tuple[Waypoint, Waypoint]: ...
def leaving_ticks(journey: Journey, now: int) -> int:
    """The first tick at which it is in another chunk than it is now, or else its end."""

def corners_ahead(journey: Journey, ticks: int) -> list[tuple[float, float]]:
    """The X and Z of where it is, and of each waypoint still to come."""

def stretches_of(
    journey: Journey,
) -> list[tuple[float, float, float, float, float, float, float, float, float, float]]:
    """As a `Crowd` takes them."""

def packed_stretches_of(journey: Journey) -> bytes: ...
