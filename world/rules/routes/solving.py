"""From a route to its lap: the whole of it, or as much as is open."""

import math

from attrs import evolve

from protocol.components import Movement
from protocol.routes import Lap, Roam, Route
from protocol.values import WorldPosition
from world._sweep import STEP_M
from world.core.entity import Entity
from world.core.world import World
from world.rules.crossing import halted
from world.rules.routes.circuit import Circuit
from world.rules.routes.swerving import walked_through_woods
from world.rules.routes.trails import Mark, Trail, flown, there_and_back, timed, walked
from world.rules.standing import stance_at

_TURNING_S = 1.0
_LEAST_STRETCH_M = 0.5
_STRIDE_M = 0.5
_MOST_STRIDES = 64


def circuit_of(entity: Entity) -> Circuit:
    route, movement = entity[Route], entity.get(Movement) or Movement()
    return Circuit(route, route.speed_meters_per_second or movement.max_speed_meters_per_second)


def solve(world: World, entity: Entity, circuit: Circuit, metres: float, y: float, ticks: int) -> Lap:
    """A lap on which it comes to that place of its circuit at `ticks`. On foot, `y` names the storey."""
    trail = trail_from(world, entity, circuit, metres, y)
    if metres and _closes(trail):
        first = circuit.stops[0]
        passing = (mark.y for mark in trail.marks if math.hypot(mark.x - first.x, mark.z - first.z) < 1e-3)
        whole = trail_from(world, entity, circuit, 0.0, next(passing))
    else:
        whole = trail
    if lap := whole_lap(whole, circuit, ticks - circuit.ticks_to(metres)):
        return lap
    back = trail_from(world, entity, circuit, metres, y, backward=True)
    marks = [*there_and_back(trail.marks, _TURNING_S), *there_and_back(back.marks, _TURNING_S)]
    if trail.metres + back.metres < _LEAST_STRETCH_M:
        points = timed([trail.marks[0]._replace(wait_s=_TURNING_S)], circuit.speed)
    else:
        points = timed([trail.marks[0], *marks], circuit.speed)
    reason = trail.blocked or whole.blocked or "the route ends on another storey than it begins on"
    return Lap(ticks, points[-1].ticks, points, (), reason)


def trail_from(
    world: World, entity: Entity, circuit: Circuit, metres: float, y: float, *, backward: bool = False
) -> Trail:
    """One that roams draws another route instead of swerving, which might take it out of its habitat."""
    stops = circuit.once_round(metres, backward=backward)
    if circuit.is_aloft:
        return flown(world, circuit.altitude_m, stops)
    return (walked if entity.has(Roam) else walked_through_woods)(world, entity, y, stops)


def whole_lap(trail: Trail, circuit: Circuit, start_ticks: int) -> Lap | None:
    """For a trail from the first point. None if it does not get back there."""
    if not _closes(trail):
        return None
    first = trail.marks[0]
    points = timed(
        [*trail.marks[:-1], Mark(first.x, first.y, first.z, trail.marks[-1].step_m)], circuit.speed
    )
    return Lap(start_ticks, points[-1].ticks, points)


def clear_place(
    world: World, entity: Entity, circuit: Circuit, metres: float, y: float
) -> tuple[float, WorldPosition] | None:
    """The first place on foot, from there on, that has not been built over."""
    design = world.entities.design(entity)
    for stride in range(_MOST_STRIDES):
        along_m = (metres + stride * _STRIDE_M) % circuit.length_m
        place = circuit.place(along_m)
        stance = stance_at(world, design, place.x, y, place.z, entity.id)
        if not stance.obstacle or stance.normal != (0, 0):
            return along_m, WorldPosition(place.x, stance.y, place.z)
    return None


def go_round(world: World, entity: Entity, lap: Lap) -> Entity:
    lapping = halted(world, entity).having(lap)
    return world.entities.put(lapping.having(lapping.transform_at(world.now)))


def after_approach(
    world: World, entity: Entity, circuit: Circuit, metres: float, marks: list[Mark], speed: float
) -> Lap:
    """The marks lead from where it is to that place of its circuit."""
    approach = timed(marks, speed, world.now)
    lap = solve(world, entity, circuit, metres, marks[-1].y, approach[-1].ticks)
    return evolve(lap, approach=approach) if len(approach) > 1 else lap


def _closes(trail: Trail) -> bool:
    return trail.blocked is None and abs(trail.marks[-1].y - trail.marks[0].y) <= STEP_M
