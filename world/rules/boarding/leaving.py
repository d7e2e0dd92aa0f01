"""Getting off. `halted` ends a body's `riding`, and `following` then frees its place."""

from collections.abc import Callable
from typing import TypeVar

from attrs import evolve

from protocol.actions import GoToRoom, LeaveEntity, MoveEntity, NavigateEntity, StopEntity, ThrowEntity
from protocol.components import Physics, Transform
from protocol.rides import Riding
from protocol.values import EntityId
from world.core.entity import Entity
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.world import World
from world.rules import walking
from world.rules.accounts import body_of
from world.rules.authority import name_of, require_party
from world.rules.boarding.drivers import driven_by, require_driver
from world.rules.boarding.exits import find_exit, place_to_drop, upright
from world.rules.crossing import halted
from world.rules.driving import is_in_flight, release_controls

_Going = TypeVar("_Going", MoveEntity, NavigateEntity, GoToRoom, ThrowEntity)


def leave_entity(world: World, actor: Actor, action: LeaveEntity) -> Outcome:
    rider = _meant_by(world, actor, action.entity)
    if not rider.has(Riding):
        raise Refusal(f"{name_of(world, rider)} is not aboard anything")
    walking.stand(world, rider, _way_off(world, rider))
    return Outcome(entity=world.entities.existing(rider.id))


def own_body(world: World, actor: Actor) -> Entity:
    """A script's is its machine."""
    owner = require_party(actor)
    body = world.entities.get(actor.machine) if actor.machine else body_of(world, owner)
    if body is None:
        raise Refusal("you have no body; take_body gives you one")
    return world.entities.require(body.id)


def _meant_by(world: World, actor: Actor, named: EntityId | None) -> Entity:
    if named is None:
        return own_body(world, actor)
    if not world.entities.require(named).has(Riding):
        body = world.entities.get(actor.machine) if actor.machine else body_of(world, require_party(actor))
        if body and body.has(Riding) and body[Riding].entity == named:
            return body
    return walking.controlled(world, actor, named)


def get_up(world: World, entity: Entity) -> Entity:
    """For whoever is told to go somewhere. One who is aboard nothing is returned as it is."""
    if not entity.has(Riding):
        return entity
    if vehicle := driven_by(world, entity):
        raise Refusal(
            f"{name_of(world, entity)} is driving {name_of(world, vehicle)}; "
            "steer_entity moves it, and leave_entity gets off"
        )
    return world.entities.put(halted(world, entity, _way_off(world, entity)))


def on_foot(rule: Callable[[World, Actor, _Going], Outcome]) -> Callable[[World, Actor, _Going], Outcome]:
    """A rule that first gets a sitter up. If the rule refuses, that is undone with the rest of its step."""

    def getting_up_first(world: World, actor: Actor, action: _Going) -> Outcome:
        if world.entities.require(action.entity).has(Riding):
            get_up(world, walking.controlled(world, actor, action.entity))
        return rule(world, actor, action)

    return getting_up_first


def stop_entity(world: World, actor: Actor, action: StopEntity) -> Outcome:
    """A vehicle brakes, whether it or its driver is named."""
    entity = world.entities.require(action.entity)
    if vehicle := entity if entity.is_vehicle else driven_by(world, entity):
        require_driver(world, actor, vehicle)
        release_controls(world, vehicle)
        return DONE
    return walking.stop_entity(world, actor, action)


def put_off(world: World, rider: Entity) -> None:
    """For one who may not stay. With no way off, it is let go at its seat."""
    try:
        walking.stand(world, rider, _way_off(world, rider))
    except Refusal:
        let_go(world, rider, world.entities.existing(rider[Riding].entity))


def let_go(world: World, rider: Entity, thing: Entity) -> None:
    """Where it is. One with weight falls from there, and any other is set on what is below."""
    here = rider.transform_at(world.now)
    at = place_to_drop(world, thing, here.position) if thing.is_vehicle else here.position
    if not rider.has(Physics):
        height_m = world.entities.design(rider).height_m
        at = evolve(at, y=world.sweeper.stand(at.x, at.y, at.z, height_m, True, rider.id).y)
    walking.stand(world, rider, Transform(at, upright(here.rotation)))


def _way_off(world: World, rider: Entity) -> Transform:
    thing = world.entities.existing(rider[Riding].entity)
    name = name_of(world, thing)
    if is_in_flight(thing) if thing.is_vehicle else thing.is_flying and not thing[Physics].acceleration:
        raise Refusal(f"{name} is in flight; wait until it has landed")
    if found := find_exit(world, rider, thing):
        return found
    lacking = "ground or water" if world.entities.design(rider).swims else "dry ground"
    raise Refusal(
        f"all sides of {name} are blocked, with no clear {lacking} to get off on; teleporting works"
    )
