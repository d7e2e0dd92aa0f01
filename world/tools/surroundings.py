"""What is near a place, and what a thing cuts into."""

import math
from collections.abc import Generator
from itertools import product
from typing import Any

from protocol.components import Transform
from protocol.geometry import add, level_distance, rotate, seen_from
from protocol.limits import WORLD_REACH_M
from protocol.values import EntityId, PersistenceClass, WorldPosition
from world.core.area import Area, design_area
from world.core.entity import Entity, Parked
from world.core.world import World
from world.rules.reach import distance_from
from world.tools.kit import Pause

_MEASURED_IN_A_STEP = 200
# Things that stand side by side, or one on another, do not overlap.
_TOUCHING_M = 0.05


def things_near(
    world: World, here: WorldPosition, range_m: float
) -> Generator[Pause, Any, list[tuple[float, EntityId]]]:
    """Out to the corners of the square, nearest first. It gives way as it goes, so some may since have gone."""
    x, z = (min(max(m, range_m - WORLD_REACH_M), WORLD_REACH_M - range_m) for m in (here.x, here.z))
    found: dict[EntityId, None] = {}
    for chunk in Area(x, z, x, z).grown(range_m).chunks():
        for _ in world.entities.warm(chunk):
            yield Pause(0)
        found |= dict.fromkeys(entity.id for entity in world.entities.touching([chunk]))
        yield Pause(0)
    measured = []
    for count, identity in enumerate(found, 1):
        if entity := world.entities.get(identity):
            measured.append((distance_from(world, here, 0.0, entity), identity))
        if count % _MEASURED_IN_A_STEP == 0:
            yield Pause(0)
    return sorted(pair for pair in measured if pair[0] <= range_m * math.sqrt(2))


def overlapped_by(world: World, thing: Entity) -> list[Entity]:
    """The built things with solid parts whose boxes its box cuts into, its own pieces apart."""
    if not _is_solid(world, thing):
        return []
    placement, own = world.entities.design(thing).placement, {thing.id, *world.store.pieces_of(thing.id)}
    return [
        other
        for other in world.entities.touching(design_area(placement, thing[Transform]).chunks())
        if other.id not in own
        and other.persistence is not PersistenceClass.NATURAL
        and not other.has(Parked)
        and level_distance(thing.position, other.position)
        < placement.reach_m + world.entities.design(other).placement.reach_m
        and _reaches_into(world, thing, other)
        and _reaches_into(world, other, thing)
        and _is_solid(world, other)
    ]


def _is_solid(world: World, entity: Entity) -> bool:
    return any(part.solid for part in world.entities.design(entity).definition.visual.parts)


def _reaches_into(world: World, a: Entity, b: Entity) -> bool:
    """Whether no face of the box round `b` has all of the box round `a` outside it."""
    (mine, at), (box, there) = (
        (world.entities.design(e).placement, e.transform_at(world.now)) for e in (a, b)
    )
    low, high = mine.low, mine.high
    corners = [
        seen_from(
            there.position, there.rotation, add(at.position, rotate(at.rotation, WorldPosition(*corner)))
        )
        for corner in product((low.x, high.x), (low.y, high.y), (low.z, high.z))
    ]
    return all(
        max(getattr(each, axis) for each in corners) > getattr(box.low, axis) + _TOUCHING_M
        and min(getattr(each, axis) for each in corners) < getattr(box.high, axis) - _TOUCHING_M
        for axis in "xyz"
    )
