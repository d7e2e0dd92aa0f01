"""Keeping a rider at its seat, however the thing moves."""

import math

from attrs import evolve

from protocol.components import Journey, Physics, Transform, Waypoint
from protocol.driving import rider_transform
from protocol.geometry import level_distance
from protocol.limits import TICKS_PER_SECOND
from protocol.motion import flight_acceleration, flight_end_ticks
from protocol.rides import Drive, Riding
from protocol.routes import Lap
from protocol.values import ORIGIN, ChunkId, Permission
from world._chunks import chunks_along
from world.core.entity import Carried, Entity
from world.core.laps import corners_of
from world.core.outcome import Actor
from world.core.tracks import triple
from world.core.world import World
from world.rules.authority import require_permission
from world.rules.carrying import require_leave_to_ride
from world.rules.crossing import halted, travel_on

# An arc is followed by chords, which stray this far unless that would take too many.
_STRAY_M = 0.02
_MOST_CHORDS = 64
_SAME_PLACE_M = 1e-6


def require_leave_to_lap(world: World, rider: Entity, lap: Lap, place: Riding) -> None:
    for chunk in sorted(chunks_along(corners_of(lap), math.hypot(place.offset.x, place.offset.z))):
        require_permission(world, Actor(rider.owner), chunk, Permission.TELEPORT)


def seat(world: World, rider: Entity, thing: Entity, place: Riding) -> None:
    """Raises `Refusal` where it may not be taken: only a vehicle is swept at its seats."""
    here = rider_transform(thing.transform_at(world.now), place)
    if thing.has(Journey) or thing.is_flying:
        journey = _alongside(thing, place, world.now)
        require_leave_to_ride(world, rider.having(journey), thing)
        travel_on(world, halted(world, rider, here).having(place, journey, Carried(thing.id)))
    elif lap := thing.get(Lap):
        require_leave_to_lap(world, rider, lap, place)
        # On a lap that goes nowhere, its transform stands for the way that the thing faces.
        facing = Transform(here.position, thing[Transform].rotation)
        world.entities.put(halted(world, rider, facing).having(place, lap))
    elif drive := thing.get(Drive):
        world.entities.put(halted(world, rider, here).having(place, drive))
    elif rider.is_travelling or rider.get(Riding) != place or rider[Transform] != here:
        if rider.get(Riding) == place and not thing.is_vehicle:
            _require_leave_to_be_shifted(world, rider, here)
        world.entities.put(halted(world, rider, here).having(place))


def _require_leave_to_be_shifted(world: World, rider: Entity, to: Transform) -> None:
    if level_distance(rider.transform_at(world.now).position, to.position) > _SAME_PLACE_M:
        chunk = ChunkId.containing(to.position.x, to.position.z)
        require_permission(world, Actor(rider.owner), chunk, Permission.TELEPORT)


def _alongside(thing: Entity, place: Riding, now: int) -> Journey:
    """A journey of the rider's own, so that sensors and streaming need know nothing of seats."""
    journey = thing.get(Journey)
    moments = _corners(thing, journey, now) if journey else _chord_ends(thing[Physics], now)
    points = tuple(
        Waypoint(*triple(rider_transform(thing.transform_at(ticks), place).position), ticks)
        for ticks in moments
    )
    if journey:
        return evolve(
            journey, start_time_ticks=now, end_time_ticks=moments[-1], swimming=False, waypoints=points
        )
    speed = math.hypot(*triple(thing[Physics].velocity or ORIGIN))
    return Journey(now, moments[-1], speed, False, points)


def _corners(thing: Entity, journey: Journey, now: int) -> list[int]:
    """A traveller turns on the spot, which swings its seats round within a tick."""
    moments = {now, max(journey.end_time_ticks, now + 1)}
    for point in journey.waypoints:
        if now < point.ticks < journey.end_time_ticks:
            before, after = (thing.transform_at(point.ticks + by).rotation for by in (-1, 1))
            moments.update((point.ticks,) if before == after else (point.ticks - 1, point.ticks + 1))
    return sorted(moments)


def _chord_ends(physics: Physics, now: int) -> list[int]:
    ticks = max(flight_end_ticks(physics) - now, 1)
    a_second = math.sqrt(math.hypot(*triple(flight_acceleration(physics))) / (8 * _STRAY_M))
    count = min(max(math.ceil(a_second * ticks / TICKS_PER_SECOND), 1), _MOST_CHORDS)
    return sorted({now + ticks * chord // count for chord in range(count + 1)})
