"""Putting somebody whom a room has refused back outside it."""

import math
from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from protocol.components import Journey, Physics, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Drive
from world._sweep import STEP_M
from world.core.entity import Carried, Entity, Goal, Parked, Thwarted
from world.core.outcome import Refusal
from world.core.rooms import Place, to_local
from world.core.tracks import track_of, triple
from world.core.world import World
from world.rules.boarding.drivers import driven_by
from world.rules.boarding.exits import upright
from world.rules.crossing import halted
from world.rules.driving import is_in_flight, settle_vehicle
from world.rules.rooms.conditions import first_refusal
from world.rules.spawn_ground import free_ground
from world.rules.standing import stance_at
from world.rules.walking import stand

_SHORT_OF_IT_M = 0.05
# Each is twice the last, from a millisecond to a second.
_LOOKS_BACK_TICKS = [TICKS_PER_SECOND // 1000 << doublings for doublings in range(11)]


def turn_back(world: World, walker: Entity, before: Entity | None, place: Place, reason: str) -> bool:
    """False if there is nowhere at all to put it."""
    if _stop_its_vehicle(world, walker):
        return True
    there = next(_ways_back(world, walker, before, place), None) or _out_of_doors(world, walker)
    if there is None:
        return False
    stand(world, walker, Transform(there.position, upright(there.rotation)))
    world.entities.put(world.entities.existing(walker.id).having(Thwarted(reason)))
    return True


def _stop_its_vehicle(world: World, driver: Entity) -> bool:
    """A passenger is put off instead, since nobody else's journey is theirs to stop."""
    vehicle = driven_by(world, driver)
    if vehicle is None or not vehicle.has(Drive) or is_in_flight(vehicle):
        return False
    for ticks in _moments_ago(world, driver):
        if first_refusal(world, driver, driver.transform_at(ticks).position) is None:
            settle_vehicle(world, world.entities.put(halted(world, vehicle, vehicle.transform_at(ticks))))
            return True
    return False


def _ways_back(world: World, walker: Entity, before: Entity | None, place: Place) -> Iterator[Transform]:
    """Where it has just been, the latest first."""
    design = world.entities.design(walker)
    for state in (walker, before):
        if state is None or state.has(Parked):
            continue
        for ticks in _moments_ago(world, state):
            was = state.transform_at(ticks)
            at = was.position
            footing_m = stance_at(world, design, at.x, at.y, at.z, walker.id).y
            landing = evolve(at, y=footing_m)
            if first_refusal(world, walker, landing) or _falls_through(world, was, footing_m, place):
                continue
            # One that is in the air falls from there. A journey's lines only come near the surface.
            is_aloft = at.y - footing_m > (STEP_M if state.has(Goal) else 0.0) and _may_be_left_aloft(state)
            if not (is_aloft and first_refusal(world, walker, at)):
                yield was if is_aloft else Transform(landing, was.rotation)


def _may_be_left_aloft(mover: Entity) -> bool:
    """What has weight falls by itself, and a lift stays where it has got to."""
    return mover.has(Physics) or (mover.has(Journey) and not (mover.has(Goal) or mover.has(Carried)))


def _falls_through(world: World, was: Transform, footing_m: float, place: Place) -> bool:
    building, layout = place.building, world.entities.design(place.building).layout
    ends = (to_local(building, at, world.now) for at in (was.position, evolve(was.position, y=footing_m)))
    return layout is not None and bool(layout.volumes[place.room.name].spans(*ends))


def _moments_ago(world: World, mover: Entity) -> Iterator[int]:
    """Those in its present motion at which it was a little way back, and then that motion's start."""
    if not mover.is_travelling:
        yield world.now
        return
    began, here = track_of(mover, world.now)[0], triple(mover.transform_at(world.now).position)
    for ago in _LOOKS_BACK_TICKS:
        ticks = max(world.now - ago, began)
        if ticks == began or math.dist(here, triple(mover.transform_at(ticks).position)) >= _SHORT_OF_IT_M:
            yield ticks
        if ticks == began:
            return


def _out_of_doors(world: World, walker: Entity) -> Transform | None:
    """For one that came from above, or from nowhere."""
    here = walker.transform_at(world.now)
    for around in (here.position, None):
        with suppress(Refusal):
            at = free_ground(world, world.entities.design(walker), walker.id, around)
            if first_refusal(world, walker, at) is None:
                return Transform(at, here.rotation)
    return None
