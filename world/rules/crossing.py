"""A moving thing has one event pending: at the next chunk border, or else at the end of its motion."""

import bisect
from collections.abc import Sequence

from attrs import evolve

from protocol.components import Journey, Physics, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.motion import flight_end_ticks, flight_position
from protocol.rides import Drive, Riding
from protocol.routes import Lap
from world._chunks import chunk_at
from world._journeys import leaving_ticks
from world.core.area import Area
from world.core.changes import Disturbance
from world.core.entity import (
    Braking,
    Carried,
    Course,
    Entity,
    Goal,
    Hopping,
    Leap,
    LegEnd,
    Newcomer,
    Onward,
    Seeking,
    Startled,
    Straining,
    Thrower,
    Thwarted,
    Visiting,
)
from world.core.records import Event
from world.core.residents import FEELING_M
from world.core.tracks import areas_ahead
from world.core.world import World

JOURNEY_EVENT = "journey"
FLIGHT_EVENT = "flight"
SEARCH_EVENT = "search"
DRIVE_EVENT = "drive"
FRIGHT_EVENT = "fright"
DRIVING = Drive, LegEnd, Braking, Hopping, Straining
# The least gap between an event and one that it schedules, so that time always goes on.
SOONEST_TICKS = TICKS_PER_SECOND // 1000
_MOTION_EVENTS = JOURNEY_EVENT, FLIGHT_EVENT, SEARCH_EVENT, DRIVE_EVENT, FRIGHT_EVENT
_UNDER_WAY = (
    Journey,
    Onward,
    Visiting,
    Goal,
    Seeking,
    Thwarted,
    Course,
    Thrower,
    Newcomer,
    Carried,
    Riding,
    Lap,
    Startled,
    *DRIVING,
)


def travel_on(world: World, entity: Entity) -> None:
    """Notes where a mover has got to on its journey, or else in its flight."""
    entity = world.entities.put(entity.having(entity.transform_at(world.now)))
    if journey := entity.get(Journey):
        event, due = JOURNEY_EVENT, leaving_ticks(journey, world.now)
    else:
        event, due = FLIGHT_EVENT, _flying_out_ticks(entity, world.now)
    world.schedule.set(event, entity.id, max(due, world.now + SOONEST_TICKS))


def _flying_out_ticks(entity: Entity, now: int) -> int:
    """Or else its end. Seen from above, an arc or a roll goes straight."""
    chunk, physics = entity.chunk, entity[Physics]

    def has_left(ticks: int) -> bool:
        at = flight_position(physics, ticks)
        return chunk_at(at.x, at.z) != chunk

    end = flight_end_ticks(physics)
    if end <= now or not has_left(end):
        return end
    return now + bisect.bisect_left(range(now, end), True, key=has_left)


def halted(world: World, entity: Entity, at: Transform | None = None) -> Entity:
    """The entity standing where it has got to, for the caller to put. Its motion, search or ride is ended."""
    world.schedule.cancel_each(_MOTION_EVENTS, entity.id)
    still = entity.having(at or entity.transform_at(world.now), without=_UNDER_WAY)
    if not entity.is_flying:
        return still
    at_rest = evolve(
        entity[Physics],
        origin=None,
        start_time_ticks=None,
        velocity=None,
        duration_seconds=None,
        spin=None,
        acceleration=None,
    )
    return still.having(at_rest, without=(Leap,))


def abandon_motion(world: World, entity: Entity, _: Event) -> None:
    world.entities.put(halted(world, entity))


def felt_areas(disturbance: Disturbance) -> list[Area]:
    return [area.grown(FEELING_M) for area in disturbance.areas]


def has_yet_to_cross(world: World, entity: Entity, areas: Sequence[Area]) -> bool:
    return any(ahead.overlaps(area) for ahead in areas_ahead(entity, world.now) for area in areas)
