"""When a building goes, what lay in it is left on the spot, in a parcel for each person that it returns to."""

from attrs import evolve

from protocol.components import Inventory, Item, Transform
from protocol.lying import LyingItem
from protocol.values import WORLD_OWNER, EntityId, OwnerId, Permission
from world.core.area import Area
from world.core.entity import Access, Entity, Loans, Parcel
from world.core.records import Event
from world.core.world import EventRule, World
from world.designs.shipped import shipped_id
from world.rules.accounts import answerable_for
from world.rules.authority import ON_ANY_THING
from world.rules.building import new_entity
from world.rules.flight import settle
from world.rules.goods import holds_goods, note_change_of_goods
from world.rules.lying.keeping import is_another_issue, keep, lying_in, note_holder
from world.rules.stacks import compartments, without_stacks

_STRAYS_M = 8


def returns_to(world: World, building: Entity, lying: LyingItem) -> OwnerId:
    return lying.left_by or answerable_for(world, building.owner)


def leave_parcels(world: World, gone: Entity) -> None:
    """No quota and no claim stands in the way, or the goods would be lost."""
    by_owner: dict[OwnerId, list[Item]] = {}
    for lying in lying_in(gone):
        by_owner.setdefault(returns_to(world, gone, lying), []).append(lying.item)
    for owner, items in by_owner.items():
        while items:
            items = _pack(world, gone, owner, items)


def trace_loans(world: World, thing: Entity) -> None:
    """For a thing that has been brought back. What it had lent or borrowed may have moved or been replaced."""
    borrowers = world.store.holding_items_of(thing.id) if thing.has(Loans) else []
    for identity in (thing.id, *borrowers):
        if holder := world.entities.get(identity):
            _square_with_lenders(world, holder)


def _square_with_lenders(world: World, holder: Entity) -> None:
    held, lain = _held_by(holder), _lying_with(holder)
    if replaced := {item.id for item in held if _was_issued_again(world, item)}:
        lighter = world.entities.put(holder.having(without_stacks(holder[Inventory], replaced)))
        note_change_of_goods(world, lighter)
    if replaced := {item.id for item in lain if _was_issued_again(world, item)}:
        keep(world, holder.id, [each for each in lying_in(holder) if each.item.id not in replaced])
    note_holder(world, holder.id, [*held, *lain])


def _was_issued_again(world: World, item: Item) -> bool:
    if item.home is None:
        return False
    if home := world.entities.get(item.home):
        return item.id not in home[Loans].by_item
    holders = filter(None, map(world.entities.get, world.store.holding_items_of(item.home)))
    return any(is_another_issue(other, item) for it in holders for other in (*_held_by(it), *_lying_with(it)))


def _held_by(holder: Entity) -> list[Item]:
    inventory = holder.get(Inventory) or Inventory()
    return [item for each in compartments(inventory).values() for item in each.items]


def _lying_with(holder: Entity) -> list[Item]:
    return [each.item for each in lying_in(holder)]


def unpack_parcels(world: World, building: Entity) -> None:
    """For a building that has been brought back as it was. What has since left its parcels stays where it is."""
    at = building.position
    near = world.entities.touching(Area(at.x, at.z, at.x, at.z).grown(_STRAYS_M).chunks())
    wanted, found = {each.item.id: each for each in lying_in(building)}, []
    for parcel in (each for each in near if each.has(Parcel) and each[Parcel].building == building.id):
        back = {str(item.id): item for item in parcel[Inventory].items if item.id in wanted}
        found += [evolve(wanted[item.id], item=item) for item in back.values()]
        if back and not holds_goods(
            world.entities.put(parcel.having(without_stacks(parcel[Inventory], back)))
        ):
            world.remove(parcel.id)
    keep(world, building.id, found)


def _pack(world: World, gone: Entity, owner: OwnerId, items: list[Item]) -> list[Item]:
    """Returns those that did not fit."""
    design = world.catalogue.newest(world.catalogue.require(shipped_id("Parcel")))
    place = Transform(gone.transform_at(world.now).position)
    parcel = new_entity(world, EntityId(world.new_id()), owner, design, place)
    slots = parcel[Inventory].slots
    parcel = parcel.having(Inventory(slots, tuple(items[:slots])), Parcel(gone.id))
    if owner == WORLD_OWNER:
        parcel = parcel.having(Access(ON_ANY_THING | Permission.HANDLE | Permission.DESTROY))
    settle(world, world.entities.put(parcel))
    note_holder(world, parcel.id, items[:slots])
    return items[slots:]


def _clear_away(world: World, parcel: Entity, _: Event) -> None:
    if not holds_goods(parcel):
        world.remove(parcel.id)


EMPTIED_RULE = EventRule(_clear_away)
