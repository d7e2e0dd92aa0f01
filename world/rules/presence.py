"""Players coming and going. The body of one who has been away a minute is parked until they return."""

from attrs import evolve

from protocol.components import Physics, Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Riding
from protocol.values import OwnerId
from world.core.entity import Entity, Parked
from world.core.records import Event
from world.core.tracks import motion_end_ticks
from world.core.world import EventRule, World
from world.rules.accounts import account_of, body_of
from world.rules.boarding import driven_by
from world.rules.boarding.following import let_go_from_afar, let_go_of_controls
from world.rules.boarding.leaving import put_off
from world.rules.crossing import SOONEST_TICKS
from world.rules.driving import is_in_flight
from world.rules.flight import settle
from world.rules.standing import stance_at
from world.rules.walking import is_on_its_own_lap, stop_walking

PARKING_EVENT = "parking"
PARKED_AFTER_TICKS = 60 * TICKS_PER_SECOND


def arrive(world: World, owner: OwnerId) -> None:
    """For an account's first connection."""
    with world.step():
        _note(world, owner, is_present=True)
        if body := body_of(world, owner):
            world.schedule.cancel(PARKING_EVENT, body.id)
            if body.has(Parked):
                _set_down(world, world.entities.put(body.having(without=(Parked,))))


def leave(world: World, owner: OwnerId) -> None:
    """For when an account's last connection has gone."""
    with world.step():
        _note(world, owner, is_present=False)
        if body := body_of(world, owner):
            world.schedule.set(PARKING_EVENT, body.id, world.now + PARKED_AFTER_TICKS)
            let_go_of_controls(world, body)
        let_go_from_afar(world, owner)


def everybody_has_left(world: World) -> None:
    """For a server that is starting: whoever was connected when it stopped is connected no longer."""
    for account in world.store.accounts_present():
        leave(world, account.owner)


def _note(world: World, owner: OwnerId, *, is_present: bool) -> None:
    if account := account_of(world, owner):
        world.put_account(evolve(account, is_present=is_present))


def _set_down(world: World, body: Entity) -> None:
    """What it stood on may have been raised, dug away or demolished meanwhile."""
    if body.has(Physics):
        settle(world, body)
        return
    at = body.position
    stance = stance_at(world, world.entities.design(body), at.x, at.y, at.z, body.id)
    if stance.y != at.y and not stance.in_water:
        world.entities.put(body.having(evolve(body[Transform], position=evolve(at, y=stance.y))))


def _park(world: World, body: Entity, _: Event) -> None:
    vehicle = driven_by(world, body)
    if body.has(Riding) and not (vehicle and is_in_flight(vehicle)):
        put_off(world, body)
        body = world.entities.existing(body.id)
    if is_on_its_own_lap(body):
        stop_walking(world, body)
        body = world.entities.existing(body.id)
    if not body.is_travelling:
        world.entities.put(body.having(Parked()))
        return
    # It first gets to where it was going. A long journey may be cut short, so it is looked at again meanwhile.
    wait_ticks = min(max(motion_end_ticks(body) - world.now, 0) + SOONEST_TICKS, PARKED_AFTER_TICKS)
    world.schedule.set(PARKING_EVENT, body.id, world.now + wait_ticks)


PARKING_RULE = EventRule(_park)
