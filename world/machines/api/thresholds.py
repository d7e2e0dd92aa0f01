"""Answering for a room, and relocating."""

from world.machines.api.offering import CHANGING, Offer, Thing
from world.machines.host import Call
from world.rules.rooms import relocating

offer = Offer("world")


@offer("admit", CHANGING)
def admit(call: Call, who: Thing, room: str) -> None:
    with call.world.step():
        relocating.give_answer(call.world, call.machine, who, room, True)


@offer("refuse", CHANGING)
def refuse(call: Call, who: Thing, room: str, words: str | None = None) -> None:
    with call.world.step():
        relocating.give_answer(call.world, call.machine, who, room, False, words)


@offer("relocate", CHANGING)
def relocate(call: Call, who: Thing, room: str) -> None:
    with call.world.step():
        relocating.relocate(call.world, call.machine, who, room)
