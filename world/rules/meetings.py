"""Things with weight that run into each other. Each has one event pending, for the first that it will meet."""

import math

from attrs import evolve

from protocol.components import Journey, Physics
from protocol.motion import journey_leg
from world._flight import SLOWEST_M_PER_S, rebound
from world.core.changes import Disturbance
from world.core.entity import Entity, Parked, Visiting
from world.core.records import Event
from world.core.tracks import MEETS, Mover, mover_kind
from world.core.world import EventRule, World
from world.rules.contacts import MOST_LEGS, Flight, Vector, bounce_of, dot, plus_times
from world.rules.crossing import DRIVE_EVENT, SOONEST_TICKS
from world.rules.flight import flight_now, launch
from world.rules.navigating import give_way
from world.rules.walking import stop_walking

MEETING_EVENT = "meeting"
_TOUCHING_M = 0.001


def predict_meetings(world: World, disturbance: Disturbance) -> None:
    """Only the one whose motion changed is looked at. Any other's prediction is checked when it falls due."""
    for identity in sorted(disturbance.stirred):
        entity = world.entities.get(identity)
        if entity is None or _is_meeting(world, entity):
            continue
        if meeting := world.entities.next_meeting(identity, world.now):
            ticks, other = meeting
            world.schedule.set(MEETING_EVENT, identity, max(ticks, world.now + SOONEST_TICKS), other)
        else:
            world.schedule.cancel(MEETING_EVENT, identity)


def _is_meeting(world: World, entity: Entity) -> bool:
    """An event comes up to a millisecond late. A leg that starts meanwhile starts in overlap, and would miss it."""
    event = world.schedule.pending(MEETING_EVENT, entity.id)
    if event is None or event.other is None or event.ticks > world.now + SOONEST_TICKS:
        return False
    other = world.entities.get(event.other)
    return other is not None and _touching(world, entity, other) is not None


def _meet(world: World, entity: Entity, event: Event) -> None:
    world.entities.stir(entity.id)
    other = event.other and world.entities.get(event.other)
    if not other:
        return
    world.entities.stir(other.id)
    if (same := world.schedule.pending(MEETING_EVENT, other.id)) and same.other == entity.id:
        world.schedule.cancel(MEETING_EVENT, other.id)
    # The one that flies, or else one that walks, comes first.
    first, second = sorted((entity, other), key=lambda each: (mover_kind(each), each.id))
    if mover_kind(second) is Mover.DRIVING:
        # It is only near. Its own rules find whether it will touch.
        world.schedule.set_if_sooner(DRIVE_EVENT, second.id, world.now)
        return
    normal = _touching(world, first, second)
    if normal is None or mover_kind(second) not in MEETS.get(mover_kind(first), Mover.WEIGHTLESS):
        return
    if second.is_flying:
        _exchange_speeds(world, first, second, normal)
    elif first.is_flying:
        _bounce_off(world, first, second, normal)
    else:
        for walker, toward in ((first, -1), (second, 1)):
            if toward * dot(_heading(walker, world.now), normal) > 0:
                (give_way if walker.has(Visiting) else stop_walking)(world, walker)


def _touching(world: World, first: Entity, second: Entity) -> Vector | None:
    """The direction from the second to the first, if the two are touching now."""
    if first.has(Parked) or second.has(Parked):
        return None
    a, b = first.transform_at(world.now).position, second.transform_at(world.now).position
    one, other = world.entities.design(first), world.entities.design(second)
    east, north = a.x - b.x, a.z - b.z
    sideways_m = one.placement.reach_m + other.placement.reach_m - math.hypot(east, north)
    upright_m = min(a.y + one.height_m - b.y, b.y + other.height_m - a.y)
    if min(sideways_m, upright_m) < -_TOUCHING_M:
        return None
    # One that has come down on the other meets it along the line between their middles.
    up = 0.0 if sideways_m <= upright_m else a.y + one.height_m / 2 - b.y - other.height_m / 2
    length = math.hypot(east, up, north)
    return (east / length, up / length, north / length) if length else None


def _exchange_speeds(world: World, first: Entity, second: Entity, normal: Vector) -> None:
    a, b = flight_now(world, first), flight_now(world, second)
    closing = dot(b.velocity, normal) - dot(a.velocity, normal)
    if closing > 0 and max(a.legs, b.legs) < MOST_LEGS:
        _fly_on(world, first, evolve(a, velocity=plus_times(a.velocity, normal, closing)))
        _fly_on(world, second, evolve(b, velocity=plus_times(b.velocity, normal, -closing)))


def _bounce_off(world: World, flier: Entity, fixed: Entity, normal: Vector) -> None:
    flight, physics = flight_now(world, flier), flier[Physics]
    bounce, into = bounce_of(physics, flight.contacts), -dot(flight.velocity, normal)
    if into <= 0 or flight.legs >= MOST_LEGS:
        return
    # Only solids can be rested on, and a thing that has them is met on those.
    if normal[1] and (bounce * into < SLOWEST_M_PER_S or world.entities.design(fixed).has_solid_parts):
        return
    reach_m = world.entities.design(flier).placement.reach_m
    velocity, spin = rebound(flight.velocity, flight.spin, normal, bounce, physics.friction, reach_m)
    _fly_on(world, flier, evolve(flight, velocity=velocity, spin=spin))


def _fly_on(world: World, entity: Entity, flight: Flight) -> None:
    launch(world, entity, evolve(flight, contacts=flight.contacts + 1))


def _heading(entity: Entity, now: int) -> Vector:
    journey = entity.get(Journey)
    if journey is None:
        return 0.0, 0.0, 0.0
    a, b = journey_leg(journey, now)
    return b.x - a.x, 0.0, b.z - a.z


MEETING_RULE = EventRule(_meet)
