"""`describe_place`. All of it follows from where things are now."""

import heapq
import itertools
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from protocol.actions import DescribePlace
from protocol.breaking import Breakable, Damage, parts_gone
from protocol.components import Interactable, PartState, Visual
from protocol.geometry import level_distance
from protocol.places import (
    ExitSnapshot,
    LyingSnapshot,
    NearbyBuilding,
    Occupant,
    PlacementSnapshot,
    PlaceSnapshot,
    RoomName,
)
from protocol.rooms import RoomExit, title_of
from protocol.values import EntityId, Permission, PersistenceClass, WorldPosition
from protocol.wire import wire_name
from world.core.area import Area, box_area
from world.core.entity import Entity, Mind, Parked, root_of
from world.core.outcome import Actor, Outcome, Refusal
from world.core.rooms import Place, door_of, place_of, to_local, to_world
from world.core.world import World
from world.designs.layout import Layout, far_side
from world.designs.rooms import OUTSIDE
from world.rules.accounts import body_of, is_body
from world.rules.authority import require_permission
from world.rules.features import feature_moving, features_seen_from
from world.rules.lying.keeping import lying_in
from world.rules.navigating import is_busy, why_stopped
from world.rules.reach import distance_to
from world.rules.rooms.buildings import (
    Wing,
    room_past,
    ways_into,
    ways_outside,
    wings_around,
    wings_of,
)
from world.rules.signals import thing
from world.rules.standing import compass_point

CLOSE_BY_M = 16.0
MOST_OCCUPANTS = 32
MOST_BUILDINGS = 8
MOST_ENTRANCES = 8
MOST_EXITS_OF_OTHER_PIECES = 64
MOST_ROOMS_LISTED = 128
_A_STOREY_M = 1.5
_DIGITS = 3


def describe_place(world: World, actor: Actor, action: DescribePlace) -> Outcome:
    subject = _subject(world, actor, action.entity)
    require_permission(world, actor, subject, Permission.INSPECT)
    place = place_of(world, subject)
    told = _indoors(world, subject, place) if place else _outdoors(world, subject)
    return Outcome(place=attrs.evolve(told, on_its_way=is_busy(subject), stopped_by=why_stopped(subject)))


def in_plain_words(value: Any) -> Any:
    """A snapshot as scripts and tools give it: in camel case, to the millimetre, and without its nulls."""
    if isinstance(value, tuple | list):
        return [in_plain_words(each) for each in value]
    if isinstance(value, Mapping):
        return dict(value)
    if not attrs.has(type(value)):
        return round(value, _DIGITS) + 0.0 if isinstance(value, float) else value
    fields = {wire_name(name): held for name, held in attrs.asdict(value, recurse=False).items()}
    return {name[0].lower() + name[1:]: in_plain_words(it) for name, it in fields.items() if it is not None}


def _subject(world: World, actor: Actor, identity: EntityId | None) -> Entity:
    if named := identity or actor.machine:
        return world.entities.require(named)
    body = body_of(world, actor.owner) if actor.owner else None
    if body is None:
        raise Refusal("you have no body, so you are nowhere; take_body first, or name an Entity")
    return world.entities.require(body.id)


def _indoors(world: World, subject: Entity, place: Place) -> PlaceSnapshot:
    building, room, now = place.building, place.room, world.now
    wings = wings_of(world, building)
    layout = wings[0][1]
    volume = layout.volumes[room.name]
    middle = to_world(building, volume.middle, now)
    exits = tuple(_exit(world, wings[0], way, room.name, middle) for way in layout.exits_of(room.name))
    others = itertools.islice(ways_into(world, wings, place), MOST_EXITS_OF_OTHER_PIECES)
    exits += tuple(_exit(world, wing, way, None, middle) for wing, way in others)
    area = box_area(volume.low, volume.high, building.transform_at(now))
    fixtures = {building.id, *(way.door_entity for way in exits)}

    def is_here(other: Entity) -> bool:
        at = _where(other, now)
        return (
            area.contains(at.x, at.z)
            and other.id not in fixtures
            and volume.holds(to_local(building, at, now))
        )

    within = [
        (distance_m, other, its_layout)
        for distance_m, other, its_layout in wings_around(world, subject)
        if root_of(other) != root_of(building) and is_here(other)
    ]
    rooms = (
        RoomName(each.name, title_of(each), piece.id)
        for piece, its_layout in wings
        for each in its_layout.rooms.values()
        if each.map.visible
    )
    return PlaceSnapshot(
        position=subject.transform_at(now).position,
        title=title_of(room),
        room=room.name,
        building=building.id,
        building_name=_name_of_whole(world, building),
        description=room.description,
        exits=exits,
        placements=tuple(
            PlacementSnapshot(it.name, title_of(it), to_world(building, it.position, now))
            for it in room.placements
        ),
        occupants=_occupants(world, subject, area, is_here),
        rooms=tuple(itertools.islice(rooms, MOST_ROOMS_LISTED)),
        nearby=_nearby(world, subject, within),
        features=tuple(features_seen_from(world, building, volume)),
        lying=tuple(
            LyingSnapshot(it.item, it.placement, to_world(building, it.position, now), it.guarded)
            for it in lying_in(building)
            if it.room == room.name and it.placement and it.position
        ),
    )


