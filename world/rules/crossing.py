"""A moving thing has one event pending: at the next chunk border, or else at the end of its motion."""

import bisect
from collections.abc import Sequence

from attrs import evolve

from protocol.components import Journey, Physics
from protocol.limits import CHUNK_SIZE_M, TICKS_PER_SECOND
from protocol.motion import journey_position
from protocol.values import ChunkId
from world.core.area import Area
from world.core.changes import Disturbance
from world.core.entity import Carried, Course, Entity, Goal, Newcomer, Seeking, Thwarted
from world.core.records import Event
from world.core.residents import FEELING_M
from world.core.tracks import areas_ahead
from world.core.world import World

JOURNEY_EVENT = "journey"
FLIGHT_EVENT = "flight"
SEARCH_EVENT = "search"
# The least gap between an event and one that it schedules, so that time always goes on.
SOONEST_TICKS = TICKS_PER_SECOND // 1000


def travel_on(world: World, entity: Entity, event: str, corner_ticks: Sequence[int]) -> None:
    """Notes where a mover has got to. Seen from above, it goes straight between `corner_ticks`."""
    entity = world.entities.put(entity.having(entity.transform_at(world.now)))
    chunk, journey = entity.chunk, entity.get(Journey)

    def has_left(ticks: int) -> bool:
        at = journey_position(journey, ticks) if journey else entity.transform_at(ticks).position
        return ChunkId.containing(at.x, at.z) != chunk

    due, inside = corner_ticks[-1], world.now
    for corner in corner_ticks[bisect.bisect_right(corner_ticks, world.now) :]:
        if has_left(corner):
            guess = _leaving_ticks(journey, chunk, inside, corner) if journey else inside
            if inside < guess - 2 < corner - 4 and has_left(guess + 2) and not has_left(guess - 2):
                inside, corner = guess - 2, guess + 2
            due = inside + bisect.bisect_left(range(inside, corner), True, key=has_left)
            break
        inside = corner
    world.schedule.set(event, entity.id, max(due, world.now + SOONEST_TICKS))


def _leaving_ticks(journey: Journey, chunk: ChunkId, inside: int, outside: int) -> int:
    """To within rounding, for two times on one straight line."""
    a, b = journey_position(journey, inside), journey_position(journey, outside)
    shares = [
        ((index + (end > start)) * CHUNK_SIZE_M - start) / (end - start)
        for index, start, end in ((chunk.x, a.x, b.x), (chunk.z, a.z, b.z))
        if end != start
    ]
    return inside + round((outside - inside) * min(shares, default=0))


def halted(world: World, entity: Entity) -> Entity:
    """The entity standing where it has got to, for the caller to put. Its motion or search is cancelled."""
    for event in (JOURNEY_EVENT, FLIGHT_EVENT, SEARCH_EVENT):
        world.schedule.cancel(event, entity.id)
    under_way = Journey, Goal, Seeking, Thwarted, Course, Newcomer, Carried
    still = entity.having(entity.transform_at(world.now), without=under_way)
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
    return still.having(at_rest)


def abandon_motion(world: World, entity: Entity, _: Event) -> None:
    world.entities.put(halted(world, entity))


def felt_areas(disturbance: Disturbance) -> list[Area]:
    return [area.grown(FEELING_M) for area in disturbance.areas]


def has_yet_to_cross(world: World, entity: Entity, areas: Sequence[Area]) -> bool:
    return any(ahead.overlaps(area) for ahead in areas_ahead(entity, world.now) for area in areas)
