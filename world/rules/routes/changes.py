"""Solving a lap again when the ground or the solids under it change."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from attrs import evolve

from protocol.components import Movement, Waypoint
from protocol.routes import Lap, Roam, RoutePoint
from protocol.values import ChunkId
from world.core.changes import Disturbance
from world.core.entity import Entity
from world.core.laps import Lapper
from world.core.records import Event
from world.core.tracks import has_places
from world.core.world import EventRule, World
from world.rules.crossing import SOONEST_TICKS, abandon_motion, felt_areas
from world.rules.routes.circuit import Circuit
from world.rules.routes.joining import may_appear, rejoin
from world.rules.routes.roaming import wander
from world.rules.routes.solving import circuit_of, clear_place, go_round, solve, trail_from, whole_lap
from world.rules.routes.trails import walked
from world.rules.standing import stance_at
from world.rules.walking import is_on_its_own_lap

LAP_EVENT = "lap"
# A walk keeps within 5 cm of the surface.
_STRAY_M = 0.06
# One unit of work is a short lap, which takes under half a millisecond.
_WORK_IN_A_STEP = 16
_METRES_IN_A_UNIT, _WAYPOINTS_IN_A_UNIT = 100, 32


def follow_changes(world: World, disturbance: Disturbance) -> None:
    """Beyond the first few, each waits for an event of its own. What may be or carry a person goes first."""
    if not disturbance.areas:
        return
    kinds = Lapper.AFOOT | Lapper.ALOFT if world.ground.is_regraded else Lapper.AFOOT
    near, work = world.entities.lapping_near(felt_areas(disturbance), kinds), 0
    for entity in sorted(near, key=lambda each: not (each.has(Movement) or has_places(each))):
        if work < _WORK_IN_A_STEP:
            _review(world, entity)
        else:
            world.schedule.set_if_sooner(LAP_EVENT, entity.id, world.now + work * SOONEST_TICKS)
        work += _work_for(entity[Lap])


def _work_for(lap: Lap) -> int:
    points = lap.waypoints
    return 1 + len(points) // _WAYPOINTS_IN_A_UNIT + int(_metres_along(points)[-1] / _METRES_IN_A_UNIT)


def _review(world: World, entity: Entity, _: Event | None = None) -> None:
    if not is_on_its_own_lap(entity):
        return
    lap, circuit = entity[Lap], circuit_of(entity)
    if not (lap.approach and world.now < lap.approach[-1].ticks):
        if not _is_as_solved(world, entity, circuit, lap):
            _solve_again(world, entity, circuit, lap)
    elif not _can_still_approach(world, entity, circuit):
        rejoin(world, entity)
    elif not _is_as_solved(world, entity, circuit, lap):
        end = lap.approach[-1]
        onward = solve(world, entity, circuit, circuit.nearest_m(end.x, end.z), end.y, end.ticks)
        world.entities.put(entity.having(evolve(onward, approach=lap.approach)))


def _is_as_solved(world: World, entity: Entity, circuit: Circuit, lap: Lap) -> bool:
    """The same sweeps give the same numbers, so this tells exactly whether a change matters to a whole lap."""
    if lap.blocked:
        return False
    first = lap.waypoints[0]
    y = stance_at(world, world.entities.design(entity), first.x, first.y, first.z, entity.id).y
    again = whole_lap(trail_from(world, entity, circuit, 0.0, y), circuit, lap.start_time_ticks)
    return again is not None and again.waypoints == lap.waypoints


def _can_still_approach(world: World, entity: Entity, circuit: Circuit) -> bool:
    at = entity.transform_at(world.now).position
    ahead = (point for point in entity[Lap].approach if point.ticks > world.now)
    return not circuit.is_aloft and _is_still_walked(world, entity, [Waypoint(at.x, at.y, at.z, 0), *ahead])


def _is_cut_as_before(world: World, entity: Entity, old: Lap, new: Lap) -> bool:
    """A cut lap starts wherever the thing was, so two of them are compared by how far they go."""
    return (
        bool(old.blocked and new.blocked)
        and abs(_metres_along(old.waypoints)[-1] - _metres_along(new.waypoints)[-1]) < _STRAY_M
        and _is_still_walked(world, entity, old.waypoints)
    )


def _is_still_walked(world: World, entity: Entity, points: Sequence[Waypoint]) -> bool:
    first = points[0]
    y = stance_at(world, world.entities.design(entity), first.x, first.y, first.z, entity.id).y
    trail = walked(world, entity, y, [RoutePoint(point.x, point.z) for point in points])
    marked_m = [*accumulate(mark.step_m for mark in trail.marks)]
    planned = np.interp(marked_m, _metres_along(points), [point.y for point in points])
    return trail.blocked is None and np.allclose(planned, [mark.y for mark in trail.marks], 0, _STRAY_M)


def _metres_along(points: Sequence[Waypoint]) -> list[float]:
    return [*accumulate((math.hypot(b.x - a.x, b.z - a.z) for a, b in pairwise(points)), initial=0.0)]


def _solve_again(world: World, entity: Entity, circuit: Circuit, old: Lap) -> None:
    at = entity.transform_at(world.now).position
    if old.blocked:
        metres = circuit.nearest_m(at.x, at.z)
    else:
        metres = circuit.metres_after((world.now - old.start_time_ticks) % old.period_ticks)
    clear = None if circuit.is_aloft else clear_place(world, entity, circuit, metres, at.y)
    if (
        clear
        and clear[0] != metres
        and not may_appear(world, entity, ChunkId.containing(clear[1].x, clear[1].z))
    ):
        clear = None
    from_m, y = (clear[0], clear[1].y) if clear else (metres, at.y)
    lap = solve(world, entity, circuit, from_m, y, world.now)
    if _is_cut_as_before(world, entity, old, lap):
        return
    if not (lap.blocked or old.blocked) and from_m == metres:
        lap = evolve(lap, start_time_ticks=old.start_time_ticks)
    entity = go_round(world, entity, lap)
    if lap.blocked and entity.has(Roam):
        wander(world, entity)


LAP_RULE = EventRule(_review, abandon_motion)