def _outdoors(world: World, subject: Entity) -> PlaceSnapshot:
    at, around = subject.transform_at(world.now).position, wings_around(world, subject)
    buildings = {root_of(building) for _, building, _ in around}

    close = [(building, layout) for distance_m, building, layout in around if distance_m <= CLOSE_BY_M]

    def is_here(other: Entity) -> bool:
        there = _where(other, world.now)
        return (
            level_distance(at, there) <= CLOSE_BY_M + world.entities.design(other).placement.reach_m
            and root_of(other) not in buildings
            and distance_to(world, subject, other) <= CLOSE_BY_M
            and not any(layout.room_at(to_local(building, there, world.now)) for building, layout in close)
        )

    return PlaceSnapshot(
        position=at,
        title=OUTSIDE,
        occupants=_occupants(world, subject, Area(at.x, at.z, at.x, at.z).grown(CLOSE_BY_M), is_here),
        nearby=_nearby(world, subject, around),
    )


def _occupants(
    world: World, subject: Entity, area: Area, is_here: Callable[[Entity], bool]
) -> tuple[Occupant, ...]:
    found = [
        (not is_body(world, other), distance_to(world, subject, other), other.id, other)
        for other in world.entities.touching(area.chunks())
        if other.persistence is not PersistenceClass.NATURAL
        and not (other.id == subject.id or other.has(Parked) or other.has(Mind))
        and is_here(other)
    ]
    return tuple(
        Occupant(
            other.id,
            thing(world, other)["name"],
            other.entity_type,
            other.transform_at(world.now).position,
            distance_m,
            not is_a_thing,
            other[Interactable].verb if other.has(Interactable) else None,
        )
        for is_a_thing, distance_m, _, other in heapq.nsmallest(MOST_OCCUPANTS, found)
    )


def _nearby(
    world: World, subject: Entity, around: list[tuple[float, Entity, Layout]]
) -> tuple[NearbyBuilding, ...]:
    at = subject.transform_at(world.now).position
    nearest: dict[EntityId, tuple[float, Entity]] = {}
    for distance_m, building, _ in around:
        if len(nearest) < MOST_BUILDINGS:
            nearest.setdefault(root_of(building), (distance_m, building))
    listed = []
    for whole, (distance_m, building) in nearest.items():
        ways = ways_outside(world, wings_of(world, building), at)
        entrances = (_exit(world, wing, way, None, at) for wing, way in ways)
        listed.append(
            NearbyBuilding(
                whole if world.entities.get(whole) else building.id,
                _name_of_whole(world, building),
                distance_m,
                _bearing(at, building.transform_at(world.now).position),
                tuple(itertools.islice(entrances, MOST_ENTRANCES)),
            )
        )
    return tuple(listed)


def _exit(
    world: World, wing: Wing, way: RoomExit, room: str | None, seen_from: WorldPosition
) -> ExitSnapshot:
    """As it is from `room`, or from outside the wing."""
    building, layout = wing
    at, name = to_world(building, way.position, world.now), far_side(way, room)
    beyond = layout.rooms[name] if name else (past := room_past(world, wing, way)) and past.room
    rise_m = layout.rooms[name].floor - layout.rooms[room].floor if name and room else 0.0
    door = door_of(world, building, way)
    handle = feature_moving(world.entities.design(building), door[1]) if door and door[1] else None
    return ExitSnapshot(
        way.name,
        building.id,
        at,
        _bearing(seen_from, at) if abs(rise_m) < _A_STOREY_M else "up" if rise_m > 0 else "down",
        beyond.name if beyond else None,
        title_of(beyond) if beyond else OUTSIDE,
        way.description,
        door and ("open" if _is_open(world, *door) else "shut"),
        door and door[0].id,
        bool(beyond and beyond.condition),
        handle.name if handle else None,
    )


def _is_open(world: World, door: Entity, part: str | None) -> bool:
    """A door is shut as it is designed. Moving, unsolidifying or breaking its part opens it."""
    parents = {each.id: each.parent for each in world.entities.design(door).definition.visual.parts}
    leaf = _with_family(part, parents) if part else set(parents)
    damage = door.get(Damage)
    if damage and (damage.knocked or not leaf.isdisjoint(parts_gone(door[Breakable], damage))):
        return True
    return any(name in leaf and _has_given_way(state) for name, state in door[Visual].parts.items())


def _with_family(part: str, parents: Mapping[str, str]) -> set[str]:
    """A part, what it hangs from, and what hangs from it."""

    def line(name: str) -> list[str]:
        return [name, *line(parents[name])] if name else []

    return {*line(part), *(name for name in parents if part in line(name))}


def _has_given_way(state: PartState) -> bool:
    return state.solid is False or any(motion and motion.to != 0 for motion in (state.turn, state.slide))


def _name_of_whole(world: World, building: Entity) -> str:
    return world.entities.design(world.entities.get(root_of(building)) or building).name


def _where(entity: Entity, ticks: int) -> WorldPosition:
    return entity.transform_at(ticks).position if entity.is_travelling else entity.position


def _bearing(start: WorldPosition, to: WorldPosition) -> str:
    return compass_point(to.x - start.x, to.z - start.z)
