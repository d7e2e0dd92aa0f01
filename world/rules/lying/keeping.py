"""A building's record of what lies in it, and of who has the items that it can recall."""

from collections.abc import Iterable, Sequence

from attrs import evolve

from protocol.components import Item
from protocol.lying import Lying, LyingItem
from protocol.problems import choices, quoted
from protocol.rooms import Room, RoomPlacement
from protocol.values import EntityId, ItemId
from world.core.catalogue import Design
from world.core.entity import Entity, Loan, Loans
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.authority import name_of

_SHARED_DIGITS = 12


def lying_in(building: Entity) -> tuple[LyingItem, ...]:
    return building[Lying].items if building.has(Lying) else ()


def with_lying(building: Entity, items: Iterable[LyingItem]) -> Entity:
    kept = tuple(evolve(each, recallable=each.item.home == building.id) for each in items)
    return building.having(Lying(kept)) if kept else building.having(without=(Lying,))


def keep(world: World, building: EntityId, items: Sequence[LyingItem]) -> Entity:
    """Replaces all that lies in it."""
    world.entities.put(with_lying(world.entities.existing(building), items))
    note_holder(world, building, (each.item for each in items))
    return world.entities.existing(building)


def note_holder(world: World, holder: EntityId, items: Iterable[Item]) -> None:
    """Tells each item's home who has it, so that recalling it needs no search of the world."""
    for item in items:
        if item.home and item.id and (home := world.entities.get(item.home)):
            loans = home[Loans].by_item
            if (loan := loans.get(item.id)) and loan.holder != holder:
                world.entities.put(home.having(Loans({**loans, item.id: evolve(loan, holder=holder)})))


def stocked(world: World, building: Entity, design: Design) -> Entity:
    """A new building, with the items that its design starts with."""
    items = [issued(world, building, design, entry) for entry in range(len(lying_in(building)))]
    loans = {str(it.item.id): Loan(entry, building.id) for entry, it in enumerate(items) if it.recallable}
    return with_lying(building.having(Loans(loans)) if loans else building, items)


def issued(world: World, building: Entity, design: Design, entry: int) -> LyingItem:
    """A new stack, as one entry of the design has it."""
    authored = as_designed(design, entry)
    item = evolve(authored.item, id=ItemId(world.new_id()), issuer=building.owner)
    if authored.recallable:
        item = evolve(item, stack_limit=1, home=building.id)
    return evolve(authored, item=item)


def issued_again(world: World, building: Entity, design: Design, entry: int, lost: str) -> LyingItem:
    """Its identity ends as the lost one's did, which is all that ties them once the building has gone."""
    new = issued(world, building, design, entry)
    identity = str(new.item.id)[:-_SHARED_DIGITS] + lost[-_SHARED_DIGITS:]
    return evolve(new, item=evolve(new.item, id=ItemId(identity)))


def is_another_issue(item: Item, of: Item) -> bool:
    return item.id != of.id and item.home == of.home and str(item.id).endswith(str(of.id)[-_SHARED_DIGITS:])


def as_designed(design: Design, entry: int) -> LyingItem:
    lying = design.components[Lying.key]
    assert isinstance(lying, Lying) and design.layout
    authored = lying.items[entry]
    if authored.room is None or authored.placement is None:
        return authored
    spot = placement_named(design.layout.rooms[authored.room], authored.placement)
    return evolve(authored, position=spot.position)


def room_named(world: World, building: Entity, name: str) -> Room:
    layout = world.entities.design(building).layout
    if layout is None:
        raise Refusal(f"{name_of(world, building)} has no rooms")
    if name not in layout.rooms:
        raise Refusal(f"{name_of(world, building)} has no room {quoted(name)}; {choices(name, layout.rooms)}")
    return layout.rooms[name]


def placements_in(room: Room, name: str | None) -> tuple[RoomPlacement, ...]:
    """The one named, or else all."""
    if not room.placements:
        raise Refusal(f"the room {quoted(room.name)} has no placement to put anything on")
    return room.placements if name is None else (placement_named(room, name),)


def placement_named(room: Room, name: str) -> RoomPlacement:
    spots = {spot.name: spot for spot in room.placements}
    if name not in spots:
        raise Refusal(f"the room {quoted(room.name)} has no placement {quoted(name)}; {choices(name, spots)}")
    return spots[name]


def is_called(item: Item, words: str) -> bool:
    """By its identity, or by its name in any letter case."""
    return words.lower() in (item.id, item.name.lower())
