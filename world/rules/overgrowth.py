"""Stopping what has been given a longer way than its owner has room for, by an event or another thing's change."""

from protocol.components import Journey
from protocol.rides import Riding
from protocol.routes import Lap
from world.core.bulk import why_too_bulky
from world.core.changes import Disturbance
from world.core.entity import Carried, Entity, Thwarted
from world.core.world import World
from world.rules.walking import stop_walking

# So many take about a kilobyte.
_FEW_WAYPOINTS = 12


def stop_the_overgrown(world: World, disturbance: Disturbance) -> None:
    if world.quotas and any(map(_has_a_long_way, map(world.entities.in_memory, disturbance.moved))):
        for entity in filter(_has_a_long_way, world.overgrown()):
            stop_walking(world, entity)
            reason = Thwarted(why_too_bulky(world.quotas.thing_bytes))
            world.entities.put(world.entities.existing(entity.id).having(reason))


def _has_a_long_way(entity: Entity | None) -> bool:
    if entity is None:
        return False
    if lap := entity.get(Lap):
        return len(lap.waypoints) + len(lap.approach) > _FEW_WAYPOINTS and not entity.has(Riding)
    journey = entity.get(Journey)
    return journey is not None and len(journey.waypoints) > _FEW_WAYPOINTS and not entity.has(Carried)
