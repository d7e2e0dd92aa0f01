"""What a design may say of its `rooms`."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from protocol.blueprints import BlueprintPart
from protocol.components import Computer
from protocol.problems import choices, quoted
from protocol.rooms import ANY_ISSUER, Room, RoomCondition, RoomExit, Rooms
from protocol.values import WorldPosition
from world.designs.fields import about, check_identifier, check_number, check_text
from world.designs.layout import Layout, Volume
from world.designs.limits import MAX_DOWN_M, MAX_SIDEWAYS_M, MAX_UP_M, ROUNDING_M, Bounds
from world.designs.outlines import outline_faults, signed_area
from world.designs.placement import Placement

MAX_ROOMS = 64
MAX_EXITS = 128
MAX_PLACEMENTS = 16
CORNER_COUNT = Bounds(3, 32)
MAX_CORNERS_IN_ALL = 512
MAX_DESCRIPTION_CHARS = 1_000
MAX_SAYING_CHARS = 256
SIDEWAYS_M = Bounds(-MAX_SIDEWAYS_M, MAX_SIDEWAYS_M)
HEIGHT_M = Bounds(-MAX_DOWN_M, MAX_UP_M)
LEAST_HEIGHT_M = 0.5
LEAST_AREA_M2 = 0.25
EXIT_WITHIN_M = 2.0
# Rooms keep to their building, whose claim on the land has been checked. A terrace needs air above its parts.
BEYOND_PARTS_M = 0.5
ABOVE_PARTS_M = 8.0
OUTSIDE = "outside"
_SHARED_M2 = 0.01
_is_owner = re.compile("world|(player|agent):[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").fullmatch


def check_rooms(declared: Rooms, others: Collection[str]) -> Iterator[str]:
    """`others` are the names of the design's components."""
    rooms, exits = declared.rooms, declared.exits
    for count, bounds, what in (
        (len(rooms), Bounds(1, MAX_ROOMS), "rooms"),
        (len(exits), Bounds(0, MAX_EXITS), "exits"),
        (sum(len(room.outline) for room in rooms), Bounds(0, MAX_CORNERS_IN_ALL), "corners in all"),
    ):
        if count not in bounds:
            yield f"has {count:,} {what}, and must have {bounds}"
            return
    yield from _check_unique("rooms", (room.name for room in rooms))
    yield from _check_unique("exits", (way.name for way in exits))
    volumes: dict[str, Volume | None] = {}
    for room in rooms:
        faults = list(_check_shape(room))
        volume = volumes[room.name] = None if faults else Volume(room)
        faults += [*_check_words(room), *_check_placements(room, volume), *_check_programs(room, others)]
        yield from about(f"room {quoted(room.name)}:", faults)
    yield from _check_apart([volume for volume in volumes.values() if volume])
    for way in exits:
        yield from about(f"exit {quoted(way.name)}:", _check_exit(way, volumes))


def check_rooms_fit(declared: Rooms, parts: Placement, includes: Sequence[BlueprintPart]) -> Iterator[str]:
    """For a design that is otherwise sound."""
    low, high = parts.low, parts.high
    for name, volume in Layout(declared).volumes.items():
        beyond_m = max(
            low.x - volume.low.x, volume.high.x - high.x, low.z - volume.low.z, volume.high.z - high.z
        )
        if beyond_m > BEYOND_PARTS_M + ROUNDING_M:
            yield (
                f"room {quoted(name)}: its outline reaches {beyond_m:.3g} m beyond the box around the design's "
                f"own parts, and the limit is {BEYOND_PARTS_M} m; give it a floor"
            )
        heights = Bounds(min(low.y, 0.0) - BEYOND_PARTS_M, high.y + ABOVE_PARTS_M)
        if volume.room.floor not in heights or volume.room.ceiling not in heights:
            yield f"room {quoted(name)}: Floor and Ceiling must be {heights}, to keep to the design's parts"
    doors = [*(each.tag for each in includes if each.tag), *(placed.part.id for placed in parts.parts)]
    for way in declared.exits:
        if way.door is not None and way.door not in doors:
            yield f"exit {quoted(way.name)}: Door is {quoted(way.door)}, which is no include's tag or part's id"


def _check_unique(what: str, names: Iterable[str]) -> Iterator[str]:
    return (f"{count} {what} have the name {quoted(it)}" for it, count in Counter(names).items() if count > 1)


def _check_shape(room: Room) -> Iterator[str]:
    outline = [(corner.x, corner.z) for corner in room.outline]
    if len(outline) not in CORNER_COUNT:
        yield f"Outline has {len(outline):,} corners, and must have {CORNER_COUNT}"
    elif not all(x in SIDEWAYS_M and z in SIDEWAYS_M for x, z in outline):
        yield f"Outline must lie within {MAX_SIDEWAYS_M} m of the design's origin"
    elif faults := outline_faults(outline):
        yield from faults
    elif (area_m2 := abs(signed_area(outline))) < LEAST_AREA_M2:
        yield f"Outline encloses {area_m2:.3g} m², and the least is {LEAST_AREA_M2}"
    yield from about("Floor", check_number(room.floor, HEIGHT_M))
    yield from about("Ceiling", check_number(room.ceiling, HEIGHT_M))
    if room.ceiling - room.floor < LEAST_HEIGHT_M - ROUNDING_M:
        yield f"Ceiling is {room.ceiling:g}, and must be at least {LEAST_HEIGHT_M} m above Floor, {room.floor:g}"


def _check_words(room: Room) -> Iterator[str]:
    yield from about("Name", check_identifier(room.name))
    if room.name == OUTSIDE:
        yield "that name is kept for what is in no room"
    yield from about("Title", check_text(room.title))
    yield from about("Description", check_text(room.description, MAX_DESCRIPTION_CHARS))
    yield from about("Map.Label", check_text(room.map.label))


