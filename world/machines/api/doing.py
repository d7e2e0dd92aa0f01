"""Moving a machine and its pieces, and changing how they look."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from attrs import evolve

from lua.sandbox import BadCall
from protocol import actions
from protocol.components import Journey, PartChange, Physics, ReadoutChange
from protocol.geometry import level_distance
from protocol.rides import Riding
from protocol.values import EntityId, WorldPosition
from world.core.outcome import Outcome, Refusal
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, Offer, Thing, as_text, read
from world.machines.host import Call
from world.rules import carrying, navigating, parts, placing
from world.rules.boarding.leaving import on_foot
from world.rules.signals import place, remind

offer = Offer("world")
_SAME_SPOT_M = 0.01
_Search = TypeVar("_Search", actions.NavigateEntity, actions.GoToRoom)


@offer("move", CHANGING)
def move(call: Call, x: float, y: float, z: float, entity: Thing | None = None, run: Any = None) -> None:
    call.note_who_stands_on_it()
    world, subject, to = call.world, subject_of(call, entity), WorldPosition(x, y, z)
    at = subject.transform_at(world.now).position
    if subject.has(Physics) or subject.has(Riding) or level_distance(at, to) > _SAME_SPOT_M:
        call.perform(actions.MoveEntity(subject.id, to, run is True))
    else:
        with world.step():
            carrying.rise(world, call.actor, subject.id, y)
    subject = world.entities.existing(subject.id)
    if not subject.has(Journey):
        # It is already there, and a script that waits to hear so must not wait for ever.
        with world.step():
            remind(world, subject, "arrived", place(world, subject), level_distance(at, to) <= _SAME_SPOT_M)
    _take_passengers(call)


@offer("navigate", CHANGING)
def navigate(call: Call, x: float, y: float, z: float, entity: Thing | None = None, run: Any = None) -> None:
    action = actions.NavigateEntity(subject_of(call, entity).id, WorldPosition(x, y, z), run is True)
    find_a_way(call, navigating.navigate_entity, action)


def find_a_way(call: Call, rule: Callable[..., Outcome], action: _Search) -> None:
    """Only an event's first search starts within it."""
    call.note_who_stands_on_it()
    world, at_once, call.has_searched = call.world, not call.has_searched, True
    with world.growing_step():
        on_foot(partial(rule, at_once=at_once))(world, call.actor, action)
    subject = world.entities.existing(action.entity)
    if not navigating.is_busy(subject):
        with world.step():
            remind(world, subject, "arrived", place(world, subject), True)
    _take_passengers(call)


@offer("carry", CHANGING)
def carry(call: Call, who: Thing) -> None:
    """It may come before `world.move` or after it."""
    if who not in call.stood_on_it:
        raise Refusal("a machine can carry only somebody who stood on it when this event began")
    if call.machine.has(Journey):
        _take_aboard(call, who)
    else:
        call.passengers.append(who)


@offer("stop", CHANGING)
def stop(call: Call, entity: Thing | None = None) -> None:
    call.note_who_stands_on_it()
    call.perform(actions.StopEntity(subject_of(call, entity).id))


@offer("teleport", CHANGING)
def teleport(call: Call, x: float, y: float, z: float, entity: Thing | None = None) -> None:
    call.note_who_stands_on_it()
    subject = subject_of(call, entity).id
    call.perform(actions.TeleportEntity(subject, WorldPosition(x, y, z)))
    if subject == call.program.machine:
        # Otherwise a ride from here would snatch them across the world.
        call.stood_on_it.clear()
        call.passengers.clear()


@offer("throw", CHANGING)
def throw(call: Call, east: float, up: float, north: float, entity: Thing | None = None) -> None:
    call.note_who_stands_on_it()
    call.perform(actions.ThrowEntity(subject_of(call, entity).id, WorldPosition(east, up, north)))


@offer("place", CHANGING)
def set_down(call: Call, x: float, y: float, z: float, entity: Thing) -> None:
    call.note_who_stands_on_it()
    with call.world.step():
        placing.place(call.world, call.actor, call.machine, entity, WorldPosition(x, y, z))


@offer("fell", CHANGING)
def fell(call: Call, entity: Thing) -> None:
    call.perform(actions.RemoveNatural(entity))


@offer("setPart", CHANGING)
def set_part(call: Call, part: str, change: Any, entity: Thing | None = None) -> None:
    if not isinstance(change, dict):
        raise BadCall("argument 2 (change) must be a table, such as { turnTo = 90, turnRate = 45 }")
    wanted = read(change | {"part": part}, PartChange, "the change")
    call.note_who_stands_on_it()
    with call.world.growing_step():
        parts.set_part(
            call.world, call.actor, subject_of(call, entity).id, evolve(wanted, axis=wanted.axis.lower())
        )


@offer("setReadout", CHANGING)
def set_readout(call: Call, key: str, change: Any = None, entity: Thing | None = None) -> None:
    if change is None:
        change = {"clear": True}
    elif not isinstance(change, dict):
        change = {"text": change}
    if "text" in change:
        change["text"] = as_text(change["text"])
    call.perform(
        actions.SetReadout(subject_of(call, entity).id, key, read(change, ReadoutChange, "the change"))
    )


def _take_passengers(call: Call) -> None:
    while call.passengers and call.machine.has(Journey):
        # The machine has set off all the same, so somebody who may not go there is left behind.
        with suppress(Refusal):
            _take_aboard(call, call.passengers.pop())


def _take_aboard(call: Call, passenger: EntityId) -> None:
    with call.world.step():
        carrying.carry(call.world, call.machine, passenger, call.stood_on_it[passenger])
