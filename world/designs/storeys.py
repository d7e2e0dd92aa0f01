"""What a floor plan shows, storey by storey. See docs/floor-plans.md."""

from collections.abc import Mapping

from attrs import frozen

from protocol.rooms import Room, RoomExit, Rooms, title_of
from protocol.values import JsonText
from world.designs.components import authored_components
from world.designs.limits import ROUNDING_M

STOREYS_APART_M = 1.5


@frozen
class Way:
    """An exit, as one storey sees it."""

    exit: RoomExit
    room: Room
    """One that it joins, on this storey."""
    beyond: Room | None
    """None is outside."""
    climb: int
    """How many storeys up it leads."""


@frozen
class Storey:
    floor: float
    """The lowest of its rooms'."""
    rooms: tuple[Room, ...]
    ways: tuple[Way, ...]


def rooms_in(components: Mapping[str, JsonText]) -> Rooms | None:
    text = components.get(Rooms.key)
    declared = authored_components({Rooms.key: text})[Rooms.key] if text else None
    return declared if isinstance(declared, Rooms) else None


def label_of(room: Room) -> str:
    return room.map.label or title_of(room)


def storeys_in(components: Mapping[str, JsonText]) -> list[Storey]:
    """From the lowest up. Nothing in them follows from a hidden room or exit."""
    if (declared := rooms_in(components)) is None:
        return []
    levels: list[list[Room]] = []
    for room in sorted((room for room in declared.rooms if room.map.visible), key=lambda room: room.floor):
        if not levels or room.floor - levels[-1][0].floor >= STOREYS_APART_M - ROUNDING_M:
            levels.append([])
        levels[-1].append(room)
    shown = {room.name: (room, number) for number, level in enumerate(levels) for room in level}
    ways: list[list[Way]] = [[] for _ in levels]
    for way in declared.exits:
        if way.map.visible and way.from_ in shown and (way.to is None or way.to in shown):
            room, here = shown[way.from_]
            beyond, there = shown[way.to] if way.to else (None, here)
            ways[here].append(Way(way, room, beyond, there - here))
            if beyond and there != here:
                ways[there].append(Way(way, beyond, room, here - there))
    return [Storey(level[0].floor, tuple(level), tuple(its)) for level, its in zip(levels, ways, strict=True)]
