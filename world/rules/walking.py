"""Journeys. Each is solved once, and costs one event, plus one for each chunk border that it crosses."""

import bisect
import math
from collections.abc import Sequence
from itertools import pairwise

from protocol.actions import MoveEntity, StopEntity, TeleportEntity
from protocol.components import Journey, Movement, Transform, Waypoint
from protocol.limits import HIGHEST_Y_M, MAX_JOURNEY_M, SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.motion import journey_position
from protocol.values import ChunkId, EntityId, Permission, WorldPosition
from world._sweep import Obstacle, Walk
from world.core.area import Area, journey_areas
from world.core.entities import FEELING_M
from world.core.entity import Entity, Goal
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import EventRule, World
from world.rules.authority import name_of, require_permission
from world.rules.bounds import require_in_world, require_within_reach
from world.rules.standing import body_height_m, cannot_swim, stance_at, swims, why_blocked

JOURNEY_EVENT = "journey"
SWIM_SHARE_OF_WALK = 0.45
_SAME_PLACE_M = 1e-6
_SOONEST_TICKS = TICKS_PER_SECOND // 1000


def move_entity(world: World, actor: Actor, action: MoveEntity) -> Outcome:
    entity, to = _require_mover(world, actor, action.entity), action.destination
    require_within_reach("Destination", to)
    here = _footing_now(world, entity)
    distance_m = math.hypot(to.x - here.position.x, to.z - here.position.z)
    if distance_m > MAX_JOURNEY_M:
        raise Refusal(
            f"Destination is {distance_m:,.0f} m away, and a journey is at most {MAX_JOURNEY_M / 1000:g} km"
        )
    goal, design = Goal(to.x, to.z), world.entities.design(entity)
    walk = _sweep(world, entity, here.position, goal)
    if walk.obstacle == Obstacle.OPEN_WATER and world.space.surface(to.x, HIGHEST_Y_M, to.z) < SEA_LEVEL_M:
        raise Refusal(cannot_swim(design))
    if walk.obstacle and len(walk.points) == 1:
        raise Refusal(why_blocked(world, design, walk))
    _set_off(world, entity, here, walk, goal)
    return Outcome()


def stop_entity(world: World, actor: Actor, action: StopEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.CONTROL)
    _stop(world, entity)
    return Outcome()


def teleport_entity(world: World, actor: Actor, action: TeleportEntity) -> Outcome:
    entity, to = _require_mover(world, actor, action.entity), action.destination
    require_in_world("Destination", to)
    design = world.entities.design(entity)
    stance = stance_at(world, design, to.x, to.y, to.z, entity.id)
    if stance.obstacle:
        raise Refusal(why_blocked(world, design, stance))
    _stand(
        world, entity, Transform(WorldPosition(to.x, stance.y, to.z), entity.transform_at(world.now).rotation)
    )
    return Outcome()


def plan_again(world: World, disturbed: Sequence[Area]) -> None:
    """Sweeps each journey again whose remainder comes near a change."""
    felt = [area.grown(FEELING_M) for area in disturbed]
    for entity in world.entities.touching({chunk for area in felt for chunk in area.chunks()}):
        journey = entity.get(Journey)
        if journey is None or not any(
            ahead.overlaps(area) for ahead in journey_areas(journey, world.now) for area in felt
        ):
            continue
        # The same sweep gives the same numbers, so this tells exactly whether the change matters.
        start, goal = journey.waypoints[0], entity[Goal]
        as_planned = _sweep(world, entity, WorldPosition(start.x, start.y, start.z), goal)
        if _timed(entity, as_planned, start.ticks) == journey:
            continue
        here = _footing_now(world, entity)
        walk = _sweep(world, entity, here.position, goal)
        if not _is_what_is_left(walk, journey, world.now):
            _set_off(world, entity, here, walk, goal)


