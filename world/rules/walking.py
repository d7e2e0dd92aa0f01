"""Journeys. Each is solved once, and costs one event, plus one for each chunk border that it crosses."""

import math

from attrs import evolve

from protocol.actions import MoveEntity, StopEntity, TeleportEntity
from protocol.components import Energy, Journey, Movement, Physics, Transform
from protocol.geometry import level_distance
from protocol.limits import HIGHEST_Y_M, MAX_JOURNEY_M, SEA_LEVEL_M
from protocol.rides import Riding
from protocol.routes import Lap
from protocol.values import ORIGIN, EntityId, Permission, WorldPosition
from world._chunks import chunk_at
from world._entity import maker
from world._journeys import leg_at, timed_journey
from world._sweep import RISER_RUN_M, STEP_M, Obstacle, Walk
from world.core.changes import Disturbance
from world.core.entity import Carried, Entity, Goal, Leap, Onward, Seeking, Thwarted, Visiting
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.accounts import is_body
from world.rules.authority import name_of, require_permission
from world.rules.bounds import require_in_world, require_within_reach
from world.rules.breaking import is_fragile
from world.rules.crossing import (
    abandon_motion,
    felt_areas,
    halted,
    has_yet_to_cross,
    travel_on,
)
from world.rules.flight import settle
from world.rules.land import chunks_reached
from world.rules.pushing import push_what_it_touches, up_to_any_push
from world.rules.rooms.conditions import require_admitted
from world.rules.spawn_ground import free_ground
from world.rules.standing import cannot_swim, stance_at, why_blocked
from world.rules.ways import Walker, Way, speed_of

_AT_THE_SPAWN_M = 0.5
_SAME_PLACE_M = 1e-6
_goal, _position, _transform = maker(Goal), maker(WorldPosition), maker(Transform)


def move_entity(world: World, actor: Actor, action: MoveEntity) -> Outcome:
    entity, to = controlled(world, actor, action.entity), action.destination
    require_able_to_walk(world, entity)
    require_within_reach("Destination", to)
    here = footing_now(world, entity)
    require_within_a_journey(here.position, to)
    goal = _goal(to.x, to.z, (), action.run)
    walk = _push_and_sweep(world, entity, here.position, goal)
    if walk.obstacle:
        _require_some_progress(world, entity, walk, to)
    _walk_or_stand(world, entity, here, walk, goal)
    return DONE


def _require_some_progress(world: World, entity: Entity, walk: Walk, to: WorldPosition) -> None:
    design = world.entities.design(entity)
    if walk.obstacle == Obstacle.OPEN_WATER and world.space.surface(to.x, HIGHEST_Y_M, to.z) < SEA_LEVEL_M:
        raise Refusal(cannot_swim(design))
    if walk.obstacle != Obstacle.LEDGE and len(walk.points) == 1:
        raise Refusal(why_blocked(world, design, walk))


def stop_entity(world: World, actor: Actor, action: StopEntity) -> Outcome:
    entity = controlled(world, actor, action.entity)
    require_own_feet(world, entity)
    stop_walking(world, entity)
    if leap := entity.get(Leap):
        world.entities.put(entity.having(evolve(leap, momentum=ORIGIN, onward=None)))
    return DONE


def teleport_entity(world: World, actor: Actor, action: TeleportEntity) -> Outcome:
    entity, to = controlled(world, actor, action.entity), action.destination
    rotation = entity.transform_at(world.now).rotation
    try:
        there = _landing(world, actor, entity, _transform(to, rotation))
    except Refusal:
        if not (is_body(world, entity) and level_distance(to, world.terrain.spawn) <= _AT_THE_SPAWN_M):
            raise
        require_in_world("Destination", to)
        # Whoever has claimed the spawn or built on it, and even with a flat battery, a person can get back there.
        there = free_ground(world, world.entities.design(entity), entity.id)
    stand(world, entity, _transform(there, rotation))
    return DONE


