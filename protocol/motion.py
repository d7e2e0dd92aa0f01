"""Where a thing is, worked out from its components and the clock alone."""

import bisect
import math

from attrs import evolve

from protocol.blueprints import AssetPart
from protocol.components import Journey, PartMotion, PartState, Physics, Transform, Waypoint
from protocol.geometry import AXES, about_axis, add, compose, facing, rotate, scaled
from protocol.limits import TICKS_PER_SECOND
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


def flight_position(physics: Physics, ticks: int) -> WorldPosition:
    """For an arc or a roll under way. It stands at its end until the server says what comes next."""
    origin, velocity, acceleration, seconds = _flight(physics, ticks)
    return add(origin, scaled(add(velocity, scaled(acceleration, seconds / 2)), seconds))


def flight_velocity(physics: Physics, ticks: int) -> WorldPosition:
    _, velocity, acceleration, seconds = _flight(physics, ticks)
    return add(velocity, scaled(acceleration, seconds))


def flight_acceleration(physics: Physics) -> WorldPosition:
    """A roll's is given. An arc's is its gravity."""
    return physics.acceleration or WorldPosition(0.0, -physics.gravity_meters_per_second_squared, 0.0)


def flight_end_ticks(physics: Physics) -> int:
    return (physics.start_time_ticks or 0) + math.ceil((physics.duration_seconds or 0) * TICKS_PER_SECOND)


def transform_at(
    transform: Transform, journey: Journey | None, physics: Physics | None, ticks: int
) -> Transform:
    """Where an entity with these components is."""
    if journey is not None:
        return Transform(
            journey_position(journey, ticks), journey_rotation(journey, ticks, transform.rotation)
        )
    if physics is not None and physics.origin is not None:
        return Transform(flight_position(physics, ticks), transform.rotation)
    return transform


def part_value(motion: PartMotion, ticks: int) -> float:
    """A turn in degrees, or a slide in metres. With no end, the rate's sign gives the direction."""
    moved = motion.rate * max(0, ticks - motion.start_time_ticks) / TICKS_PER_SECOND
    if motion.to is None:
        return motion.from_ + moved
    way = motion.to - motion.from_
    return motion.to if moved >= abs(way) else motion.from_ + math.copysign(moved, way)


def posed_part(part: AssetPart, state: PartState, ticks: int) -> AssetPart:
    """A part slid along, and then turned about, its own axes. Its children follow as they always do."""
    position, rotation = part.position, part.rotation
    if state.slide is not None:
        position = add(
            position, rotate(rotation, scaled(AXES[state.slide.axis], part_value(state.slide, ticks)))
        )
    if state.turn is not None:
        turn = about_axis(AXES[state.turn.axis], math.radians(part_value(state.turn, ticks)))
        rotation = compose(rotation, turn)
    return evolve(part, position=position, rotation=rotation)


def _flight(physics: Physics, ticks: int) -> tuple[WorldPosition, WorldPosition, WorldPosition, float]:
    if physics.origin is None or physics.velocity is None:
        raise ValueError("this thing is at rest; its transform says where")
    elapsed = (ticks - (physics.start_time_ticks or 0)) / TICKS_PER_SECOND
    seconds = min(max(elapsed, 0.0), physics.duration_seconds or 0.0)
    return physics.origin, physics.velocity, flight_acceleration(physics), seconds
