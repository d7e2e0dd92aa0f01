"""Items that lie in a building."""

from typing import Any

from protocol import actions
from protocol.values import EntityId
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, SEARCHING, Offer, Thing
from world.machines.host import Call
from world.rules.lying.handling import lying_for_scripts
from world.rules.lying.keeping import lying_in

offer = Offer("world")


@offer("lying", SEARCHING)
def lying(call: Call, building: Thing | None = None) -> list[Any]:
    return [lying_for_scripts(each) for each in lying_in(subject_of(call, building))]


@offer("pickUp", CHANGING)
def pick_up(call: Call, item: str, quantity: int | None = None, building: Thing | None = None) -> str | None:
    named = EntityId(building) if building else None
    return call.perform(actions.PickUpItem(item, named, quantity, call.itself.id)).item


@offer("putDown", CHANGING)
def put_down(call: Call, item: str, placement: str | None = None, quantity: int | None = None) -> str | None:
    action = actions.PutDownItem(item, placement=placement, quantity=quantity, holder=call.itself.id)
    return call.perform(action).item


@offer("placeItem", CHANGING)
def place_item(
    call: Call,
    item: str,
    room: str | None = None,
    placement: str | None = None,
    building: Thing | None = None,
) -> None:
    call.perform(actions.PlaceItem(subject_of(call, building).id, item, room, placement))


@offer("recall", CHANGING)
def recall(call: Call, item: str, building: Thing | None = None) -> None:
    call.perform(actions.RecallItem(subject_of(call, building).id, item))
