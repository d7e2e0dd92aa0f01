"""Setting down outside a disk's building whatever could move and was where it has appeared."""

import math
from collections.abc import Iterator

from protocol.components import Transform
from protocol.limits import HIGHEST_Y_M, WORLD_REACH_M
from protocol.values import WorldPosition
from world.core.area import Area
from world.core.entity import Entity, Parked
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.spawn_ground import free_ground
from world.rules.standing import stance_at
from world.rules.walking import stand

_ELBOW_ROOM_M = 0.5
_FURTHEST_M = 500.0
_BEARINGS = 16
_WIDER = 1.25


def make_way(world: World, entity: Entity) -> bool:
    """To the nearest open ground, or else the spawn. False if there is no room at either."""
    now = entity.transform_at(world.now)
    try:
        there = _open_ground(world, entity, now.position) or free_ground(
            world, world.entities.design(entity), entity.id
        )
    except Refusal:
        return False
    if entity.has(Parked):
        world.entities.put(entity.having(Transform(there, now.rotation)))
    else:
        stand(world, entity, Transform(there, now.rotation))
    return True


def _open_ground(world: World, entity: Entity, around: WorldPosition) -> WorldPosition | None:
    design = world.entities.design(entity)
    room_m = _ELBOW_ROOM_M + design.placement.reach_m
    for x, z in _outward(around):
        near = world.props.within(Area(x, z, x, z).grown(room_m))
        if any(prop.is_solid and prop.distance(x, z) < room_m for prop in near):
            continue
        stance = stance_at(world, design, x, world.space.ground(x, z), z, entity.id)
        # Under a roof may be inside somebody's locked house.
        if not stance.obstacle and world.space.surface(x, HIGHEST_Y_M, z) <= stance.y + _ELBOW_ROOM_M:
            return WorldPosition(x, stance.y, z)
    return None


def _outward(around: WorldPosition) -> Iterator[tuple[float, float]]:
    distance_m = 1.0
    while distance_m < _FURTHEST_M:
        for turn in range(_BEARINGS):
            bearing = math.tau * turn / _BEARINGS
            x, z = around.x + distance_m * math.sin(bearing), around.z + distance_m * math.cos(bearing)
            if max(abs(x), abs(z)) <= WORLD_REACH_M:
                yield x, z
        distance_m *= _WIDER
