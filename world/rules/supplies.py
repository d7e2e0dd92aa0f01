"""Goods that a machine uses up, and stock that it makes good."""

from attrs import evolve

from protocol.components import Inventory
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, EntityId, ItemId
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.rules import stacks
from world.rules.authority import name_of
from world.rules.goods import Place, contents, fill, require_handling
from world.rules.stacks import Wanted


def consume(world: World, actor: Actor, holder: EntityId, goods: Wanted) -> None:
    name, place = name_of(world, require_handling(world, actor, holder)), Place(holder)
    fill(world, place, stacks.take(contents(world, place), goods, name, world.new_id)[0])


def restock(world: World, actor: Actor, holder: EntityId, item: str) -> int:
    """Up to what it was built with, which its owner could as well have by building another. Returns how many came."""
    entity, place = require_handling(world, actor, holder), Place(holder)
    design, name, held = world.entities.design(entity), name_of(world, entity), contents(world, place)
    if design.definition.creator not in (entity.owner, WORLD_OWNER):
        raise Refusal(f"{name} is somebody else's design, so it may not issue goods in its owner's name")
    authored = design.components.get(Inventory.key)
    stock = [each for each in authored.items if each.name == item] if isinstance(authored, Inventory) else []
    if not stock:
        raise Refusal(f"the design of {name} has no stock of {quoted(item)}")
    left = sum(each.quantity for each in Wanted(item, 1, entity.owner).stacks_in(held))
    short = max(sum(each.quantity for each in stock) - left, 0)
    limit = stock[0].stack_limit
    fresh = [
        evolve(stock[0], quantity=min(limit, short - made), id=ItemId(world.new_id()), issuer=entity.owner)
        for made in range(0, short, limit)
    ]
    if fresh:
        fill(world, place, stacks.put(held, fresh, name, tops_up=True))
    return short
