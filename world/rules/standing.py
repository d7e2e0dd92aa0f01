"""Where a body can stand, and the words for what is in its way."""

import math

from protocol.limits import WORLD_REACH_M
from protocol.problems import quoted
from protocol.values import EntityId, WorldPosition
from world._sweep import Obstacle, Outcome, Stance
from world.core.catalogue import Design
from world.core.entity import Entity
from world.core.world import World
from world.disks.props import Prop
from world.rules.authority import name_of

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
# A walker is held by anything under its footprint, so its edges are tried as well as its middle.
_FOOTPRINT_M = ((0, 0), (0.125, 0), (-0.125, 0), (0, 0.125), (0, -0.125))
ON_IT_M = 0.06


def stance_at(
    world: World, design: Design, x: float, y: float, z: float, own: EntityId | None = None
) -> Stance:
    return world.sweeper.stand(x, y, z, design.height_m, design.swims, own)


def support_under(world: World, at: WorldPosition) -> tuple[Entity | Prop, str] | None:
    """The thing or the prop, and the part that feet at `at` are on, or None for the ground, water or the air."""
    for east, north in _FOOTPRINT_M:
        foot = at.x + east, at.y, at.z + north
        if (found := world.space.support(*foot)) and abs(world.space.surface(*foot) - at.y) <= ON_IT_M:
            return world.props.get(found[0]) or world.entities.existing(EntityId(found[0])), found[1]
    return None


def compass_point(east: float, north: float) -> str:
    return _COMPASS[round(math.degrees(math.atan2(east, north)) / 45) % 8]


def cannot_swim(design: Design) -> str:
    return f"that is open water, and {quoted(design.name)} does not swim"


def why_blocked(world: World, design: Design, outcome: Outcome) -> str:
    """For an outcome that has an obstacle."""
    if outcome.obstacle == Obstacle.OPEN_WATER:
        return cannot_swim(design)
    if outcome.obstacle == Obstacle.WORLD_EDGE:
        return f"the world ends {WORLD_REACH_M / 1000:g} km from the origin"
    if outcome.thing is None:
        return "the ground ahead is steeper than 45°"
    if prop := world.props.get(outcome.thing):
        part = f"the building {quoted(prop.snapshot.name)}"
    else:
        entity = world.entities.require(EntityId(outcome.thing))
        part = f"part '{outcome.part}' of {name_of(world, entity)} ({entity.id})"
    if outcome.normal == (0, 0):
        return f"that is inside {part}, which is solid"
    face = f"the {compass_point(*outcome.normal)} face of {part}"
    if outcome.obstacle == Obstacle.NO_HEADROOM:
        return f"{face} is in the way: there is no headroom above that step"
    if outcome.obstacle == Obstacle.STEEP:
        return f"{face} is in the way: it is steeper than 45°"
    return f"{face} is in the way"
