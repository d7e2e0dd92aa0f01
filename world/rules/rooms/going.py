"""`go_to_room`: a name is turned into somewhere to stand, and the rest is ordinary navigation."""

from collections.abc import Iterator

from attrs import frozen

from protocol.actions import GoToRoom
from protocol.limits import MAX_NAME_CHARS
from protocol.problems import choices, quoted
from protocol.rooms import RoomExit, title_of
from protocol.values import EntityId, WorldPosition
from world.core.entity import Entity, root_of
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.rooms import Place, place_of, places_of
from world.core.world import World
from world.designs.layout import far_side
from world.designs.rooms import OUTSIDE
from world.rules.authority import name_of
from world.rules.navigating import navigate_through_doors
from world.rules.rooms.buildings import NEARBY_M, Wing, ways_outside, wings_around, wings_of
from world.rules.rooms.spots import spot_in, spot_past
from world.rules.walking import controlled, require_able_to_walk, stop_walking

_MOST_NAMES_OFFERED = 64


@frozen
class Target:
    wing: Wing
    room: str | None
    """None is outside the wing."""
    way: RoomExit | None = None
    """What it is just past."""
    is_the_whole: bool = False
    """It is outside every wing of the composite."""


def go_to_room(world: World, actor: Actor, action: GoToRoom, *, at_once: bool = True) -> Outcome:
    walker = controlled(world, actor, action.entity)
    require_able_to_walk(world, walker)
    target = target_of(world, walker, action)
    if target is None or has_reached(world, walker, target):
        stop_walking(world, walker)
    else:
        navigate_through_doors(world, walker, _destination(world, walker, target), action.run, at_once)
    return DONE


def target_of(world: World, walker: Entity, action: GoToRoom) -> Target | None:
    """None if it is sent outside, and is there already."""
    name = action.room if action.exit is None else action.exit
    if name is None or (action.room is not None and action.exit is not None):
        raise Refusal("give either a Room or an Exit; describe_place lists both")
    if len(name) > MAX_NAME_CHARS:
        raise Refusal(f"a room's or an exit's name has at most {MAX_NAME_CHARS} characters")
    here = place_of(world, walker)
    if action.room is not None and _folded(name) == OUTSIDE:
        return _way_out(world, walker, here) if here else None
    wings = _wings_meant(world, walker, here, action.building)
    return _room_named(wings, name) if action.exit is None else _exit_named(wings, name, here)


def has_reached(world: World, walker: Entity, target: Target) -> bool:
    building, places = target.wing[0], places_of(world, walker)
    if target.is_the_whole:
        return all(root_of(place.building) != root_of(building) for place in places)
    within = [place.room.name for place in places if place.building.id == building.id]
    return target.room in within if target.room else not within


def _wings_meant(world: World, walker: Entity, here: Place | None, named: EntityId | None) -> list[Wing]:
    """The likeliest first."""
    if named is not None:
        building = world.entities.require(named)
        if wings := wings_of(world, building):
            return wings
        raise Refusal(f"{name_of(world, building)} has no rooms")
    own = wings_of(world, here.building) if here else []
    known = {building.id for building, _ in own}
    if wings := own + [(it, layout) for _, it, layout in wings_around(world, walker) if it.id not in known]:
        return wings
    raise Refusal(f"nothing within {NEARBY_M:g} m has rooms; name a Building, or go nearer to one")


def _room_named(wings: list[Wing], name: str) -> Target:
    wanted = _folded(name)
    for wing in wings:
        rooms = wing[1].rooms.values()
        for room in (*(it for it in rooms if it.name == name), *rooms):
            if wanted in (_folded(room.name), _folded(title_of(room))):
                return Target(wing, room.name)
    known = (room.name for _, layout in wings for room in layout.rooms.values() if room.map.visible)
    raise Refusal(f"there is no room {quoted(name)} here; {_offered(name, known, OUTSIDE)}")


def _exit_named(wings: list[Wing], name: str, here: Place | None) -> Target:
    wanted = _folded(name)
    for wing in wings:
        room = here.room.name if here and here.building.id == wing[0].id else None
        for way in (*filter(None, [wing[1].exits.get(name)]), *wing[1].exits.values()):
            if _folded(way.name) == wanted:
                return Target(wing, far_side(way, room) if room in (way.from_, way.to) else way.to, way)
    known = (way.name for _, layout in wings for way in layout.exits.values() if way.map.visible)
    raise Refusal(f"there is no exit {quoted(name)} here; {_offered(name, known)}")


def _way_out(world: World, walker: Entity, here: Place) -> Target:
    """Through the nearest exit that leaves the whole building, or better, one of the room's own."""
    at = walker.transform_at(world.now).position
    for wing, way in ways_outside(world, wings_of(world, here.building), at, here):
        return Target(wing, None, way, is_the_whole=True)
    raise Refusal(
        f"{name_of(world, here.building)} has no exit to the outside near here; try navigate_entity"
    )


def _destination(world: World, walker: Entity, target: Target) -> WorldPosition:
    (building, layout), room = target.wing, target.room
    if building.id == walker.id:
        raise Refusal(f"{name_of(world, walker)} cannot go into its own rooms")
    if building.is_travelling:
        raise Refusal(f"{name_of(world, building)} is moving; wait until it stops")
    spot = target.way and spot_past(world, walker, target.wing, target.way, room)
    if spot := spot or (spot_in(world, walker, target.wing, room) if room else None):
        return spot
    where = f"in {quoted(title_of(layout.rooms[room]))}" if room else "outside that exit"
    raise Refusal(f"there is nowhere for {name_of(world, walker)} to stand {where}")


def _folded(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split()).removeprefix("the ")


def _offered(name: str, known: Iterator[str], *others: str) -> str:
    names = [*list(dict.fromkeys(known))[:_MOST_NAMES_OFFERED], *others]
    return choices(name, names) if names else "describe_place lists those there are"
