"""Keeping riders and what they ride in agreement, whatever happens to either."""

from protocol.components import Computer
from protocol.geometry import level_distance
from protocol.rides import Drive, Rideable, Riding
from protocol.routes import Lap
from protocol.values import OwnerId
from world.core.changes import Disturbance
from world.core.entity import Entity, IncludedBy
from world.core.outcome import Actor, Refusal
from world.core.tracks import has_places
from world.core.world import World
from world.rules.authority import permissions
from world.rules.boarding.drivers import driven_by
from world.rules.boarding.leaving import let_go, put_off
from world.rules.boarding.lending import note_left
from world.rules.boarding.places import (
    is_at_the_controls,
    is_broken_away,
    needed_for,
    places_on,
    riders_of,
    seating,
)
from world.rules.boarding.riding import require_leave_to_lap, seat
from world.rules.crossing import DRIVE_EVENT
from world.rules.driving import release_controls

# Being lifted clear of a solid can shift a thing nearly this far. Any further, and it was sent elsewhere.
_NUDGE_M = 1.2


def follow_rides(world: World, disturbance: Disturbance) -> None:
    for identity, before in disturbance.moved.items():
        if before and (riding := before.get(Riding)):
            rider = world.entities.get(identity)
            has_left = rider is None or rider.get(Riding) is not riding
            if has_left and (thing := world.entities.get(riding.entity)):
                _free_places(world, thing)
        elif before is None or has_places(before):
            _follow(world, before, world.entities.get(identity))


def let_go_of_controls(world: World, body: Entity) -> None:
    """For somebody who is no longer there to steer."""
    if vehicle := driven_by(world, body):
        release_controls(world, vehicle)


def let_go_from_afar(world: World, owner: OwnerId) -> None:
    """An absent owner's empty vehicles brake, unless a script may be steering them."""
    for identity in world.store.owned_by(owner):
        if world.schedule.pending(DRIVE_EVENT, identity):
            vehicle = world.entities.existing(identity)
            if not (vehicle[Rideable].rider or vehicle.has(Computer) or vehicle.has(IncludedBy)):
                release_controls(world, vehicle)


def put_off_the_unwelcome(world: World, subject: Entity) -> None:
    """For when access to a thing has changed, and so perhaps to the rest of its composite."""
    for identity in world.store.pieces_of(subject.id) or [subject.id]:
        thing = world.entities.existing(identity)
        for rider in _aboard(world, thing):
            askers = Actor(rider.owner), Actor(rider.owner, rider.id)
            if not any(
                needed_for(thing, rider[Riding]) in permissions(world, each, thing) for each in askers
            ):
                put_off(world, rider)


def put_off_the_trespassers(world: World, thing: Entity) -> None:
    """For when land that a thing's lap crosses may have been closed to those aboard."""
    for rider in _aboard(world, thing):
        try:
            require_leave_to_lap(world, rider, thing[Lap], rider[Riding])
        except Refusal:
            put_off(world, rider)


def _follow(world: World, before: Entity | None, thing: Entity | None) -> None:
    if thing is None:
        if before:
            for rider in _aboard(world, before):
                let_go(world, rider, before)
    elif before is None:
        # What a rollback brings back still names whoever was aboard.
        _free_places(world, thing)
    elif not thing.has(Drive):
        _take_along(world, before, thing)


def _take_along(world: World, before: Entity, thing: Entity) -> None:
    was, now = (each.transform_at(world.now).position for each in (before, thing))
    for rider in _aboard(world, thing):
        if level_distance(was, now) > _NUDGE_M:
            let_go(world, rider, before)
            continue
        if is_broken_away(world, thing, rider[Riding]):
            put_off(world, rider)
            continue
        try:
            seat(world, rider, thing, rider[Riding])
        except Refusal:
            let_go(world, rider, before)


def _aboard(world: World, thing: Entity) -> list[Entity]:
    riders = map(world.entities.get, riders_of(thing))
    return [rider for rider in riders if rider and rider.has(Riding) and rider[Riding].entity == thing.id]


def _free_places(world: World, thing: Entity) -> None:
    for place, identity in places_on(thing):
        rider = world.entities.get(identity) if identity else None
        if identity and (rider is None or rider.get(Riding) != place):
            thing = world.entities.put(seating(world.entities.existing(thing.id), place, None))
            note_left(world, thing)
            if is_at_the_controls(thing, place):
                release_controls(world, thing)
