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
from world.rules.goods import holds_goods
from world.rules.lying.keeping import keep, lying_in, note_holder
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


def trace_loans(world: World, building: Entity) -> None:
    """For a building that has been brought back, whose recallable items may have changed hands meanwhile."""
    for identity in world.store.holding_items_of(building.id) if building.has(Loans) else ():
        if holder := world.entities.get(identity):
            held = compartments(holder.get(Inventory) or Inventory()).values()
            note_holder(world, identity, (item for each in held for item in each.items))
            note_holder(world, identity, (each.item for each in lying_in(holder)))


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
