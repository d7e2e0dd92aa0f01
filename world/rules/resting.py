"""Bringing a motion to an early end. One cheap request can start one whose events go on for long, or for ever."""

from attrs import evolve

from protocol.rides import Rideable, Riding
from protocol.values import OwnerId
from world.core.entity import Braking, Course, Entity, Thrower
from world.core.world import World
from world.rules.boarding import driven_by
from world.rules.boarding.leaving import put_off
from world.rules.contacts import MOST_LEGS
from world.rules.driving import release_controls
from world.rules.walking import stop_walking


def whose_motion(world: World, mover: Entity) -> OwnerId:
    """Whoever borrows a vehicle or throws a ball answers for it, and not its owner."""
    if thrower := mover.get(Thrower):
        return thrower.owner
    rider = mover[Rideable].rider if mover.is_vehicle else None
    return ((rider and world.entities.in_memory(rider)) or mover).owner


def bring_to_rest(world: World, mover: Entity) -> None:
    if vehicle := mover if mover.is_vehicle else driven_by(world, mover):
        if not vehicle.has(Braking):
            release_controls(world, vehicle)
    elif mover.has(Riding):
        put_off(world, mover)
    elif course := mover.get(Course):
        # It drops from the end of this leg, as any flight does that has gone on too long.
        world.entities.put(mover.having(evolve(course, legs=max(course.legs, MOST_LEGS))))
    else:
        stop_walking(world, mover)
