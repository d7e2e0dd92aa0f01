"""What a script can find out. All of it is what any client may know."""

import math
from typing import Any

from protocol.components import Energy, Group
from protocol.driving import drive_seconds, drive_speed
from protocol.gauges import charge_wh
from protocol.geometry import AXES, rotate
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Drive, Riding
from protocol.values import ChunkId, Permission, WorldPosition
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.machines.api.offering import CHANGING, READING, SEARCHING, Offer, Thing
from world.machines.host import Call
from world.rules import attention
from world.rules.authority import commands, name_of, permissions
from world.rules.boarding import riders_of
from world.rules.bounds import require_within_reach
from world.rules.navigating import is_busy
from world.rules.signals import place, thing

offer = Offer("world")
_OF_THE_GROUND = Permission.BUILD | Permission.TELEPORT


def subject_of(call: Call, entity: Thing | None) -> Entity:
    return call.itself if entity is None else call.world.entities.require(entity)


@offer("time", READING)
def time(call: Call) -> float:
    return call.world.now / TICKS_PER_SECOND


@offer("position", READING)
def position(call: Call, entity: Thing | None = None) -> dict[str, Any]:
    subject = subject_of(call, entity)
    ahead = rotate(subject.transform_at(call.world.now).rotation, AXES["z"])
    yaw = math.degrees(math.atan2(ahead.x, ahead.z)) % 360
    told = place(call.world, subject) | {"yaw": yaw, "moving": is_busy(subject)}
    if riding := subject.get(Riding):
        told["aboard"] = riding.entity
    if drive := subject.get(Drive):
        told["speed"] = drive_speed(drive, drive_seconds(drive, call.world.now))
    return told


@offer("ground", SEARCHING)
def ground(call: Call, x: float, z: float) -> float:
    require_within_reach("that place", WorldPosition(x, 0.0, z))
    return call.world.space.ground(x, z)


@offer("self", READING)
def itself(call: Call) -> dict[str, Any]:
    return thing(call.world, call.itself)


@offer("pieces", SEARCHING)
def pieces(call: Call) -> list[Any]:
    world, machine = call.world, call.machine
    fellows = world.store.pieces_of(machine[Group].root) if machine.has(Group) else []
    return [
        thing(world, piece) | {"tag": piece[Group].tag, "included": commands(world, machine.id, piece)}
        for piece in map(world.entities.existing, fellows)
        if piece.id != machine.id
    ]


@offer("riders", SEARCHING)
def riders(call: Call) -> list[Any]:
    aboard = dict.fromkeys([*call.stood_on_it, *riders_of(call.machine)])
    return [thing(call.world, call.world.entities.existing(body)) for body in aboard]


@offer("scan", SEARCHING)
def scan(call: Call, type_: str | None = None, range_: float = math.inf) -> list[Any]:
    return attention.scan(call.world, call.machine, type_, range_)


@offer("senseWithin", CHANGING)
def sense_within(call: Call, range_: float = math.inf) -> None:
    with call.world.step():
        attention.sense_within(call.world, call.machine, range_)


@offer("battery", READING)
def battery(call: Call) -> tuple[float, float]:
    machine = call.machine
    if not machine.has(Energy):
        raise Refusal(f"{name_of(call.world, machine)} has no energy component")
    charge = charge_wh(machine[Energy], call.world.now)
    return charge / machine[Energy].capacity_wh, charge


@offer("may", READING)
def may(call: Call, who: Actor, permission: Permission) -> bool:
    world, machine = call.world, call.machine
    at = machine.transform_at(world.now).position
    on_the_ground = permissions(world, who, ChunkId.containing(at.x, at.z)) & _OF_THE_GROUND
    return permission in (permissions(world, who, machine) & ~_OF_THE_GROUND | on_the_ground)
