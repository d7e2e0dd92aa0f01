"""The places aboard a thing, and who is in them."""

import math

from attrs import evolve

from protocol.breaking import Breakable, Damage, parts_gone
from protocol.rides import Rideable, Riding, Seats
from protocol.values import EntityId, Permission
from world.core.entity import Entity
from world.core.tracks import triple
from world.core.world import World
from world.designs.placement import PlacedPart
from world.designs.rides import STOOD_ON

EDGE_REACH_M = 6.0
HEIGHT_REACH_M = 2.8

Place = tuple[Riding, EntityId | None]
"""What its rider's `riding` is, and who that is."""


def places_on(thing: Entity) -> list[Place]:
    """That of its `rideable` comes first."""
    places: list[Place] = []
    if ride := thing.get(Rideable):
        places.append((Riding(thing.id, ride.seat, standing=ride.profile in STOOD_ON), ride.rider))
    if seats := thing.get(Seats):
        places += [(Riding(thing.id, it.position, it.yaw_degrees, it.name), it.sitter) for it in seats.places]
    return places


def is_broken_away(world: World, thing: Entity, place: Riding) -> bool:
    """A seat goes with the part that is nearest to it."""
    damage = thing.get(Damage)
    if damage is None:
        return False

    def gap_m(placed: PlacedPart) -> float:
        spans = zip(triple(place.offset), triple(placed.low), triple(placed.high), strict=True)
        return math.hypot(*(max(low - at, at - high, 0.0) for at, low, high in spans))

    nearest = min(world.entities.design(thing).placement.parts, key=gap_m)
    return nearest.part.id in parts_gone(thing[Breakable], damage)


def riders_of(thing: Entity) -> list[EntityId]:
    ride, seats = thing.get(Rideable), thing.get(Seats)
    riders = [ride.rider] if ride and ride.rider else []
    return riders + [seat.sitter for seat in seats.places if seat.sitter] if seats else riders


def seating(thing: Entity, place: Riding, rider: EntityId | None) -> Entity:
    """The thing with that place taken or freed, for the caller to put."""
    if place.seat is None:
        return thing.having(evolve(thing[Rideable], rider=rider))
    seats = (evolve(it, sitter=rider) if it.name == place.seat else it for it in thing[Seats].places)
    return thing.having(Seats(tuple(seats)))


def is_at_the_controls(thing: Entity, place: Riding) -> bool:
    return place.seat is None and thing.is_vehicle


def needed_for(thing: Entity, place: Riding) -> Permission:
    return Permission.CONTROL if is_at_the_controls(thing, place) else Permission.USE
