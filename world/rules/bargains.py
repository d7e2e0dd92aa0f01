"""Trade between machines. An offer waits as an event, and can be accepted only while that is being handled."""

from typing import Any

from protocol.actions import OfferItems
from protocol.limits import TICKS_PER_SECOND
from protocol.problems import quoted
from protocol.values import EntityId, Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.rules.authority import name_of, require_permission
from world.rules.goods import Place, contents
from world.rules.messaging import signal_from
from world.rules.offers import OFFER_LASTS_S, carry_out, terms_of
from world.rules.rooms.conditions import require_not_shut_away

OFFER_EVENT = "offer"


def offer_to_machine(world: World, offerer: Entity, action: OfferItems) -> None:
    actor, receiver = Actor(offerer.owner, offerer.id), world.entities.require(action.b)
    require_permission(world, actor, receiver, Permission.USE)
    require_not_shut_away(world, actor, receiver)
    offer, _ = terms_of(world, actor, action)
    terms = {
        "a": offer.a,
        "give": _name_in(world, offer.a, offer.give),
        "giveQuantity": offer.give_quantity,
        "giveIssuer": offer.give_issuer,
        "expires": world.now / TICKS_PER_SECOND + OFFER_LASTS_S,
    }
    if offer.take is not None:
        take = _name_in(world, offer.b, offer.take)
        terms |= {"take": take, "takeQuantity": offer.take_quantity, "takeIssuer": offer.take_issuer}
    if not signal_from(world, offerer, receiver, OFFER_EVENT, terms, to_one=True):
        raise Refusal(f"nothing on {name_of(world, receiver)} is listening for offers")


def accept_offer(world: World, receiver: Entity, offerer: EntityId, terms: dict[str, Any]) -> None:
    """`terms` are as `offer_to_machine` stored them, whatever the script has done to its copy."""
    if world.now / TICKS_PER_SECOND > terms["expires"]:
        raise Refusal("the offer has expired")
    require_permission(world, Actor(receiver.owner, receiver.id), receiver, Permission.HANDLE)
    offer = OfferItems(
        a=terms["a"],
        b=receiver.id,
        give=terms["give"],
        give_quantity=terms["giveQuantity"],
        give_issuer=terms["giveIssuer"],
        take=terms.get("take"),
        take_quantity=terms.get("takeQuantity"),
        take_issuer=terms.get("takeIssuer"),
    )
    carry_out(world, terms_of(world, Actor(world.entities.require(offerer).owner, offerer), offer)[0])


def _name_in(world: World, holder: EntityId, item: str) -> str:
    """A script judges goods by their name, which must not turn out to be some other stack's identity."""
    if any(stack.id == item.lower() for stack in contents(world, Place(holder)).items):
        raise Refusal(f"an offer to a machine names its goods, and {quoted(item)} is a stack's id")
    return item
