"""Finding rooms in the world. Nothing is kept of who is in one: it follows from where they are."""

from collections.abc import Iterable

from attrs import frozen

from protocol.breaking import Damage
from protocol.components import Group
from protocol.geometry import add, level_distance, rotate, seen_from
from protocol.rooms import Room, RoomExit
from protocol.values import ChunkId, EntityId, WorldPosition
from world._chunks import chunk_at
from world.core.area import Area
from world.core.entity import Entity, IncludedBy, Parked, root_of
from world.core.world import World
from world.designs.layout import Layout
from world.designs.limits import ROUNDING_M


@frozen
class Place:
    """One room of one thing. In a composite, `building` is the piece whose design declares the room."""

    building: Entity
    room: Room

    @property
    def key(self) -> tuple[EntityId, str]:
        """The same whatever else of the building changes."""
        return self.building.id, self.room.name


def layout_of(world: World, building: Entity) -> Layout | None:
    """None for a thing without rooms, and for one that is parked, knocked over or wholly broken."""
    damage = building.get(Damage)
    if building.has(Parked) or (damage and (damage.knocked or any(it.zone is None for it in damage.broken))):
        return None
    return world.entities.design(building).layout


def buildings_in(world: World, chunks: Iterable[ChunkId]) -> list[tuple[Entity, Layout]]:
    """All whose rooms may reach the chunks, now or on the motions under way."""
    found = world.entities.with_rooms(chunks)
    return [(building, layout) for building in found if (layout := layout_of(world, building))]


def buildings_near(world: World, areas: Iterable[Area]) -> list[tuple[Entity, Layout]]:
    return buildings_in(world, dict.fromkeys(chunk for area in areas for chunk in area.chunks()))


def to_local(building: Entity, point: WorldPosition, ticks: int) -> WorldPosition:
    there = building.transform_at(ticks)
    return seen_from(there.position, there.rotation, point)


def to_world(building: Entity, local: WorldPosition, ticks: int) -> WorldPosition:
    there = building.transform_at(ticks)
    return add(there.position, rotate(there.rotation, local))


def places_at(world: World, point: WorldPosition, ticks: int | None = None) -> list[Place]:
    """The rooms that hold a base, smallest first. There are several where one building stands in another."""
    when, found = world.now if ticks is None else ticks, []
    spot = Area.about(point.x, point.z, ROUNDING_M)
    for building in world.entities.with_rooms_over([chunk_at(point.x, point.z)], spot):
        if (layout := layout_of(world, building)) and (
            room := layout.room_at(to_local(building, point, when))
        ):
            found.append((layout.volumes[room.name].size_m3, Place(building, room)))
    return [place for _, place in sorted(found, key=lambda each: each[0])] if found else []


def places_of(world: World, entity: Entity) -> list[Place]:
    """The rooms that a thing is in now, smallest first. It is never in its own."""
    at = entity.transform_at(world.now).position
    return [place for place in places_at(world, at) if place.building.id != entity.id]


def place_of(world: World, entity: Entity) -> Place | None:
    return next(iter(places_of(world, entity)), None)


def door_of(world: World, building: Entity, way: RoomExit) -> tuple[Entity, str | None] | None:
    """The included thing that is an exit's door, or the building and the id of its part. None if it has none left."""
    if way.door is None:
        return None
    if all(each.tag != way.door for each in world.entities.design(building).definition.includes):
        return building, way.door
    root = root_of(building)
    within = None if root == building.id else IncludedBy(building.id)
    pieces = (world.entities.get(piece) for piece in world.store.pieces_of(root))
    doors = [
        piece
        for piece in pieces
        if piece and piece.id != root and piece[Group].tag == way.door and piece.get(IncludedBy) == within
    ]
    at = to_world(building, way.position, world.now)
    # Several includes may share a tag, and one may stand over another.
    door = min(
        doors, key=lambda it: level_distance(it.position, at) + abs(it.position.y - at.y), default=None
    )
    return (door, None) if door else None
