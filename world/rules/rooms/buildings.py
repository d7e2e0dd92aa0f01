"""Buildings as people think of them: a composite is one, whichever of its pieces have the rooms."""

import heapq
import math
from collections.abc import Iterator
from itertools import islice

from protocol.components import Group
from protocol.geometry import rotate
from protocol.rooms import RoomExit
from protocol.values import WorldPosition
from world.core.area import Area
from world.core.entity import Entity, root_of
from world.core.rooms import Place, buildings_near, layout_of, places_at, to_local, to_world
from world.core.tracks import triple
from world.core.world import World
from world.designs.layout import Layout

NEARBY_M = 64.0
_PAST_AN_EXIT_M = 1.0
_ABOVE_A_SILL_M = 0.1
# A composite can have tens of thousands of exits, and looking past one is a search of the world.
MOST_EXITS_TRIED = 128
_MOST_EXITS_BESIDE = 512

Wing = tuple[Entity, Layout]


def wings_of(world: World, building: Entity) -> list[Wing]:
    """Every piece of its composite that has rooms, itself first."""
    others = world.store.pieces_of(root_of(building)) if building.has(Group) else []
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
    past = places_at(world, _point_past(world, wing, way))
    return next((place for place in past if place.building.id != wing[0].id), None)


def ways_outside(
    world: World, wings: list[Wing], at: WorldPosition, here: Place | None = None
) -> Iterator[tuple[Wing, RoomExit]]:
    """The exits that leave the whole building: those of the room `here`, and then the nearest first."""
    ranked = (
        (here is None or (wing[0].id, way.from_) != here.key, distance_m, wing, way)
        for distance_m, wing, way in _outer_exits(world, wings, at)
    )
    for _, _, wing, way in heapq.nsmallest(MOST_EXITS_TRIED, ranked, key=lambda each: each[:2]):
        past = room_past(world, wing, way)
        if past is None or root_of(past.building) != root_of(wing[0]):
            yield wing, way


def ways_into(world: World, wings: list[Wing], place: Place) -> Iterator[tuple[Wing, RoomExit]]:
    """The exits of other pieces that open on to a room. `wings` start with the room's own."""
    volume, now = wings[0][1].volumes[place.room.name], world.now
    reach_m = math.dist(triple(volume.low), triple(volume.high)) + _PAST_AN_EXIT_M + _ABOVE_A_SILL_M
    around = _outer_exits(world, wings[1:], to_world(place.building, volume.middle, now))
    beside = ((wing, way) for distance_m, wing, way in around if distance_m <= reach_m)
    for wing, way in islice(beside, _MOST_EXITS_BESIDE):
        if volume.holds(to_local(place.building, _point_past(world, wing, way), now)):
            yield wing, way


def _outer_exits(
    world: World, wings: list[Wing], at: WorldPosition
) -> Iterator[tuple[float, Wing, RoomExit]]:
    """Each after its distance from a point."""
    for wing in wings:
        local = triple(to_local(wing[0], at, world.now))
        for way in wing[1].exits_of(None):
            yield math.dist(local, triple(way.position)), wing, way


def _point_past(world: World, wing: Wing, way: RoomExit) -> WorldPosition:
    building, layout = wing
    east, north = layout.volumes[way.from_].outward_at(way.position.x, way.position.z)
    at, turn = to_world(building, way.position, world.now), building.transform_at(world.now).rotation
    step = rotate(turn, WorldPosition(east * _PAST_AN_EXIT_M, _ABOVE_A_SILL_M, north * _PAST_AN_EXIT_M))
    return WorldPosition(at.x + step.x, at.y + step.y, at.z + step.z)
