"""Putting down and picking up, by somebody who is there."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from attrs import evolve

from protocol.actions import PickUpItem, PutDownItem
from protocol.components import Item
from protocol.lying import LyingItem
from protocol.problems import quoted
from protocol.rooms import Room, RoomPlacement
from protocol.values import EntityId, ItemId, Permission, WorldPosition
from world._flight import Ending
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.rooms import Place, places_of, to_local, to_world
from world.core.tracks import triple
from world.core.world import World
from world.rules import goods, stacks
from world.rules.accounts import answerable_for, body_of
from world.rules.authority import name_of, permissions, require_party, require_permission
from world.rules.lying.keeping import is_called, keep, lying_in, placements_in, room_named
from world.rules.reach import ARMS_LENGTH_M
from world.rules.rooms.conditions import require_let_in
from world.rules.signals import person, signal, thing

T = TypeVar("T")
R = TypeVar("R")

MOST_LYING = 128
MOST_LEFT_BY_A_VISITOR = 8
_HAND_HEIGHTS = (0.9, 0.25)
"""Shares of a body's height: it reaches over a table, or under it."""
_ABOVE_ITS_BASE_M = 0.1
_RAY_S = 0.001
"""An arc this quick is straight."""
_RAY_GRAVITY, _RAY_HEIGHT_M = 9.81, 0.01


def put_down_item(world: World, actor: Actor, action: PutDownItem) -> Outcome:
    holder = _holder(world, actor, action.holder)
    held = goods.contents(world, goods.Place(holder.id))
    stack = next((each for each in held.items if is_called(each, action.item)), None)
    if stack is None:
        raise Refusal(f"{name_of(world, holder)} holds no {quoted(action.item)}")
    building, room, spot = _where_to_put(world, actor, holder, action)
    require_permission(world, actor, building, Permission.HANDLE if action.guarded else Permission.USE)
    leaver, lying = answerable_for(world, holder.owner), lying_in(building)
    if len(lying) >= MOST_LYING:
        raise Refusal(f"{MOST_LYING} stacks lie in {name_of(world, building)}, which is the limit")
    is_visitor = Permission.HANDLE not in permissions(world, actor, building)
    if is_visitor and sum(each.left_by == leaver for each in lying) >= MOST_LEFT_BY_A_VISITOR:
        raise Refusal(f"a visitor may leave {MOST_LEFT_BY_A_VISITOR} stacks in {name_of(world, building)}")

    rest, item = _divided(world, stack, action.quantity)
    kept = (rest if each is stack else each for each in held.items)
    goods.fill(world, goods.Place(holder.id), evolve(held, items=tuple(filter(None, kept))))
    laid = LyingItem(item, room.name, spot.name, action.guarded, position=spot.position, left_by=leaver)
    return _told(world, actor, keep(world, building.id, [*lying, laid]), "dropped", laid)


def pick_up_item(world: World, actor: Actor, action: PickUpItem) -> Outcome:
    holder = _holder(world, actor, action.holder)
    building, found = _what_to_take(world, actor, holder, action)
    rest, item = _divided(world, found.item, action.quantity)
    place = goods.Place(holder.id)
    filled = stacks.put(goods.contents(world, place), [item], name_of(world, holder), tops_up=False)
    left = evolve(found, item=rest) if rest else None
    kept = (left if each is found else each for each in lying_in(building))
    keep(world, building.id, list(filter(None, kept)))
    goods.fill(world, place, filled)
    return _told(world, actor, world.entities.existing(building.id), "taken", evolve(found, item=item))


def stack_for_scripts(item: Item) -> dict[str, Any]:
    told = {"id": item.id, "name": item.name, "quantity": item.quantity, "issuer": item.issuer}
    further = {"description": item.description, "properties": item.properties, "home": item.home}
    return told | {key: value for key, value in further.items() if value}


def lying_for_scripts(lying: LyingItem) -> dict[str, Any]:
    where = {"room": lying.room, "placement": lying.placement, "guarded": lying.guarded}
    return stack_for_scripts(lying.item) | {key: value for key, value in where.items() if value}


def _holder(world: World, actor: Actor, named: EntityId | None) -> Entity:
    owner = require_party(actor)
    if identity := named or actor.machine:
        return goods.require_handling(world, actor, identity)
    if (body := body_of(world, owner)) is None:
        raise Refusal("you have no body to hold anything; take_body first")
    return world.entities.require(body.id)


def _rooms_at_hand(world: World, holder: Entity, named: EntityId | None) -> list[tuple[Entity, Room]]:
    return [(it.building, it.room) for it in places_of(world, holder) if named in (None, it.building.id)]


def _from_afar(world: World, actor: Actor, holder: Entity, named: EntityId | None) -> Entity | None:
    """The building that is named, if it and the holder are both the actor's, so that goods pass at any distance."""
    building = world.entities.require(named) if named else None
    return building if building and goods.has_both(world, actor, holder, building) else None


