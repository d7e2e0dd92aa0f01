"""Boarding, driving and jumping."""

from protocol import actions
from protocol.values import EntityId
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, Offer, Thing
from world.machines.host import Call
from world.rules.boarding import driven_by

offer = Offer("world")


@offer("board", CHANGING)
def board(call: Call, entity: Thing, seat: str | None = None) -> None:
    call.perform(actions.BoardEntity(entity, seat))


@offer("leave", CHANGING)
def leave(call: Call, entity: Thing | None = None) -> None:
    call.perform(actions.LeaveEntity(entity))


@offer("steer", CHANGING)
def steer(
    call: Call, throttle: float = 0.0, steer_: float = 0.0, climb: float = 0.0, entity: Thing | None = None
) -> None:
    call.note_who_stands_on_it()
    call.perform(actions.SteerEntity(_vehicle(call, entity), throttle, steer_, climb))


@offer("boost", CHANGING)
def boost(call: Call, entity: Thing | None = None) -> None:
    call.note_who_stands_on_it()
    call.perform(actions.BoostEntity(_vehicle(call, entity)))


@offer("jump", CHANGING)
def jump(call: Call, entity: Thing | None = None) -> None:
    call.note_who_stands_on_it()
    call.perform(actions.JumpEntity(subject_of(call, entity).id))


def _vehicle(call: Call, entity: Thing | None) -> EntityId:
    subject = subject_of(call, entity)
    return (driven_by(call.world, subject) or subject).id
