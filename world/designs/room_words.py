"""The friendly words for rooms and exits, and their translation both ways."""

import re
from typing import Any

from attrs import asdict, frozen

from protocol import rooms as wire
from protocol.limits import MAX_NAME_CHARS
from protocol.values import Permission, WorldPosition
from world.designs import rooms
from world.designs.limits import COORDINATE_M, MAX_IDENTIFIER_CHARS, MAX_TAG_CHARS
from world.designs.words import word

_LINE_BREAKS = re.compile(r"[\r\n\t][\r\n\t ]*")


@frozen
class Corner:
    x: float = word("Metres east.", 0.0, rooms.SIDEWAYS_M)
    z: float = word("Metres north.", 0.0, rooms.SIDEWAYS_M)


@frozen
class Spot:
    name: str = word("An identifier.", most=MAX_IDENTIFIER_CHARS)
    title: str | None = word("Such as the desk.", None, most=MAX_NAME_CHARS)
    x: float = word("Metres.", 0.0, rooms.SIDEWAYS_M)
    y: float = word("Metres.", 0.0, rooms.HEIGHT_M)
    z: float = word("Metres.", 0.0, rooms.SIDEWAYS_M)


@frozen
class Holding:
    name: str = word("The goods.", most=MAX_NAME_CHARS)
    issuer: str | None = word("An owner's id, or anybody. By default, the builder.", None)


@frozen
class Condition:
    holding: Holding | None = word("What they must carry.", None)
    permission: Permission | None = word("Held on the building.", None)
    script: bool = word("Asks its Lua.", False)
    refusal: str | None = word("Said to those refused.", None, most=rooms.MAX_SAYING_CHARS)


@frozen
class Program:
    say: str | None = word("To whoever it is.", None, most=rooms.MAX_SAYING_CHARS)
    script: bool = word("Tells its Lua.", False)


@frozen
class MapHint:
    label: str | None = word("On the plan.", None, most=MAX_NAME_CHARS)
    visible: bool = word("On the plan.", True)


@frozen
class Room:
    name: str = word("An identifier.", most=MAX_IDENTIFIER_CHARS)
    title: str | None = word("What people call it.", None, most=MAX_NAME_CHARS)
    description: str | None = word("What they see in it.", None, most=rooms.MAX_DESCRIPTION_CHARS)
    outline: tuple[Corner, ...] = word("Along the middle of its walls.", most=int(rooms.CORNER_COUNT.most))
    floor: float = word("Metres up.", 0.0, rooms.HEIGHT_M)
    ceiling: float | None = word("The next floor's height. By default, floor + 3.", None, rooms.HEIGHT_M)
    placements: tuple[Spot, ...] = word("Where items can lie.", (), most=rooms.MAX_PLACEMENTS)
    condition: Condition | None = word("Who may come in.", None)
    on_enter: Program | None = word("On entering.", None)
    on_exit: Program | None = word("On leaving.", None)
    on_reject: Program | None = word("On being refused.", None)
    map: MapHint = word("How it is mapped.", MapHint())


@frozen
class Exit:
    name: str = word("An identifier.", most=MAX_IDENTIFIER_CHARS)
    from_: str = word("A room. It is passed both ways.", most=MAX_IDENTIFIER_CHARS)
    to: str | None = word("Another. With none, outside.", None, most=MAX_IDENTIFIER_CHARS)
    x: float = word("Metres, to the doorway's foot.", 0.0, COORDINATE_M)
    y: float = word("Metres.", 0.0, COORDINATE_M)
    z: float = word("Metres.", 0.0, COORDINATE_M)
    door: str | None = word("An include's tag or a part's id.", None, most=MAX_TAG_CHARS)
    description: str | None = word("Such as a narrow stair.", None, most=rooms.MAX_SAYING_CHARS)
    map: MapHint = word("How it is mapped.", MapHint())


def rooms_to_wire(declared: tuple[Room, ...], exits: tuple[Exit, ...]) -> wire.Rooms:
    return wire.Rooms(tuple(map(_room_to_wire, declared)), tuple(map(_exit_to_wire, exits)))


def rooms_from_wire(saved: wire.Rooms) -> dict[str, Any]:
    """As fields of `Capability`."""
    return {"rooms": tuple(map(_room_of, saved.rooms)), "exits": tuple(map(_exit_of, saved.exits))}


def unwrapped(text: str | None) -> str | None:
    """Prose as one line, however a file wrapped it."""
    return text and _LINE_BREAKS.sub(" ", text).strip()


def _room_to_wire(room: Room) -> wire.Room:
    on_enter, on_exit, on_reject = (
        wire.RoomProgram(unwrapped(it.say), it.script) if it else None
        for it in (room.on_enter, room.on_exit, room.on_reject)
    )
    return wire.Room(
        room.name,
        tuple(wire.RoomCorner(it.x, it.z) for it in room.outline),
        room.floor,
        room.floor + wire.USUAL_HEIGHT_M if room.ceiling is None else room.ceiling,
        room.title,
        unwrapped(room.description),
        tuple(wire.RoomPlacement(it.name, _position(it), it.title) for it in room.placements),
        _condition_to_wire(room.condition) if room.condition else None,
        on_enter,
        on_exit,
        on_reject,
        wire.MapHint(**asdict(room.map)),
    )


def _condition_to_wire(given: Condition) -> wire.RoomCondition:
    holding = wire.Holding(**asdict(given.holding)) if given.holding else None
    return wire.RoomCondition(holding, given.permission, given.script, unwrapped(given.refusal))


def _exit_to_wire(way: Exit) -> wire.RoomExit:
    to, hint = None if way.to == rooms.OUTSIDE else way.to, wire.MapHint(**asdict(way.map))
    return wire.RoomExit(way.name, way.from_, _position(way), to, way.door, unwrapped(way.description), hint)


def _position(spot: Spot | Exit) -> WorldPosition:
    return WorldPosition(spot.x, spot.y, spot.z)


def _room_of(room: wire.Room) -> Room:
    return Room(
        name=room.name,
        title=room.title,
        description=room.description,
        outline=tuple(Corner(x=it.x, z=it.z) for it in room.outline),
        floor=room.floor,
        ceiling=room.ceiling,
        placements=tuple(Spot(name=it.name, title=it.title, **asdict(it.position)) for it in room.placements),
        condition=_condition_of(room.condition) if room.condition else None,
        on_enter=Program(**asdict(room.on_enter)) if room.on_enter else None,
        on_exit=Program(**asdict(room.on_exit)) if room.on_exit else None,
        on_reject=Program(**asdict(room.on_reject)) if room.on_reject else None,
        map=MapHint(**asdict(room.map)),
    )


def _condition_of(saved: wire.RoomCondition) -> Condition:
    holding = Holding(**asdict(saved.holding)) if saved.holding else None
    return Condition(holding=holding, permission=saved.permission, script=saved.script, refusal=saved.refusal)


def _exit_of(way: wire.RoomExit) -> Exit:
    return Exit(
        name=way.name,
        from_=way.from_,
        to=way.to,
        **asdict(way.position),
        door=way.door,
        description=way.description,
        map=MapHint(**asdict(way.map)),
    )
