"""What a thing with weight does at the end of a leg: bounce, roll, slide off or rest."""

import math

from attrs import evolve, frozen

from protocol.components import Physics
from world._flight import SLOWEST_M_PER_S, Ending, rebound
from world.core.entity import Course
from world.core.tracks import triple

Vector = tuple[float, float, float]

MOST_BOUNCES = 256
LEGS_BEFORE_DRAG = 256
LEAST_TIRED_DRAG = 0.05
MOST_LEGS = 1024
"""After this many it drops straight down, and rests on whatever it meets."""

_ZERO = (0.0, 0.0, 0.0)
_PARALLEL = 1e-12
_GENTLE_NORMAL_Y = math.sqrt(0.5) - 1e-6


@frozen
class Flight:
    """How a leg starts, and how long the thing has gone without resting."""

    position: Vector
    velocity: Vector = _ZERO
    spin: Vector = _ZERO
    rolling: bool = False
    contacts: int = 0
    legs: int = 0


def bounce_of(physics: Physics, contacts: int) -> float:
    return physics.restitution if contacts < MOST_BOUNCES else 0.0


def rolling_resistance(physics: Physics, legs: int) -> float:
    return max(physics.rolling_resistance or 0.0, LEAST_TIRED_DRAG if legs >= LEGS_BEFORE_DRAG else 0.0)


def rolling_spin(velocity: Vector, reach_m: float) -> Vector:
    """Its speed over its reach, about the level axis across its way."""
    level = math.hypot(velocity[0], velocity[2])
    rate = math.hypot(*velocity) / reach_m / level if level else 0.0
    return velocity[2] * rate + 0.0, 0.0, 0.0 - velocity[0] * rate


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def plus_times(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


def after_leg(physics: Physics, reach_m: float, course: Course, spin: Vector) -> Flight | None:
    """None when the thing rests."""
    ending, at, velocity, normal = (
        Ending[course.ending],
        triple(course.end),
        triple(course.velocity),
        triple(course.normal),
    )
    is_underfoot = ending == Ending.CONTACT and normal[1] > 0
    legs = course.legs + 1
    if ending in (Ending.WATER, Ending.REST) or (legs > MOST_LEGS and is_underfoot):
        return None
    if legs > MOST_LEGS:
        return Flight(at, contacts=course.contacts, legs=legs)
    if ending != Ending.CONTACT:
        return Flight(at, velocity, spin, ending == Ending.NEW_SLOPE, course.contacts, legs)

    bounce, contacts = bounce_of(physics, course.contacts), course.contacts + 1
    if not is_underfoot or -bounce * dot(velocity, normal) >= SLOWEST_M_PER_S:
        return Flight(
            at, *rebound(velocity, spin, normal, bounce, physics.friction, reach_m), False, contacts, legs
        )
    along, spin = rebound(velocity, spin, normal, 0.0, physics.friction, reach_m)
    # A roll can come to a face that is steep only sideways, and be heading away from it.
    along = plus_times(along, normal, -dot(along, normal))
    rolls = physics.rolling_resistance is not None
    if is_gentle(normal) and rolls and not course.is_curved:
        return Flight(at, along, spin, True, contacts, legs)
    if (is_gentle(normal) and not rolls) or math.hypot(*velocity) < SLOWEST_M_PER_S:
        return None
    # What friction has just turned into spin cannot also pay for the hop.
    speed = min(math.hypot(*velocity), math.hypot(*along, dot(velocity, normal)))
    return Flight(at, _skipping(along, normal, speed), spin, False, contacts, legs)


def slipping(at: Vector, normal: Vector, legs: int) -> Flight | None:
    """For a thing that lies still on a face: a level push off it, if it is too steep to stand on."""
    if not 0 < normal[1] < _GENTLE_NORMAL_Y:
        return None
    outward = SLOWEST_M_PER_S / math.hypot(normal[0], normal[2])
    return Flight(at, (normal[0] * outward, 0.0, normal[2] * outward), legs=legs)


def is_gentle(normal: Vector) -> bool:
    return normal[1] >= _GENTLE_NORMAL_Y


def along_crease(flight: Flight, a: Vector, b: Vector) -> Flight:
    """For a thing that two faces, with these normals, keep handing to each other: it hops along where they meet."""
    crease = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    out, squared = plus_times(a, b, 1), dot(crease, crease)
    if squared < _PARALLEL:
        return flight
    along = plus_times(_ZERO, crease, dot(flight.velocity, crease) / squared)
    hopping = _skipping(along, plus_times(_ZERO, out, 1 / math.hypot(*out)), math.hypot(*flight.velocity))
    return evolve(flight, velocity=hopping, rolling=False)


def _skipping(along: Vector, normal: Vector, speed: float) -> Vector:
    """A face too steep or too round to lie on is left in short hops, paid for out of the speed of arrival.

    Each hop is a little slower than the arrival, so a thing in the crook of two such faces comes to rest.
    """
    hop = min(SLOWEST_M_PER_S, 0.9 * speed)
    along_speed = math.hypot(*along)
    kept = min(1.0, math.sqrt((0.99 * speed) ** 2 - hop**2) / along_speed) if along_speed else 0.0
    return plus_times(plus_times(_ZERO, along, kept), normal, hop)
