"""Knowing what room something is in, and going to one by name."""

from typing import Any

from protocol import actions
from world.machines.api.doing import find_a_way
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, SEARCHING, Offer, Thing
from world.machines.host import Call
from world.rules.rooms import describing, going

offer = Offer("world")


@offer("describePlace", SEARCHING)
def describe_place(call: Call, entity: Thing | None = None) -> Any:
    asked = actions.DescribePlace(subject_of(call, entity).id)
    return describing.in_plain_words(describing.describe_place(call.world, call.actor, asked).place)


@offer("goToRoom", CHANGING)
def go_to_room(
    call: Call, room: str, building: Thing | None = None, entity: Thing | None = None, run: Any = None
) -> None:
    find_a_way(
        call,
        going.go_to_room,
        actions.GoToRoom(subject_of(call, entity).id, room, None, building, run is True),
    )


@offer("takeExit", CHANGING)
def take_exit(
    call: Call, exit_: str, building: Thing | None = None, entity: Thing | None = None, run: Any = None
) -> None:
    find_a_way(
        call,
        going.go_to_room,
        actions.GoToRoom(subject_of(call, entity).id, None, exit_, building, run is True),
    )
