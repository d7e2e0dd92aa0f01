"""What a machine holds, and trading it. The tables that these take have the fields of the actions."""

from typing import Any, TypeVar

from lua.sandbox import BadCall
from protocol import actions
from protocol.components import Inventory
from protocol.rooms import ANY_ISSUER
from protocol.values import EntityId, OwnerId
from world.core.outcome import Actor, Refusal
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, READING, Offer, Thing, identity_in, read
from world.machines.api.talking import person_in
from world.machines.host import Call
from world.rules import supplies
from world.rules.accounts import body_of
from world.rules.bargains import accept_offer, offer_to_machine
from world.rules.goods import Place, contents, wanted
from world.rules.lying.handling import stack_for_scripts
from world.rules.offers import offer_items
from world.rules.stacks import compartments

A = TypeVar("A", bound=actions.Action)

offer = Offer("world")


@offer("inventory", READING)
def inventory(call: Call, entity: Thing | None = None, name: str | None = None) -> list[Any]:
    items = contents(call.world, Place(subject_of(call, entity).id, name)).items
    return [stack_for_scripts(each) for each in items]


@offer("holds", READING)
def holds(call: Call, entity: Thing, item: str, issuer: str | None = None) -> bool:
    """Anybody can make something called a key, so by default only the machine's owner's count."""
    held, by = call.world.entities.require(entity).get(Inventory) or Inventory(), issuer or call.machine.owner
    stacks = (stack for each in compartments(held).values() for stack in each.items)
    return any(stack.name == item and by in (stack.issuer, ANY_ISSUER) for stack in stacks)


@offer("transfer", CHANGING)
def transfer(call: Call, terms: Any) -> None:
    own = call.itself.id
    call.perform(_action(actions.TransferItems, {"from": own, "to": own, "quantity": 1}, terms))


@offer("exchange", CHANGING)
def exchange(call: Call, terms: Any) -> None:
    defaults = {"a": call.itself.id, "givequantity": 1, "takequantity": 1}
    call.perform(_action(actions.ExchangeItems, defaults, terms))


@offer("offer", CHANGING)
def make_offer(call: Call, who: Actor, terms: Any) -> None:
    if who.machine and call.actor.machine:
        with call.world.step():
            offer_to_machine(call.world, call.machine, _offered(call, who.machine, terms))
        return
    body = body_of(call.world, person_in(who))
    if body is None:
        raise Refusal("they have no body to hold goods in")
    action = _offered(call, body.id, terms)
    with call.world.step():
        offer_items(call.world, call.actor, action)
        call.require_turn_to_talk(call.world.entities.require(action.b).owner)


@offer("accept", CHANGING)
def accept(call: Call) -> None:
    if not call.open_offer:
        raise Refusal("there is no offer to accept: that is done once, in the `offer` event itself")
    offerer, terms = call.open_offer
    with call.world.growing_step():
        accept_offer(call.world, call.machine, offerer["id"], terms)
    call.open_offer = ()


@offer("consume", CHANGING)
def consume(call: Call, item: str, quantity: int = 1, issuer: str | None = None) -> None:
    goods = wanted("the quantity", item, quantity, OwnerId(issuer) if issuer else None)
    with call.world.step():
        supplies.consume(call.world, call.actor, call.itself.id, goods)


@offer("restock", CHANGING)
def restock(call: Call, item: str) -> int:
    with call.world.growing_step():
        return supplies.restock(call.world, call.actor, call.machine.id, item)


def _offered(call: Call, to: EntityId, terms: Any) -> actions.OfferItems:
    defaults = {"a": call.itself.id, "b": to, "givequantity": 1}
    is_a_trade = isinstance(terms, dict) and "take" in terms
    return _action(actions.OfferItems, defaults | ({"takequantity": 1} if is_a_trade else {}), terms)


def _action(kind: type[A], defaults: dict[str, Any], terms: Any) -> A:
    if not isinstance(terms, dict):
        raise BadCall("the terms must be a table with named fields")
    given = {str(key).lower(): identity_in(value) for key, value in terms.items()}
    return read(defaults | given, kind, "the terms")
