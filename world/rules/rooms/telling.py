"""Telling a walker, its scripts and its building's what has happened at a threshold."""

from contextlib import suppress
from typing import Any

from protocol.messages import Threshold
from protocol.rooms import RoomProgram, title_of
from world.core.entity import Embodies, Entity
from world.core.outcome import Refusal
from world.core.records import Speech
from world.core.rooms import Place
from world.core.world import World
from world.rules.rooms.conditions import is_somebody, with_program
from world.rules.signals import signal, thing

ENTERED, LEFT, REFUSED = "entered", "left", "refused"
ASKING_EVENT = "admit"
WALKERS_EVENT = "threshold"


def tell(
    world: World, walker: Entity, kind: str, place: Place, words: str | None = None, relocated: bool = False
) -> None:
    building, room = place.building, place.room
    program = {ENTERED: room.on_enter, LEFT: room.on_exit, REFUSED: room.on_reject}[kind] or RoomProgram()
    text = with_program(world, place, words, program)
    if is_somebody(world, walker):
        notice = Threshold(kind, walker.id, building.id, room.name, title_of(room), text, relocated)
        world.say(Speech(notice, lambda actor: actor.owner == walker.owner, lambda: {walker.owner}))
    if program.script:
        _signal(world, building, walker, kind, thing(world, walker), room.name, relocated)
    told = {"kind": kind, "building": building.id, "room": room.name, "title": title_of(room), "text": text}
    home = world.entities.get(walker[Embodies].home) if walker.has(Embodies) else None
    for machine in filter(None, (walker, home)):
        _signal(world, machine, walker, WALKERS_EVENT, told | {"relocated": relocated})


def ask(world: World, walker: Entity, place: Place) -> None:
    _signal(world, place.building, walker, ASKING_EVENT, thing(world, walker), place.room.name)


def _signal(world: World, machine: Entity, walker: Entity, event: str, *arguments: Any) -> None:
    """A script that has fallen far behind misses it, and holds nobody up."""
    with suppress(Refusal):
        signal(world, machine, walker.owner, event, *arguments)
