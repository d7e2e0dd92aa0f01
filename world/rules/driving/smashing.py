"""A vehicle that has come to a face which may give way."""

import math

from protocol.rides import Rideable
from world._drive import Stop, Swept
from world.core.entity import Entity
from world.core.world import World
from world.rules.breaking import Hit, answering_for, is_fragile, strike
from world.rules.driving.motion import Motion

_BUMPER_M = 0.5


def may_give_way(world: World, swept: Swept) -> bool:
    return swept.stop == Stop.FACE and is_fragile(world, swept.thing)


def smash(world: World, vehicle: Entity, motion: Motion, swept: Swept) -> bool:
    """Whether it goes on through, slower."""
    rider = vehicle[Rideable].rider
    driver = world.entities.get(rider) if rider else None
    # Whoever has jumped out has let go of the throttle, and must not borrow the leave of the vehicle's owner.
    if driver is None and not motion.throttle:
        return False
    speed, (east, north) = motion.speed, swept.normal
    velocity = speed * math.sin(motion.heading), motion.climb_speed or 0.0, speed * math.cos(motion.heading)
    hit = Hit(
        swept.thing, swept.part, (motion.x, motion.y + _BUMPER_M, motion.z), velocity, (east, 0.0, north)
    )
    kept = strike(world, answering_for(world, driver or vehicle), hit)
    if kept is not None:
        motion.speed *= kept
    return kept is not None