def _landing(world: World, actor: Actor, entity: Entity, wanted: Transform) -> WorldPosition:
    design, to = world.entities.design(entity), wanted.position
    require_able_to_travel(world, entity)
    require_in_world("Destination", to)
    # Solids are in the way wherever they reach, so they need leave to appear there too.
    chunks = chunks_reached(design, wanted, at_rest=True) if design.has_solid_parts else set()
    for chunk in sorted({chunk_at(to.x, to.z), *chunks}):
        require_permission(world, actor, chunk, Permission.TELEPORT)
    stance = stance_at(world, design, to.x, to.y, to.z, entity.id)
    if stance.obstacle:
        raise Refusal(why_blocked(world, design, stance))
    there = _position(to.x, stance.y, to.z)
    require_admitted(world, entity, there)
    return there


def stop_walking(world: World, entity: Entity) -> None:
    if entity.has(Seeking) or (entity.has(Journey) and not entity.has(Carried)) or is_on_its_own_lap(entity):
        stand(world, entity, footing_now(world, entity))


def is_on_its_own_lap(entity: Entity) -> bool:
    return entity.has(Lap) and not entity.has(Riding)


def plan_again(world: World, disturbance: Disturbance) -> None:
    """Sweeps each straight journey again whose remainder comes near a change."""
    if not disturbance.areas:
        return
    felt = felt_areas(disturbance)
    for entity in world.entities.movers_near(*felt):
        journey, goal = entity.get(Journey), entity.get(Goal)
        if journey is None or goal is None or goal.corners or not has_yet_to_cross(world, entity, felt):
            continue
        # The same sweep gives the same numbers, so this tells exactly whether the change matters.
        start = journey.waypoints[0]
        as_planned = _sweep(world, entity, WorldPosition(start.x, start.y, start.z), goal)
        if _timed(entity, as_planned, goal, start.ticks) == journey:
            continue
        here = footing_now(world, entity)
        walk = _sweep(world, entity, here.position, goal)
        if not _is_what_is_left(walk, journey, world.now):
            _walk_or_stand(world, entity, here, walk, goal)


def _is_what_is_left(walk: Walk, journey: Journey, now: int) -> bool:
    ahead = [(point.x, point.y, point.z) for point in journey.waypoints if point.ticks > now]
    return (
        walk.in_water == journey.swimming
        and len(ahead) == len(walk.points) - 1
        and all(
            math.dist(old, new[:3]) < _SAME_PLACE_M for old, new in zip(ahead, walk.points[1:], strict=True)
        )
    )


def controlled(world: World, actor: Actor, identity: EntityId) -> Entity:
    entity = world.entities.require(identity)
    require_permission(world, actor, entity, Permission.CONTROL)
    return entity


def require_able_to_travel(world: World, entity: Entity) -> None:
    if not entity.has(Movement):
        so = "only steer_entity moves it" if entity.is_vehicle else "it cannot travel"
        raise Refusal(f"{name_of(world, entity)} has no movement component, so {so}")
    require_charge(world, entity)


def require_charge(world: World, entity: Entity) -> None:
    if (energy := entity.get(Energy)) and energy.charge_wh == 0:
        raise Refusal(f"the battery of {name_of(world, entity)} is flat, so it cannot travel")


def require_able_to_walk(world: World, entity: Entity) -> None:
    require_able_to_travel(world, entity)
    require_on_its_feet(world, entity)


def require_on_its_feet(world: World, entity: Entity) -> None:
    require_own_feet(world, entity)
    if entity.is_flying:
        raise Refusal(
            f"{name_of(world, entity)} is in the air or rolling, and cannot walk until it has landed"
        )


def require_within_a_journey(start: WorldPosition, to: WorldPosition) -> None:
    if (distance_m := level_distance(start, to)) > MAX_JOURNEY_M:
        raise Refusal(
            f"Destination is {distance_m:,.0f} m away, and a journey is at most {MAX_JOURNEY_M / 1000:g} km"
        )


def require_own_feet(world: World, entity: Entity) -> None:
    if entity.has(Carried):
        raise Refusal(f"{name_of(world, entity)} is being carried; wait until it arrives, or teleport off")


def footing_now(world: World, entity: Entity) -> Transform:
    """Where it is. A journey's lines only come near the surface, so a walker is set down on it."""
    now = entity.transform_at(world.now)
    if not entity.has(Goal):
        return now
    at = now.position
    a, b = leg_at(entity[Journey], world.now)
    if abs(b.y - a.y) > STEP_M and math.hypot(b.x - a.x, b.z - a.z) <= 2 * RISER_RUN_M:
        # Part of the way down a drop is nowhere that was swept.
        at = WorldPosition(b.x, b.y, b.z)
    stance = stance_at(world, world.entities.design(entity), at.x, at.y, at.z, entity.id)
    if stance.y < at.y - STEP_M and entity.has(Physics):
        return now
    return _transform(_position(at.x, stance.y, at.z), now.rotation)


