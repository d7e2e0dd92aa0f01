"""Trade between strangers: one offers, the other says yes, and neither gives the other Handle."""

from attrs import evolve

from protocol.actions import OfferItems
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, OwnerId
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Prompt
from world.core.world import World
from world.rules.authority import name_of, owner_name, require_party
from world.rules.goods import Move, Place, contents, move_goods, require_handling, require_together, wanted
from world.rules.prompts import YES, ask
from world.rules.stacks import Wanted

OFFER_LASTS_S = 120


def offer_items(world: World, actor: Actor, action: OfferItems) -> Outcome:
    _, b = _ends(world, actor, action)
    if (to := b.owner) == WORLD_OWNER:
        raise Refusal(f"{name_of(world, b)} belongs to nobody who can be asked")
    offer, question = terms_of(world, actor, action)
    prompt = ask(world, actor, to, question, offer, f"{offer.a} {offer.b}", OFFER_LASTS_S)
    return Outcome(prompt=prompt.snapshot(world.now) if actor == Actor(to) else None)


def answer_offer(world: World, prompt: Prompt, offer: OfferItems, option: str, _: dict[str, str]) -> None:
    if option != YES:
        return
    try:
        # A stack's identity could by now be the name of other goods.
        if terms_of(world, prompt.asking, offer)[1] != prompt.question:
            raise Refusal("the goods are no longer those that were described")
        carry_out(world, offer)
    except Refusal as refusal:
        raise Refusal(f"the offer cannot be carried out now: {refusal}") from None


def carry_out(world: World, offer: OfferItems) -> None:
    a, b = Place(offer.a), Place(offer.b)
    moves = [Move(Wanted(offer.give, offer.give_quantity, offer.give_issuer), a, b)]
    if offer.take is not None and offer.take_quantity:
        moves.append(Move(Wanted(offer.take, offer.take_quantity, offer.take_issuer), b, a))
    move_goods(world, *moves)


def terms_of(world: World, actor: Actor, action: OfferItems) -> tuple[OfferItems, str]:
    """The offer with its issuers settled, and the same in words."""
    a, b = _ends(world, actor, action)
    # The question names each issuer, so each is settled now and nothing else can be slipped in after a yes.
    give_issuer, given = _settled(
        world, a, wanted("GiveQuantity", action.give, action.give_quantity, action.give_issuer)
    )
    offer, question = evolve(action, give_issuer=give_issuer), f"{_offerer(world, actor)} offers {given}"
    if action.take is None:
        if action.take_quantity or action.take_issuer:
            raise Refusal("TakeQuantity and TakeIssuer need Take")
        contents(world, Place(b.id))
        question += f" as a gift to your {name_of(world, b)}."
    else:
        asked = wanted("TakeQuantity", action.take, action.take_quantity or 0, action.take_issuer)
        take_issuer, taken = _settled(world, b, asked)
        offer = evolve(offer, take_issuer=take_issuer)
        question += f" for {taken} from your {name_of(world, b)}."
    return offer, question


def _offerer(world: World, actor: Actor) -> str:
    owner = owner_name(world, require_party(actor))
    return f"{name_of(world, world.entities.require(actor.machine))}, of {owner}," if actor.machine else owner


def _ends(world: World, actor: Actor, offer: OfferItems) -> tuple[Entity, Entity]:
    a, b = require_handling(world, actor, offer.a), world.entities.require(offer.b)
    if a.id == b.id:
        raise Refusal("both ends are the same inventory")
    require_together(world, actor, a, b)
    return a, b


def _settled(world: World, holder: Entity, goods: Wanted) -> tuple[OwnerId, str]:
    """The first issuer of which the holder has enough, and the goods in words."""
    held = goods.stacks_in(contents(world, Place(holder.id)))
    for stack in held:
        if (
            stack.issuer
            and sum(each.quantity for each in held if each.issuer == stack.issuer) >= goods.quantity
        ):
            return (
                stack.issuer,
                f"{goods.quantity:,} × {quoted(stack.name)} (issued by {owner_name(world, stack.issuer)}"
                f"{', who can recall it' if any(each.home for each in held) else ''})",
            )
    issuer = f"issued by {goods.issuer}" if goods.issuer else "from any one issuer"
    raise Refusal(
        f"{name_of(world, holder)} does not hold {goods.quantity:,} of {quoted(goods.item)} {issuer}"
    )
