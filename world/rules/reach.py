"""How far apart two things are, for whatever has to be done at arm's length."""

import math

from protocol.geometry import seen_from
from protocol.values import WorldPosition
from world.core.entity import Entity
from world.core.world import World

ARMS_LENGTH_M = 8.0


def distance_to(world: World, body: Entity, thing: Entity) -> float:
    """From the upright line of one to the box around the other, so that a large thing is reached at its edge."""
    return distance_from(
        world, body.transform_at(world.now).position, world.entities.design(body).height_m, thing
    )


def distance_from(world: World, at: WorldPosition, height_m: float, thing: Entity) -> float:
    there, whole = thing.transform_at(world.now), world.entities.design(thing).placement
    return distance_to_box(seen_from(there.position, there.rotation, at), height_m, whole.low, whole.high)


def distance_to_box(foot: WorldPosition, height_m: float, low: WorldPosition, high: WorldPosition) -> float:
    return math.hypot(
        max(low.x - foot.x, 0, foot.x - high.x),
        max(low.y - foot.y - height_m, 0, foot.y - high.y),
        max(low.z - foot.z, 0, foot.z - high.z),
    )


def distance_between(world: World, a: Entity, b: Entity) -> float:
    """The smaller thing reaches for the larger."""
    smaller, larger = sorted((a, b), key=lambda each: world.entities.design(each).placement.reach_m)
    return distance_to(world, smaller, larger)
