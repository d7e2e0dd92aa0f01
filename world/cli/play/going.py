"""Turning a name or a direction into an ordinary walk."""

import math

from protocol.actions import GoToRoom, NavigateEntity
from protocol.geometry import level_distance
from protocol.places import ExitSnapshot, NearbyBuilding, Occupant, PlaceSnapshot, RoomName
from protocol.values import EntityId, WorldPosition
from world.cli.play.prose import spaced
from world.cli.play.words import BEARINGS, Mistake, choose, direction_of, words_of

Walk = GoToRoom | NavigateEntity
_Goal = RoomName | ExitSnapshot | NearbyBuilding | Occupant

_STRIDE_M = 10.0
_BESIDE_M = 1.5


def walk_for(typed: str, place: PlaceSnapshot, body: EntityId) -> Walk:
    if direction := direction_of(typed):
        return _heading(direction, place, body)
    first, _, rest = typed.partition(" ")
    if direction_of(first) in ("up", "down", "inside"):
        typed = rest
    entrances = [way for building in place.nearby for way in building.entrances]
    # Rooms come first, so that `kit` is the kitchen and not a choice between that and its door.
    groups: tuple[list[tuple[str, _Goal]], ...] = (
        [(name, room) for room in place.rooms for name in (room.title, spaced(room.name))],
        [(spaced(way.name), way) for way in place.exits],
        [(it.name, it) for it in place.nearby],
        [(it.name, it) for it in place.occupants],
        [(name, way) for way in entrances for name in (way.to_title, spaced(way.name))],
    )
    exact = (it for group in groups for name, it in group if words_of(name) == words_of(typed))
    loose = (it for group in groups if (it := choose(typed, group)))
    match next(exact, None) or next(loose, None):
        case RoomName() as room:
            return GoToRoom(body, room.name, building=room.building)
        case ExitSnapshot() as way:
            return _through(way, body)
        case NearbyBuilding() as building:
            return _into(building, place, body)
        case Occupant() as occupant:
            return walk_up_to(occupant.position, place, body)
    # The server knows the rooms of the buildings nearby, and those that are on no map.
    return GoToRoom(body, " ".join(words_of(typed)))


def walk_up_to(at: WorldPosition, place: PlaceSnapshot, body: EntityId) -> NavigateEntity:
    here = place.position
    short = _BESIDE_M / max(_BESIDE_M, level_distance(here, at))
    y = here.y if place.room else at.y
    return NavigateEntity(
        body, WorldPosition(at.x + (here.x - at.x) * short, y, at.z + (here.z - at.z) * short)
    )


def _heading(direction: str, place: PlaceSnapshot, body: EntityId) -> Walk:
    if direction == "outside":
        return GoToRoom(body, direction)
    if direction == "inside" and place.nearby:
        return _into(place.nearby[0], place, body)
    # `north` will do for a door to the north-west, if no other is nearer the mark.
    bearings = [(way, "".join(words_of(way.bearing))) for way in place.exits]
    ways = [way for way, it in bearings if it == direction] or [
        way for way, it in bearings if direction in it
    ]
    if len(ways) > 1:
        raise Mistake(f"Which way: {' or '.join(spaced(way.name) for way in ways)}?")
    if ways:
        return _through(ways[0], body)
    if place.room or direction not in BEARINGS.values():
        raise Mistake(f"There is no way {direction} from here.")
    angle, at = math.tau * list(BEARINGS.values()).index(direction) / len(BEARINGS), place.position
    ahead = WorldPosition(at.x + _STRIDE_M * math.sin(angle), at.y, at.z + _STRIDE_M * math.cos(angle))
    return NavigateEntity(body, ahead)


def _into(building: NearbyBuilding, place: PlaceSnapshot, body: EntityId) -> Walk:
    if not building.entrances:
        raise Mistake(f"{building.name} has no way in.")
    return _through(min(building.entrances, key=lambda it: level_distance(it.position, place.position)), body)


def _through(way: ExitSnapshot, body: EntityId) -> Walk:
    return GoToRoom(body, exit=way.name, building=way.building)