def _check_placements(room: Room, volume: Volume | None) -> Iterator[str]:
    if len(room.placements) > MAX_PLACEMENTS:
        yield f"has {len(room.placements):,} placements, and the limit is {MAX_PLACEMENTS}"
        return
    yield from _check_unique("placements", (spot.name for spot in room.placements))
    for spot in room.placements:
        faults = [*about("Name", check_identifier(spot.name)), *about("Title", check_text(spot.title))]
        if volume and not volume.holds(spot.position):
            faults.append(f"{_spelt(spot.position)} is not in the room; heights are from the design's origin")
        yield from about(f"placement {quoted(spot.name)}:", faults)


def _check_programs(room: Room, others: Collection[str]) -> Iterator[str]:
    programs = {"OnEnter": room.on_enter, "OnExit": room.on_exit, "OnReject": room.on_reject}
    for field, program in programs.items():
        if program:
            yield from about(f"{field}.Say", check_text(program.say, MAX_SAYING_CHARS))
            if program.say is None and not program.script:
                yield f"{field} needs Say or Script"
    if room.condition:
        yield from _check_condition(room.condition)
    elif room.on_reject:
        yield "OnReject needs a Condition, or nobody is ever turned away"
    for field, given in {**programs, "Condition": room.condition}.items():
        if given and given.script and Computer.key not in others:
            yield f"{field}.Script needs a computer component"


def _check_condition(condition: RoomCondition) -> Iterator[str]:
    if condition.holding is None and condition.permission is None and not condition.script:
        yield "Condition needs Holding, Permission or Script"
    yield from about("Condition.Refusal", check_text(condition.refusal, MAX_SAYING_CHARS))
    if condition.permission is not None and len(condition.permission) != 1:
        yield "Condition.Permission must be exactly one permission"
    if holding := condition.holding:
        yield from about("Condition.Holding.Name", check_text(holding.name))
        if holding.issuer is not None and holding.issuer != ANY_ISSUER and not _is_owner(holding.issuer):
            yield (
                f"Condition.Holding.Issuer is {quoted(holding.issuer)}, "
                f"and must be {ANY_ISSUER}, world, player:<id> or agent:<id>"
            )


def _check_exit(way: RoomExit, volumes: dict[str, Volume | None]) -> Iterator[str]:
    yield from about("Name", check_identifier(way.name))
    yield from about("Description", check_text(way.description, MAX_SAYING_CHARS))
    yield from about("Map.Label", check_text(way.map.label))
    if way.from_ == way.to:
        yield f"leads from {quoted(way.from_)} to itself"
    at, joined = way.position, []
    for field, name in (("From", way.from_), ("To", way.to)):
        if name is not None and name not in volumes:
            hint = "for the outside, leave To out" if name == OUTSIDE else choices(name, volumes)
            yield f"{field} is {quoted(name)}, which is not one of the rooms; {hint}"
        elif name is not None and (volume := volumes[name]):
            joined.append(volume.room)
            if not volume.depth_m(at.x, at.z) >= -EXIT_WITHIN_M:
                yield f"{_spelt(at)} is more than {EXIT_WITHIN_M:g} m from the outline of {quoted(name)}"
    if joined and len(joined) == 1 + (way.to is not None):
        heights = Bounds(min(it.floor for it in joined) - EXIT_WITHIN_M, max(it.ceiling for it in joined))
        yield from about("its height", check_number(at.y, heights))


def _check_apart(volumes: Sequence[Volume]) -> Iterator[str]:
    if len(volumes) < 2:
        return
    shared_m2 = _shared_areas(volumes)
    for number, one in enumerate(volumes):
        for other, area_m2 in zip(volumes[:number], shared_m2[number], strict=False):
            if (
                area_m2 > _SHARED_M2
                and min(one.high.y, other.high.y) - max(one.low.y, other.low.y) > ROUNDING_M
            ):
                yield (
                    f"rooms {quoted(other.room.name)} and {quoted(one.room.name)} overlap by {area_m2:.3g} m² "
                    "at the same height; they may share only an edge, or a floor and a ceiling"
                )
                break


def _shared_areas(volumes: Sequence[Volume]) -> NDArray[np.float64]:
    """Of each outline with each. The area between two edges, signed by their directions, sums to twice that."""
    ax, az, bx, bz = np.array([edge for volume in volumes for edge in volume.edges]).T
    counts = [len(volume.edges) for volume in volumes]
    signs = np.sign(bx - ax) * np.repeat([np.sign(signed_area(it.outline)) for it in volumes], counts)
    slopes = np.divide(bz - az, bx - ax, out=np.zeros_like(ax), where=np.abs(bx - ax) > ROUNDING_M)
    west = np.maximum.outer(np.minimum(ax, bx), np.minimum(ax, bx))
    east = np.minimum.outer(np.maximum(ax, bx), np.maximum(ax, bx))
    heights = (az + slopes * (x - ax) for x in (west, east))
    first, last = (each - each.T for each in heights)
    spread = np.abs(first) + np.abs(last)
    mean_gaps = np.where(first * last >= 0, spread, (first**2 + last**2) / np.maximum(spread, ROUNDING_M)) / 2
    areas = np.maximum(east - west, 0) * mean_gaps * np.outer(signs, signs)
    starts = np.cumsum([0, *counts[:-1]])
    return np.asarray(np.add.reduceat(np.add.reduceat(areas, starts, axis=0), starts, axis=1) / -2)


def _spelt(at: WorldPosition) -> str:
    return f"({at.x:g}, {at.y:g}, {at.z:g})"
