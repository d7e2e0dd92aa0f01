"""Moving, swapping, splitting and merging goods. A step is undone whole, so each is all or nothing."""

from attrs import evolve, frozen

from protocol.actions import ExchangeItems, MergeItems, SplitItems, TransferItems
from protocol.components import Compartment, Inventory, Item
from protocol.limits import TICKS_PER_SECOND
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, EntityId, ItemId, OwnerId, Permission
from world.core.entity import Entity, Parcel
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.rules import stacks
from world.rules.authority import commands, is_in_charge, name_of, require_permission
from world.rules.lying.keeping import note_holder
from world.rules.reach import ARMS_LENGTH_M, distance_between
from world.rules.rooms.conditions import require_not_shut_away
from world.rules.signals import remind
from world.rules.stacks import Wanted

COIN = "coin"
PURSE_COINS = 20
EMPTIED_EVENT = "emptied"
EMPTY_PARCEL_LASTS_TICKS = 10 * TICKS_PER_SECOND


@frozen
class Place:
    """One inventory of one thing."""

    entity: EntityId
    inventory: str | None = None


@frozen
class Move:
    wanted: Wanted
    source: Place
    target: Place


def transfer_items(world: World, actor: Actor, action: TransferItems) -> Outcome:
    source = Place(action.from_, action.from_inventory or None)
    target = Place(action.to, action.to_inventory or None)
    _require_handling_both(world, actor, source, target)
    move_goods(world, Move(wanted("Quantity", action.item, action.quantity, action.issuer), source, target))
    return Outcome()


def exchange_items(world: World, actor: Actor, action: ExchangeItems) -> Outcome:
    a, b = Place(action.a), Place(action.b)
    _require_handling_both(world, actor, a, b)
    move_goods(
        world,
        Move(wanted("GiveQuantity", action.give, action.give_quantity, action.give_issuer), a, b),
        Move(wanted("TakeQuantity", action.take, action.take_quantity, action.take_issuer), b, a),
    )
    return Outcome()


def split_items(world: World, actor: Actor, action: SplitItems) -> Outcome:
    entity = require_handling(world, actor, action.entity)
    place, stack = _find(world, entity, action.item)
    if not 1 <= action.quantity < stack.quantity:
        raise Refusal(f"Quantity must be at least 1, and less than the {stack.quantity:,} in that stack")
    [part] = move_goods(world, Move(Wanted(action.item, action.quantity), place, place))
    return Outcome(entity=world.entities.require(entity.id), item=part.id)


def merge_items(world: World, actor: Actor, action: MergeItems) -> Outcome:
    entity = require_handling(world, actor, action.entity)
    (source, ending), (target, survivor) = (
        _find(world, entity, action.item),
        _find(world, entity, action.into),
    )
    if ending.id == survivor.id or not stacks.is_same_kind(ending, survivor):
        raise Refusal(
            "only two stacks with the same Name, Issuer and StackLimit, and alike in all else, can be merged"
        )
    merged = evolve(survivor, quantity=survivor.quantity + ending.quantity)
    if merged.quantity > merged.stack_limit:
        raise Refusal(
            f"a stack of {quoted(merged.name)} holds {merged.stack_limit:,}, not {merged.quantity:,}"
        )
    for place in (source, target):
        before = contents(world, place)
        items = (
            merged if stack.id == merged.id else stack for stack in before.items if stack.id != ending.id
        )
        fill(world, place, evolve(before, items=tuple(items)))
    return Outcome(entity=world.entities.require(entity.id), item=merged.id)


def move_goods(world: World, *moves: Move) -> list[Item]:
    """Everything leaves before anything arrives, so that two full inventories can swap."""
    taken = []
    for move in moves:
        left, items = stacks.take(
            contents(world, move.source), move.wanted, _holder(world, move.source), world.new_id
        )
        fill(world, move.source, left)
        taken.append(items)
    for move, items in zip(moves, taken, strict=True):
        by_name = items[0].name == move.wanted.item
        holder = _holder(world, move.target)
        fill(world, move.target, stacks.put(contents(world, move.target), items, holder, tops_up=by_name))
    return [item for items in taken for item in items]


def with_purse(world: World, body: Entity) -> Entity | None:
    """The body with a few of the world's coins, if it has a free slot for them."""
    inventory = body.get(Inventory)
    if inventory is None or len(inventory.items) >= inventory.slots:
        return None
    purse = Item(COIN, PURSE_COINS, ItemId(world.new_id()), WORLD_OWNER)
    return body.having(evolve(inventory, items=(*inventory.items, purse)))


def holds_goods(entity: Entity) -> bool:
    inventory = entity.get(Inventory)
    return inventory is not None and any(each.items for each in stacks.compartments(inventory).values())


def wanted(field: str, item: str, quantity: int, issuer: OwnerId | None) -> Wanted:
    if quantity < 1:
        raise Refusal(f"{field} must be at least 1, not {quantity}")
    return Wanted(item, quantity, issuer)


def contents(world: World, place: Place) -> Compartment:
    entity = world.entities.require(place.entity)
    if not entity.has(Inventory):
        raise Refusal(f"{name_of(world, entity)} has no inventory")
    return stacks.compartment_of(entity[Inventory], place.inventory, name_of(world, entity))


def require_handling(world: World, actor: Actor, identity: EntityId) -> Entity:
    entity = world.entities.require(identity)
    require_permission(world, actor, entity, Permission.HANDLE)
    require_not_shut_away(world, actor, entity)
    return entity


def has_both(world: World, actor: Actor, a: Entity, b: Entity) -> bool:
    """Goods then pass between them at any distance."""
    if actor.machine:
        return commands(world, actor.machine, a) and commands(world, actor.machine, b)
    return is_in_charge(world, actor, a.owner) and is_in_charge(world, actor, b.owner)


def require_together(world: World, actor: Actor, a: Entity, b: Entity) -> None:
    if has_both(world, actor, a, b):
        return
    if (distance_m := distance_between(world, a, b)) > ARMS_LENGTH_M:
        raise Refusal(
            f"{name_of(world, a)} and {name_of(world, b)} are {distance_m:.1f} m apart, out of reach; "
            f"goods pass within {ARMS_LENGTH_M:g} m"
        )


def _require_handling_both(world: World, actor: Actor, a: Place, b: Place) -> None:
    ends = require_handling(world, actor, a.entity), require_handling(world, actor, b.entity)
    if a == b:
        raise Refusal("both ends are the same inventory")
    require_together(world, actor, *ends)


def _find(world: World, entity: Entity, item: ItemId) -> tuple[Place, Item]:
    for name, compartment in stacks.compartments(entity.get(Inventory) or Inventory()).items():
        for stack in compartment.items:
            if stack.id == item:
                return Place(entity.id, name), stack
    raise Refusal(f"{name_of(world, entity)} holds no stack {item}")


def _holder(world: World, place: Place) -> str:
    return name_of(world, world.entities.require(place.entity))


def fill(world: World, place: Place, compartment: Compartment) -> None:
    entity = world.entities.require(place.entity)
    world.entities.put(
        entity.having(stacks.with_compartment(entity[Inventory], place.inventory, compartment))
    )
    note_holder(world, entity.id, compartment.items)
    note_change_of_goods(world, entity)


def note_change_of_goods(world: World, holder: Entity) -> None:
    remind(world, holder, "items")
    # In a step of its own, or the journal would have a demolition, whose rollback would copy the goods.
    if holder.has(Parcel) and not holds_goods(world.entities.existing(holder.id)):
        world.schedule.set(EMPTIED_EVENT, holder.id, world.now + EMPTY_PARCEL_LASTS_TICKS)
