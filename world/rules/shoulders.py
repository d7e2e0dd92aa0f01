"""An arc is a line's, which would pass between any bars. A jumper is as wide as a walker."""

import math

from attrs import frozen

from protocol.components import Physics
from world._flight import Ending, Leg
from world._sweep import CLEARANCE_M
from world.core.entity import Entity
from world.core.world import World
from world.rules.contacts import Vector, dot, plus_times

# They are under 2 cm apart, and all inside the disc, so that they run clear along a face that it touches.
_LINES_M = [CLEARANCE_M * n / 8.5 for n in range(-8, 9)]
_UPRIGHT_NORMAL_Y = 0.5
_SQUARELY = math.cos(math.radians(25))
_GLANCING = 1e-3
_STILL_M_PER_S = 1e-6
_ZERO = 0.0, 0.0, 0.0


@frozen
class Bump:
    """An arc that is cut short where the jumper's disc meets an upright face."""

    seconds: float
    velocity: Vector
    end: Vector
    end_velocity: Vector
    normal: Vector
    to_the_face_m: float
    """On the level, from the start."""
    ending: Ending = Ending.CONTACT
    acceleration: Vector = _ZERO
    is_curved: bool = False
    is_by_a_mesh: bool = False
    thing: None = None
    part: None = None


def wide_arc(world: World, entity: Entity, at: Vector, velocity: Vector) -> Leg | Bump:
    """Solved as arcs side by side. Floors and ceilings are met by the middle one alone."""
    physics, height_m = entity[Physics], world.entities.design(entity).height_m
    gravity, speed = physics.gravity_meters_per_second_squared, math.hypot(velocity[0], velocity[2])

    def arc_from(start: Vector) -> Leg:
        return world.flights.arc(start, velocity, gravity, height_m, physics.floats, entity.id)

    middle = arc_from(at)
    if speed < _STILL_M_PER_S:
        return middle
    ahead = velocity[0] / speed, 0.0, velocity[2] / speed
    right = ahead[2], 0.0, -ahead[0]
    met = []
    for aside_m in _LINES_M:
        line = arc_from(plus_times(at, right, aside_m)) if aside_m else middle
        if line.ending == Ending.CONTACT and abs(line.normal[1]) < _UPRIGHT_NORMAL_Y:
            before_m = math.sqrt(CLEARANCE_M**2 - aside_m**2)
            met.append((line.seconds - before_m / speed, aside_m, before_m, line))
    if met and (first := min(met, key=lambda each: each[0]))[0] < middle.seconds:
        seconds, aside_m, before_m, line = first
        normal = _push_of(
            line.normal, ahead, plus_times(plus_times(_ZERO, ahead, -before_m), right, -aside_m)
        )
        return _bump(at, velocity, gravity, seconds, normal, speed * min(each[3].seconds for each in met))
    # The lines end at the floor, and say nothing of what stands just beyond.
    stance = world.sweeper.stand(*middle.end, height_m, True, entity.id)
    if middle.normal[1] > 0 and dot((stance.normal[0], 0.0, stance.normal[1]), ahead) < -_GLANCING:
        seconds = middle.seconds - CLEARANCE_M / speed
        return _bump(at, velocity, gravity, seconds, plus_times(_ZERO, ahead, -1), math.inf)
    return middle


def _push_of(normal: Vector, ahead: Vector, to_the_middle: Vector) -> Vector:
    """A face that does not look at the disc's middle has been met at its corner."""
    level = math.hypot(normal[0], normal[2])
    face, rim = (normal[0] / level, 0.0, normal[2] / level), plus_times(_ZERO, to_the_middle, 1 / CLEARANCE_M)
    return face if dot(face, rim) > _SQUARELY and dot(face, ahead) < 0 else rim


def _bump(
    at: Vector, velocity: Vector, gravity: float, seconds: float, normal: Vector, face_m: float
) -> Bump:
    seconds, pull = max(seconds, 0.0), (0.0, -gravity, 0.0)
    end = plus_times(at, plus_times(velocity, pull, seconds / 2), seconds)
    return Bump(seconds, velocity, end, plus_times(velocity, pull, seconds), normal, face_m)