def _where_to_put(
    world: World, actor: Actor, holder: Entity, action: PutDownItem
) -> tuple[Entity, Room, RoomPlacement]:
    if action.room is not None and (own := _from_afar(world, actor, holder, action.entity)):
        room = room_named(world, own, action.room)
        return own, room, placements_in(room, action.placement)[0]

    def nearest_in(here: tuple[Entity, Room]) -> tuple[Entity, Room, RoomPlacement]:
        building, room = here
        require_let_in(world, actor, holder, Place(building, room))
        at = triple(to_local(building, holder.transform_at(world.now).position, world.now))

        def reached(spot: RoomPlacement) -> tuple[Entity, Room, RoomPlacement]:
            _require_reach(world, holder, building, spot.position, spot.name)
            return building, room, spot

        spots = placements_in(room, action.placement)
        return _first_allowed(sorted(spots, key=lambda it: math.dist(at, triple(it.position))), reached)

    rooms = [it for it in _rooms_at_hand(world, holder, action.entity) if action.room in (None, it[1].name)]
    if not rooms:
        where = "that room" if action.room or action.entity else "a room"
        raise Refusal(f"{name_of(world, holder)} is not in {where}; things are put down from inside one")
    return _first_allowed(rooms, nearest_in)


def _what_to_take(world: World, actor: Actor, holder: Entity, action: PickUpItem) -> tuple[Entity, LyingItem]:
    if own := _from_afar(world, actor, holder, action.entity):
        if found := next((each for each in lying_in(own) if is_called(each.item, action.item)), None):
            return own, found
        raise Refusal(f"no {quoted(action.item)} lies in {name_of(world, own)}")

    def allowed(choice: tuple[Place, LyingItem]) -> tuple[Entity, LyingItem]:
        place, lying = choice
        building = place.building
        require_let_in(world, actor, holder, place)
        require_permission(world, actor, building, Permission.HANDLE if lying.guarded else Permission.USE)
        assert lying.position is not None, "what is in a room is at a placement"
        _require_reach(world, holder, building, lying.position, lying.item.name)
        return building, lying

    here = [
        (Place(building, room), each)
        for building, room in _rooms_at_hand(world, holder, action.entity)
        for each in lying_in(building)
        if each.room == room.name and is_called(each.item, action.item)
    ]
    if not here:
        raise Refusal(
            f"no {quoted(action.item)} lies in the room that {name_of(world, holder)} is in; go to where it is"
        )
    return _first_allowed(here, allowed)


def _first_allowed(options: Sequence[T], attempt: Callable[[T], R]) -> R:
    """What comes of the first that is not refused. If all are, the first one's refusal stands."""
    refusals = []
    for option in options:
        try:
            return attempt(option)
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _require_reach(world: World, holder: Entity, building: Entity, local: WorldPosition, name: str) -> None:
    x, y, z = triple(holder.transform_at(world.now).position)
    there, height_m = to_world(building, local, world.now), world.entities.design(holder).height_m
    distance_m = math.hypot(there.x - x, max(y - there.y, 0, there.y - y - height_m), there.z - z)
    if distance_m > ARMS_LENGTH_M:
        raise Refusal(
            f"{quoted(name)} is {distance_m:.1f} m away, out of reach; come within {ARMS_LENGTH_M:g} m"
        )
    target = there.x, there.y + _ABOVE_ITS_BASE_M, there.z
    if not any(_is_clear(world, (x, y + height_m * it, z), target, holder.id) for it in _HAND_HEIGHTS):
        raise Refusal(f"something solid is between {name_of(world, holder)} and {quoted(name)}")


def _is_clear(
    world: World, start: tuple[float, float, float], end: tuple[float, float, float], own: EntityId
) -> bool:
    east, up, north = ((b - a) / _RAY_S for a, b in zip(start, end, strict=True))
    ray = world.flights.arc(start, (east, up, north), _RAY_GRAVITY, _RAY_HEIGHT_M, own=own)
    return ray.ending != Ending.CONTACT or ray.seconds >= _RAY_S


def _divided(world: World, stack: Item, quantity: int | None) -> tuple[Item | None, Item]:
    """What stays, and what goes. A whole stack keeps its identity, and part of one gets a new one."""
    if quantity is None or quantity == stack.quantity:
        return None, stack
    if not 1 <= quantity < stack.quantity:
        raise Refusal(f"Quantity must be at least 1, and at most the {stack.quantity:,} in that stack")
    part = evolve(stack, quantity=quantity, id=ItemId(world.new_id()))
    return evolve(stack, quantity=stack.quantity - quantity), part


def _told(world: World, actor: Actor, building: Entity, event: str, lying: LyingItem) -> Outcome:
    if building.has_processes and actor.machine != building.id:
        machine = actor.machine and world.entities.existing(actor.machine)
        who = thing(world, machine) if machine else person(world, require_party(actor))
        signal(world, building, actor.party, event, who, lying_for_scripts(lying))
    return Outcome(entity=building, item=lying.item.id)
