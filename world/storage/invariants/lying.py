"""What lies in a building is where its design has a place for it."""

from collections.abc import Iterator

from protocol.lying import Lying
from world.core.catalogue import Design
from world.core.entity import Entity, Loans
from world.rules.lying.keeping import lying_in


def lying_faults(building: Entity, design: Design) -> Iterator[str]:
    rooms = design.layout.rooms.values() if design.layout else ()
    spots = {(room.name, spot.name, spot.position) for room in rooms for spot in room.placements}
    for each in lying_in(building):
        if (each.room, each.placement, each.position) not in {*spots, (None, None, None)}:
            yield f"has the stack {each.item.id} lying at a placement that its design does not have"
    authored = design.components.get(Lying.key)
    entries = authored.items if isinstance(authored, Lying) else ()
    loans = (building.get(Loans) or Loans({})).by_item.values()
    if sorted(loan.entry for loan in loans) != [n for n, each in enumerate(entries) if each.recallable]:
        yield "keeps track of other items than those that its design makes recallable"
