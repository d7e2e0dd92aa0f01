"""Walkers push over what is knockable. A walk ends at such a thing, and goes on once it is down."""

import math

from protocol.components import Movement
from protocol.values import WorldPosition
from world._sweep import Walk
from world.core.entity import Entity, Goal
from world.core.world import World
from world.rules.breaking import Hit, answering_for, is_fragile, push, would_knock_over
from world.rules.ways import Walker, speed_of

_TOUCHING_M = 0.02
_WAIST_M = 0.9
_MOST_AT_ONCE = 8


def up_to_any_push(world: World, entity: Entity, walk: Walk, goal: Goal) -> Walk:
    """A walk that would slide round something knockable goes straight into it instead."""
    straight = _straight(world, entity, WorldPosition(*walk.points[0][:3]), goal)
    if not is_fragile(world, straight.thing):
        return walk
    return (
        straight
        if would_knock_over(world, answering_for(world, entity), _hit(entity, straight, goal))
        else walk
    )


def push_what_it_touches(world: World, entity: Entity, at: WorldPosition, goal: Goal) -> bool:
    """Whether anything went down."""
    for count in range(_MOST_AT_ONCE):
        ahead = _straight(world, entity, at, goal)
        is_touching = ahead.points[-1][3] <= _TOUCHING_M and is_fragile(world, ahead.thing)
        if not (is_touching and push(world, answering_for(world, entity), _hit(entity, ahead, goal))):
            return count > 0
    return True


def _straight(world: World, entity: Entity, at: WorldPosition, goal: Goal) -> Walk:
    return Walker.of(world, entity).walk(world, at.x, at.y, at.z, goal.x, goal.z, slides=False)


def _hit(entity: Entity, walk: Walk, goal: Goal) -> Hit:
    (from_x, _, from_z, _), (x, y, z, _) = walk.points[0], walk.points[-1]
    bearing, (east, north) = math.atan2(goal.x - from_x, goal.z - from_z), walk.normal
    speed = speed_of(entity[Movement], walk.in_water, goal.runs)
    velocity = speed * math.sin(bearing), 0.0, speed * math.cos(bearing)
    return Hit(walk.thing, walk.part, (x, y + _WAIST_M, z), velocity, (east, 0.0, north))
