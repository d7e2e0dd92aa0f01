"""Getting aboard."""

import math

from protocol.actions import BoardEntity
from protocol.driving import rider_transform
from protocol.geometry import seen_from
from protocol.problems import choices, quoted
from protocol.rides import Riding
from protocol.values import Permission, WorldPosition
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.tracks import has_places, triple
from world.core.world import World
from world.rules.authority import name_of, permissions, require_party, require_permission
from world.rules.boarding.leaving import get_up, own_body
from world.rules.boarding.passage import Passage
from world.rules.boarding.places import (
    EDGE_REACH_M,
    HEIGHT_REACH_M,
    is_at_the_controls,
    is_broken_away,
    needed_for,
    places_on,
    seating,
)
from world.rules.boarding.riding import seat
from world.rules.bodies import require_fit_for_a_body
from world.rules.driving import release_controls
from world.rules.rooms.conditions import require_admitted
from world.rules.walking import footing_now, require_able_to_travel, require_own_feet


def board_entity(world: World, actor: Actor, action: BoardEntity) -> Outcome:
    require_party(actor)
    thing = world.entities.require(action.entity)
    if not has_places(thing):
        raise Refusal(f"{name_of(world, thing)} has no rideable or seats component, so it cannot be boarded")
    rider = own_body(world, actor)
    _require_able_to_ride(world, rider)
    if rider.has(Riding) and rider[Riding].entity == thing.id and action.seat in (None, rider[Riding].seat):
        raise Refusal(f"{name_of(world, rider)} is already aboard {name_of(world, thing)}")
    rider = get_up(world, rider)
    require_own_feet(world, rider)
    feet = footing_now(world, rider).position
    places = _free_places(world, thing, action.seat, feet, permissions(world, actor, thing))
    require_permission(world, actor, thing, needed_for(thing, places[0]))
    place = _first_within_reach(world, rider, feet, thing, places)
    require_admitted(world, rider, rider_transform(thing.transform_at(world.now), place).position)

    thing = world.entities.put(seating(thing, place, rider.id))
    seat(world, rider, thing, place)
    if is_at_the_controls(thing, place):
        # Its owner may have left the throttle open from afar.
        release_controls(world, thing)
    return Outcome(entity=world.entities.existing(rider.id))


def _require_able_to_ride(world: World, rider: Entity) -> None:
    require_able_to_travel(world, rider)
    require_fit_for_a_body(world.entities.design(rider))
    if has_places(rider):
        raise Refusal(f"{name_of(world, rider)} has seats of its own, so it cannot ride on anything")


def _free_places(
    world: World, thing: Entity, name: str | None, feet: WorldPosition, held: Permission
) -> list[Riding]:
    """The best first: the rideable's, and then the nearest. If none is allowed, one to be refused for."""
    places, frame = places_on(thing), thing.transform_at(world.now)
    if name is not None:
        names = [place.seat for place, _ in places if place.seat]
        places = [each for each in places if each[0].seat == name]
        if not places:
            known = choices(name, names) if names else "leave Seat out"
            raise Refusal(f"{name_of(world, thing)} has no seat {quoted(name)}; {known}")
    free = [place for place, rider in places if rider is None]
    if not free:
        raise Refusal(_why_full(world, thing, [place for place, _ in places]))
    free = [place for place in free if not is_broken_away(world, thing, place)]
    if not free:
        raise Refusal(f"that seat of {name_of(world, thing)} has broken away; repair_entity mends it")

    def worth(place: Riding) -> tuple[bool, float]:
        return place.seat is not None, math.dist(triple(rider_transform(frame, place).position), triple(feet))

    return sorted((place for place in free if needed_for(thing, place) in held), key=worth) or free


def _why_full(world: World, thing: Entity, places: list[Riding]) -> str:
    name = name_of(world, thing)
    if len(places) > 1:
        return f"every seat of {name} is taken"
    if is_at_the_controls(thing, places[0]):
        return f"{name} already has a driver"
    return f"the seat {quoted(places[0].seat)} of {name} is taken" if places[0].seat else f"{name} is taken"


def _first_within_reach(
    world: World, rider: Entity, feet: WorldPosition, thing: Entity, places: list[Riding]
) -> Riding:
    name, frame, box = (
        name_of(world, thing),
        thing.transform_at(world.now),
        world.entities.design(thing).placement,
    )
    at = seen_from(frame.position, frame.rotation, feet)
    away_m = math.hypot(
        max(box.low.x - at.x, 0, at.x - box.high.x), max(box.low.z - at.z, 0, at.z - box.high.z)
    )
    if away_m > EDGE_REACH_M:
        raise Refusal(
            f"{name} is {away_m:,.1f} m away, and boarding reaches {EDGE_REACH_M:g} m from its edge"
        )
    reasons = []
    for place in places:
        passage = Passage(world, rider, thing, place)
        if not passage.is_level_with(feet.y):
            way = "above" if frame.position.y > feet.y else "below"
            reasons.append(f"it is more than {HEIGHT_REACH_M:g} m {way} you")
        elif reason := passage.why_buried() or passage.why_closed(feet):
            reasons.append(reason)
        else:
            return place
    raise Refusal(f"{name} cannot be reached from here: {reasons[0]}")
