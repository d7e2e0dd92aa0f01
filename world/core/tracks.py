"""An entity's motion, in the form in which the crowd indexes it."""

import enum
import math
from collections.abc import Iterator

from protocol.components import Journey, Movement, Physics
from protocol.motion import flight_acceleration, flight_end_ticks, flight_position
from protocol.rides import Drive, Rideable, Riding, Seats
from protocol.routes import Lap, Roam, Route
from protocol.values import WorldPosition
from world import _legs
from world._crowd import Crowd
from world._entity import HasAny
from world._journeys import corners_ahead, packed_stretches_of, stretches_of
from world.core.area import Area, line_areas
from world.core.catalogue import Design
from world.core.entity import Carried, Entity, Newcomer, Parked, Seeking
from world.core.laps import corners_of, unrolled

Stretch = tuple[float, float, float, float, float, float, float, float, float, float]
"""When it ends, in seconds after the track's start; then its own starting position, velocity and acceleration."""

NEVER_TICKS = 2**62
_STILL = (0.0, 0.0, 0.0)


class Mover(enum.IntFlag):
    WEIGHTLESS = 0
    FLYING = enum.auto()
    """In an arc or a roll."""
    WALKING = enum.auto()
    STANDING = enum.auto()
    LYING = enum.auto()
    DRIVING = enum.auto()


MEETS = {
    Mover.FLYING: Mover.FLYING | Mover.WALKING | Mover.STANDING | Mover.LYING,
    Mover.WALKING: Mover.WALKING | Mover.STANDING,
    Mover.DRIVING: Mover.WALKING | Mover.STANDING,
}
"""What each kind of mover is checked by."""
# A member of an enumeration is slow to look up.
_WEIGHTLESS, _WALKING, _DRIVING = Mover.WEIGHTLESS, Mover.WALKING, Mover.DRIVING
_moves_anyway, _is_borne = HasAny(Movement, Physics, Route, Roam).of, HasAny(Carried, Riding, Lap).of


def can_move(entity: Entity) -> bool:
    return _moves_anyway(entity) or entity.is_vehicle


def has_places(entity: Entity) -> bool:
    """For anybody to ride or sit in."""
    return entity.has(Rideable) or entity.has(Seats)


def mover_kind(entity: Entity) -> Mover:
    if not entity.has(Physics):
        return _DRIVING if entity.has(Drive) and not entity.has(Riding) else _WEIGHTLESS
    if _is_borne(entity):
        return _WEIGHTLESS
    if entity.is_flying:
        return Mover.FLYING
    if entity.has(Journey):
        return _WALKING
    return Mover.STANDING if entity.has(Movement) and not entity.has(Newcomer) else Mover.LYING


def has_same_motion(one: Entity, other: Entity) -> bool:
    if one.get(Drive) != other.get(Drive) or one.get(Lap) is not other.get(Lap):
        return False
    a, b = one.get(Journey), other.get(Journey)
    # Most changes of motion begin or end a journey, and that is quickly seen.
    if (a and a.end_time_ticks) != (b and b.end_time_ticks):
        return False
    if not (one.is_travelling or one.is_over(other)):
        return False
    return _motion_of(one) == _motion_of(other)


def _motion_of(entity: Entity) -> object:
    """All that a track depends on, and any search for a way, whose end is listened for as a journey's is."""
    where = entity.is_travelling or (entity.position, entity.get(Seeking))
    how = entity.get(Journey), entity.get(Physics), entity.get(Riding)
    return how, mover_kind(entity), entity.has(Parked), where


def track_of(entity: Entity, now: int = 0) -> tuple[int, list[Stretch]]:
    """When its motion started, and the stretches that make it up. A lap has no end, and is given from `now`."""
    if drive := entity.get(Drive):
        return drive.start_time_ticks, _legs.stretches_of(drive, entity.get(Riding))
    journey, physics = entity.get(Journey), entity.get(Physics)
    if lap := entity.get(Lap):
        journey = unrolled(lap, now)
    if journey is not None:
        return journey.start_time_ticks, stretches_of(journey)
    if physics is not None and physics.origin and physics.velocity:
        vectors = *triple(physics.origin), *triple(physics.velocity), *triple(flight_acceleration(physics))
        return physics.start_time_ticks or 0, [(physics.duration_seconds or 0.0, *vectors)]
    return track_standing_at(entity.position)


def track_standing_at(at: WorldPosition) -> tuple[int, list[Stretch]]:
    return 0, [(math.inf, at.x, at.y, at.z, *_STILL, *_STILL)]


def enter_track(crowd: Crowd, entity: Entity, design: Design) -> None:
    """Not for a thing on a lap."""
    stretches: list[Stretch] | bytes
    if drive := entity.get(Drive):
        start_ticks, stretches = drive.start_time_ticks, _legs.packed_stretches_of(drive, entity.get(Riding))
    elif journey := entity.get(Journey):
        start_ticks, stretches = journey.start_time_ticks, packed_stretches_of(journey)
    else:
        start_ticks, stretches = track_of(entity)
    kind = mover_kind(entity)
    crowd.add(
        entity.id, start_ticks, stretches, design.placement.reach_m, design.height_m, kind, MEETS.get(kind, 0)
    )


def areas_ahead(entity: Entity, from_ticks: int = 0) -> Iterator[Area]:
    """Small areas that together cover where an entity's origin has yet to go, as of `from_ticks`."""
    return line_areas(course_ahead(entity, from_ticks))


def course_ahead(entity: Entity, from_ticks: int = 0) -> list[tuple[float, float]]:
    """Seen from above, its origin goes straight from each of these to the next."""
    if journey := entity.get(Journey):
        return corners_ahead(journey, from_ticks)
    if drive := entity.get(Drive):
        return _legs.corners_ahead(drive, entity.get(Riding), from_ticks)
    if lap := entity.get(Lap):
        return corners_of(lap)
    here = entity.transform_at(from_ticks).position if entity.has(Physics) else entity.position
    if not entity.is_flying:
        return [(here.x, here.z)]
    end = flight_position(entity[Physics], flight_end_ticks(entity[Physics]))
    return [(here.x, here.z), (end.x, end.z)]


def triple(vector: WorldPosition) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z


def apart_m(a: Entity, b: Entity, ticks: int) -> float:
    return math.dist(*(triple(each.transform_at(ticks).position) for each in (a, b)))


def motion_end_ticks(traveller: Entity) -> int:
    """When its journey, or the leg that it is on, ends."""
    if journey := traveller.get(Journey):
        return journey.end_time_ticks
    if traveller.has(Lap):
        return NEVER_TICKS
    drive = traveller.get(Drive)
    return _legs.end_ticks(drive) if drive else flight_end_ticks(traveller[Physics])
