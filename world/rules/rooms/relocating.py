"""What a building's script may do about its rooms: answer for them, and move somebody between them."""

from protocol.components import Transform
from protocol.problems import choices, quoted
from protocol.values import ChunkId, EntityId, Permission, WorldPosition
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.rooms import Place, layout_of, places_at, places_of
from world.core.world import World
from world.designs.layout import Layout
from world.designs.rooms import MAX_SAYING_CHARS, OUTSIDE
from world.rules.accounts import is_body
from world.rules.authority import name_of, permissions
from world.rules.boarding.exits import upright
from world.rules.chat import one_line
from world.rules.reach import ARMS_LENGTH_M, distance_to
from world.rules.rooms.conditions import reason_for, walks, why_refused
from world.rules.rooms.spots import spot_in, spot_past
from world.rules.rooms.thresholds import MOST_RELOCATIONS, answer, lately_relocated, note_relocation
from world.rules.visitors import has_lately_used
from world.rules.walking import stand

_ANSWERED_WITHIN_M = 64


def give_answer(
    world: World, building: Entity, identity: EntityId, room: str, admits: bool, words: str | None = None
) -> None:
    walker, place = _walker(world, identity), _place(building, _layout(world, building), room)
    if not (place.room.condition and place.room.condition.script):
        raise Refusal(f"the condition of the room {quoted(room)} does not ask a script")
    if distance_to(world, walker, building) > _ANSWERED_WITHIN_M:
        raise Refusal(f"{name_of(world, walker)} is more than {_ANSWERED_WITHIN_M} m away")
    answer(world, walker, place, admits, words and one_line("the refusal", words, MAX_SAYING_CHARS))


def relocate(world: World, building: Entity, identity: EntityId, room: str) -> None:
    """It asks none of this building's conditions, and all of any other's."""
    walker, layout = _walker(world, identity), _layout(world, building)
    place = None if room == OUTSIDE else _place(building, layout, room)
    _require_a_guest(world, building, walker)
    at = _spot(world, walker, building, layout, place)
    chunk = ChunkId.containing(at.x, at.z)
    if not permissions(world, Actor(building.owner), chunk) & (Permission.TELEPORT | Permission.BUILD):
        raise Refusal(f"the building's owner needs Teleport or Build on {name_of(world, chunk)}")
    for other in places_at(world, at):
        words = other.building.id != building.id and why_refused(world, walker, other, at_the_threshold=True)
        if words:
            raise Refusal(reason_for(other, words))
    stand(world, walker, Transform(at, upright(walker.transform_at(world.now).rotation)))
    note_relocation(world, world.entities.existing(identity))


def _require_a_guest(world: World, building: Entity, walker: Entity) -> None:
    """Whoever has gone out, or teleported away, cannot be fetched back, and nobody is kept from leaving."""
    has_asked = is_body(world, walker) and has_lately_used(world, building.id, walker.owner)
    if any(place.building.id == building.id for place in places_of(world, walker)):
        if not has_asked and len(lately_relocated(world, walker)) >= MOST_RELOCATIONS:
            raise Refusal(
                f"somebody who has not lately used it is relocated at most {MOST_RELOCATIONS} times a minute"
            )
    elif not (has_asked and distance_to(world, walker, building) <= ARMS_LENGTH_M):
        raise Refusal(
            "a building may relocate only somebody who is in one of its rooms, "
            f"or who is within {ARMS_LENGTH_M:g} m and has lately used it"
        )


def _spot(
    world: World, walker: Entity, building: Entity, layout: Layout, place: Place | None
) -> WorldPosition:
    wing = building, layout
    if place:
        spot = spot_in(world, walker, wing, place.room.name)
    else:
        spots = (spot_past(world, walker, wing, way, None) for way in layout.exits_of(None))
        spot = next(filter(None, spots), None)
    if spot is None:
        raise Refusal(f"there is nowhere for {name_of(world, walker)} to stand there")
    return spot


def _walker(world: World, identity: EntityId) -> Entity:
    walker = world.entities.require(identity)
    if not walks(walker):
        raise Refusal(f"{name_of(world, walker)} has no movement component, so rooms take no notice of it")
    return walker


def _layout(world: World, building: Entity) -> Layout:
    layout = layout_of(world, building)
    if layout is None or building.is_travelling:
        raise Refusal(f"{name_of(world, building)} has no rooms, or is moving")
    return layout


def _place(building: Entity, layout: Layout, room: str) -> Place:
    if room not in layout.rooms:
        raise Refusal(f"there is no room {quoted(room)}; {choices(room, layout.rooms)}")
    return Place(building, layout.rooms[room])