def _sweep(world: World, entity: Entity, start: WorldPosition, goal: Goal) -> Walk:
    walk = Walker.of(world, entity).walk(world, start.x, start.y, start.z, goal.x, goal.z)
    return up_to_any_push(world, entity, walk, goal) if walk.slides else walk


def _push_and_sweep(world: World, entity: Entity, start: WorldPosition, goal: Goal) -> Walk:
    walk = _sweep(world, entity, start, goal)
    if walk.thing and is_fragile(world, walk.thing) and push_what_it_touches(world, entity, start, goal):
        return _sweep(world, entity, start, goal)
    return walk


def _has_pushed_its_way(world: World, entity: Entity) -> bool:
    """At the end of a straight journey that has fallen short."""
    goal, end = entity.get(Goal), entity[Journey].waypoints[-1]
    if goal is None or goal.corners or math.hypot(goal.x - end.x, goal.z - end.z) <= _SAME_PLACE_M:
        return False
    return push_what_it_touches(world, entity, WorldPosition(end.x, end.y, end.z), goal)


def _timed(entity: Entity, walk: Walk | Way, goal: Goal, start_ticks: int) -> Journey:
    speed = speed_of(entity[Movement], walk.in_water, goal.runs)
    return timed_journey(walk.points, speed, walk.in_water, start_ticks)


def walk_on(world: World, entity: Entity, goal: Goal) -> None:
    """As far toward a goal as it can get, which may be nowhere."""
    here = footing_now(world, entity)
    _walk_or_stand(world, entity, here, _push_and_sweep(world, entity, here.position, goal), goal)


def _walk_or_stand(world: World, entity: Entity, here: Transform, walk: Walk, goal: Goal) -> None:
    if len(walk.points) > 1:
        set_off(world, entity, here, walk, goal)
    elif any(map(entity.has, (Journey, Seeking, Thwarted, Lap))) or walk.obstacle == Obstacle.LEDGE:
        stand(world, entity, here)


def set_off(world: World, entity: Entity, here: Transform, walk: Walk | Way, goal: Goal) -> None:
    follow_journey(world, halted(world, entity, here).having(_timed(entity, walk, goal, world.now), goal))


def follow_journey(world: World, entity: Entity) -> None:
    travel_on(world, entity)


def _cross_or_arrive(world: World, entity: Entity, _: Event) -> None:
    if world.now < entity[Journey].end_time_ticks:
        follow_journey(world, entity)
    elif _has_pushed_its_way(world, entity):
        walk_on(world, entity, entity[Goal])
    elif not entity.has(Carried):
        stand(world, entity, entity.transform_at(world.now))
        if (falling := world.entities.existing(entity.id)).is_flying:
            world.entities.put(falling.having(evolve(leap_of(entity, world.now), ledge_ticks=world.now)))


def leap_of(entity: Entity, now: int) -> Leap:
    """What a walker would take into the air with it."""
    visiting = Visiting(entity[Visiting].tried) if entity.has(Visiting) else None
    if seeking := entity.get(Seeking):
        return Leap(ORIGIN, seeking.destination, True, seeking.runs, visiting=visiting)
    journey, goal = entity.get(Journey), entity.get(Goal)
    if journey is None or goal is None:
        return Leap(ORIGIN)
    a, b = leg_at(journey, now)
    level_m = math.hypot(b.x - a.x, b.z - a.z)
    share = journey.speed_meters_per_second / level_m if level_m else 0.0
    momentum = WorldPosition((b.x - a.x) * share, 0.0, (b.z - a.z) * share)
    end = WorldPosition(goal.x, journey.waypoints[-1].y, goal.z)
    onward = entity[Onward].destination if entity.has(Onward) else end
    return Leap(momentum, onward, bool(goal.corners), goal.runs, visiting=visiting)


def stand(world: World, entity: Entity, transform: Transform) -> None:
    standing = world.entities.put(halted(world, entity, transform))
    if standing.has(Physics):
        settle(world, standing)


JOURNEY_RULE = EventRule(_cross_or_arrive, abandon_motion)