def _is_what_is_left(walk: Walk, journey: Journey, now: int) -> bool:
    ahead = [(point.x, point.y, point.z) for point in journey.waypoints if point.ticks > now]
    return (
        walk.in_water == journey.swimming
        and len(ahead) == len(walk.points) - 1
        and all(
            math.dist(old, new[:3]) < _SAME_PLACE_M for old, new in zip(ahead, walk.points[1:], strict=True)
        )
    )


def _require_mover(world: World, actor: Actor, identity: EntityId) -> Entity:
    entity = world.entities.require(identity)
    require_permission(world, actor, entity, Permission.CONTROL)
    if not entity.has(Movement):
        raise Refusal(f"{name_of(world, entity)} has no movement component, so it cannot travel")
    return entity


def _footing_now(world: World, entity: Entity) -> Transform:
    """Where it is. A journey's lines only come near the surface, so a traveller is set down on it."""
    now = entity.transform_at(world.now)
    if not entity.is_travelling:
        return now
    at = now.position
    stance = stance_at(world, world.entities.design(entity), at.x, at.y, at.z, entity.id)
    return Transform(WorldPosition(at.x, stance.y, at.z), now.rotation)


def _sweep(world: World, entity: Entity, start: WorldPosition, goal: Goal) -> Walk:
    design = world.entities.design(entity)
    return world.sweeper.walk(
        start.x, start.y, start.z, goal.x, goal.z, body_height_m(design), swims(design), entity.id
    )


def _timed(entity: Entity, walk: Walk, start_ticks: int) -> Journey:
    movement = entity[Movement]
    speed = movement.max_speed_meters_per_second
    if walk.in_water:
        speed = movement.swim_speed_meters_per_second or speed * SWIM_SHARE_OF_WALK
    waypoints, ticks = [], start_ticks - 1
    for x, y, z, travelled_m in walk.points:
        ticks = max(ticks + 1, start_ticks + round(travelled_m / speed * TICKS_PER_SECOND))
        waypoints.append(Waypoint(x, y, z, ticks))
    return Journey(start_ticks, ticks, speed, walk.in_water, tuple(waypoints))


def _set_off(world: World, entity: Entity, here: Transform, walk: Walk, goal: Goal) -> None:
    if len(walk.points) == 1:
        _stop(world, entity)
        return
    travelling = entity.having(here, _timed(entity, walk, world.now), goal)
    _travel_on(world, travelling)


def _travel_on(world: World, entity: Entity) -> None:
    entity = world.entities.put(entity.having(entity.transform_at(world.now)))
    journey = entity[Journey]
    due = max(_leaves_chunk_at(journey, entity.chunk, world.now), world.now + _SOONEST_TICKS)
    world.schedule.set(JOURNEY_EVENT, entity.id, min(due, journey.end_time_ticks))


def _leaves_chunk_at(journey: Journey, chunk: ChunkId, now: int) -> int:
    """The first tick at which the traveller is in another chunk, or else the journey's end."""

    def has_left(ticks: int) -> bool:
        at = journey_position(journey, ticks)
        return ChunkId.containing(at.x, at.z) != chunk

    for a, b in pairwise(journey.waypoints):
        if b.ticks > now and ChunkId.containing(b.x, b.z) != chunk:
            ticks = range(max(a.ticks, now), b.ticks + 1)
            return ticks[bisect.bisect_left(ticks, True, key=has_left)]
    return journey.end_time_ticks


def _cross_or_arrive(world: World, entity: Entity) -> None:
    if world.now < entity[Journey].end_time_ticks:
        _travel_on(world, entity)
    else:
        _stand(world, entity, entity.transform_at(world.now))


def _stop(world: World, entity: Entity) -> None:
    if entity.is_travelling:
        _stand(world, entity, _footing_now(world, entity))


def _abandon(world: World, entity: Entity) -> None:
    _stand(world, entity, entity.transform_at(world.now))


def _stand(world: World, entity: Entity, transform: Transform) -> None:
    world.schedule.cancel(JOURNEY_EVENT, entity.id)
    world.entities.put(entity.having(transform, without=(Journey, Goal)))


JOURNEY_RULE = EventRule(_cross_or_arrive, _abandon)
