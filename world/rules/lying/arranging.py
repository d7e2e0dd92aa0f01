"""What those with Handle on a building do from anywhere: place, unplace and recall its items."""

from attrs import evolve

from protocol.actions import PlaceItem, RecallItem
from protocol.components import Inventory, Item
from protocol.problems import quoted
from world.core.entity import Loan, Loans
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.rules.authority import name_of
from world.rules.goods import note_change_of_goods, require_handling
from world.rules.lying.keeping import (
    as_designed,
    is_called,
    issued_again,
    keep,
    lying_in,
    placements_in,
    room_named,
)
from world.rules.stacks import compartments, without_stacks


def place_item(world: World, actor: Actor, action: PlaceItem) -> Outcome:
    building = require_handling(world, actor, action.entity)
    named = [each for each in lying_in(building) if is_called(each.item, action.item)]
    if not named:
        raise Refusal(f"no {quoted(action.item)} lies in {name_of(world, building)}, placed or unplaced")
    # Of namesakes, placing takes one that is unplaced, and unplacing one that is placed.
    found = min(named, key=lambda each: (each.room is None) == (action.room is None))
    moved = evolve(found, guarded=found.guarded if action.guarded is None else action.guarded)
    if action.room is not None:
        spot = placements_in(room_named(world, building, action.room), action.placement)[0]
        moved = evolve(moved, room=action.room, placement=spot.name, position=spot.position)
    elif action.placement is not None:
        raise Refusal("Placement needs Room")
    else:
        moved = evolve(moved, room=None, placement=None, position=None)
    items = [moved if each is found else each for each in lying_in(building)]
    return Outcome(entity=keep(world, building.id, items), item=moved.item.id)


def recall_item(world: World, actor: Actor, action: RecallItem) -> Outcome:
    building = require_handling(world, actor, action.entity)
    design, loans = world.entities.design(building), (building.get(Loans) or Loans({})).by_item
    wanted = {
        identity: loan
        for identity, loan in loans.items()
        if action.item.lower() in (identity, as_designed(design, loan.entry).item.name.lower())
    }
    if not wanted:
        raise Refusal(f"{name_of(world, building)} has no recallable item {quoted(action.item)}")
    back, loans = [], {identity: loan for identity, loan in loans.items() if identity not in wanted}
    for identity, loan in wanted.items():
        if item := _taken_back(world, identity, loan):
            back.append(evolve(as_designed(design, loan.entry), item=item))
        else:
            # Or whoever destroyed a key would leave its door locked for ever.
            back.append(issued_again(world, building, design, loan.entry, identity))
        loans[str(back[-1].item.id)] = Loan(loan.entry, building.id)
    building = world.entities.put(world.entities.existing(building.id).having(Loans(loans)))
    return Outcome(entity=keep(world, building.id, [*lying_in(building), *back]), item=back[0].item.id)


def _taken_back(world: World, identity: str, loan: Loan) -> Item | None:
    """From whatever has it, even a parked body. None if it is no more."""
    holder = world.entities.get(loan.holder)
    if holder is None:
        return None
    for lying in lying_in(holder):
        if lying.item.id == identity:
            keep(world, holder.id, [each for each in lying_in(holder) if each is not lying])
            return lying.item
    inventory = holder.get(Inventory) or Inventory()
    for item in (item for each in compartments(inventory).values() for item in each.items):
        if item.id == identity:
            lighter = world.entities.put(holder.having(without_stacks(inventory, {identity})))
            note_change_of_goods(world, lighter)
            return item
    return None
