"""Buildings as people think of them: a composite is one, whichever of its pieces have the rooms."""

import math

from protocol.components import Group
from protocol.geometry import rotate
from protocol.rooms import RoomExit
from protocol.values import EntityId, WorldPosition
from world.core.area import Area
from world.core.entity import Entity
from world.core.rooms import Place, buildings_near, layout_of, places_at, to_local, to_world
from world.core.world import World
from world.designs.layout import Layout

NEARBY_M = 64.0
_PAST_AN_EXIT_M = 1.0
_ABOVE_A_SILL_M = 0.1

Wing = tuple[Entity, Layout]


def whole_of(building: Entity) -> EntityId:
    return building[Group].root if building.has(Group) else building.id


def wings_of(world: World, building: Entity) -> list[Wing]:
    """Every piece of its composite that has rooms, itself first."""
    others = world.store.pieces_of(whole_of(building)) if building.has(Group) else []
    pieces = [building, *filter(None, (world.entities.get(it) for it in sorted(others) if it != building.id))]
    return [(piece, layout) for piece in pieces if (layout := layout_of(world, piece))]


def wings_around(world: World, entity: Entity) -> list[tuple[float, Entity, Layout]]:
    """Those near a thing, the nearest first, each after the metres to the box around its rooms."""
    at = entity.transform_at(world.now).position
    found = []
    for building, layout in buildings_near(world, [Area(at.x, at.z, at.x, at.z).grown(NEARBY_M)]):
        local, low, high = to_local(building, at, world.now), layout.low, layout.high
        distance_m = math.hypot(
            max(low.x - local.x, 0, local.x - high.x),
            max(low.y - local.y, 0, local.y - high.y),
            max(low.z - local.z, 0, local.z - high.z),
        )
        if distance_m <= NEARBY_M and building.id != entity.id:
            found.append((distance_m, building, layout))
    return sorted(found, key=lambda each: each[0])


def room_past(world: World, wing: Wing, way: RoomExit) -> Place | None:
    """For an exit to the outside: the room of another thing that it really opens on to, if any."""
    building, layout = wing
    east, north = layout.volumes[way.from_].outward_at(way.position.x, way.position.z)
    at, turn = to_world(building, way.position, world.now), building.transform_at(world.now).rotation
    step = rotate(turn, WorldPosition(east * _PAST_AN_EXIT_M, _ABOVE_A_SILL_M, north * _PAST_AN_EXIT_M))
    past = places_at(world, WorldPosition(at.x + step.x, at.y + step.y, at.z + step.z))
    return next((place for place in past if place.building.id != building.id), None)
