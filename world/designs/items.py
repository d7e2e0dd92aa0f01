"""The bounds on what an item says of itself, and on the items that a design starts with lying about."""

from collections.abc import Iterator, Mapping

from protocol.components import Component, Inventory, Item, ItemLook
from protocol.lying import Lying, LyingItem
from protocol.problems import choices, quoted
from protocol.rooms import Rooms
from protocol.values import PrimitiveShape
from world.designs import limits
from world.designs.fields import (
    about,
    check_hex_colour,
    check_number,
    check_properties,
    check_text,
)

# An inventory of hundreds of stacks is sent whole at each change, so each stays near a kilobyte.
MAX_DESCRIPTION_CHARS = 300
MAX_PROPERTIES = 8
MAX_LYING_IN_A_DESIGN = 64
LOOK_SIZE_M = limits.Bounds(0.005, 1)
_SERVERS_OWN = "is the server's to set, and a design cannot declare it"


def check_item(item: Item, subject: str) -> Iterator[str]:
    yield from about(f"{subject}.Name", check_text(item.name))
    yield from about(f"{subject}.Quantity", check_number(item.quantity, limits.STOCK_QUANTITY))
    yield from about(f"{subject}.StackLimit", check_number(item.stack_limit, limits.STACK_LIMIT))
    if item.stack_limit < item.quantity <= limits.STOCK_QUANTITY.most:
        yield f"{subject}.Quantity is {item.quantity:,}, and its StackLimit is {item.stack_limit:,}"
    for name, value in (("Id", item.id), ("Issuer", item.issuer), ("Home", item.home)):
        if value is not None:
            yield f"{subject}.{name} {_SERVERS_OWN}"
    yield from about(f"{subject}.Description", check_text(item.description, MAX_DESCRIPTION_CHARS))
    if item.look:
        yield from about(f"{subject}.Look:", _check_look(item.look))
    yield from about(f"{subject}.Properties", check_properties(item.properties or {}, MAX_PROPERTIES))


def check_lying(lying: Lying, others: Mapping[str, Component | None]) -> Iterator[str]:
    if len(lying.items) > MAX_LYING_IN_A_DESIGN:
        yield f"there are {len(lying.items):,} stacks, and the limit is {MAX_LYING_IN_A_DESIGN}"
        return
    stock = [each.item for each in lying.items]
    if isinstance(inventory := others.get(Inventory.key), Inventory):
        stock += [*inventory.items, *(item for named in inventory.named.values() for item in named.items)]
    if (total := sum(item.quantity for item in stock)) > limits.STOCK_QUANTITY.most:
        yield f"the design's goods come to {total:,}, and the limit is {limits.STOCK_QUANTITY.most:,} in all"
    if Rooms.key not in others:
        yield "it needs rooms to lie in"
    for each in lying.items:
        yield from about(f"{quoted(each.item.name)}:", _check_one(each, others.get(Rooms.key)))


def _check_one(lying: LyingItem, rooms: Component | None) -> Iterator[str]:
    yield from check_item(lying.item, "Item")
    for name, value in (("Position", lying.position), ("LeftBy", lying.left_by)):
        if value is not None:
            yield f"{name} {_SERVERS_OWN}"
    if lying.recallable and lying.item.quantity != 1:
        yield "what is Recallable does not stack, so its Quantity must be 1"
    if (lying.room is None) != (lying.placement is None):
        yield "give both Room and Placement, or neither to leave it unplaced"
    elif lying.room is not None and lying.placement is not None and isinstance(rooms, Rooms):
        known = {room.name: [spot.name for spot in room.placements] for room in rooms.rooms}
        if lying.room not in known:
            yield f"there is no room {quoted(lying.room)}; {choices(lying.room, known)}"
        elif lying.placement not in (spots := known[lying.room]):
            hint = choices(lying.placement, spots) if spots else "it has none"
            yield f"the room {quoted(lying.room)} has no placement {quoted(lying.placement)}; {hint}"


def _check_look(look: ItemLook) -> Iterator[str]:
    if look.shape in (PrimitiveShape.RIBBON, PrimitiveShape.PRISM):
        yield "Shape cannot be a ribbon or a prism, which need a path"
    yield from about("Colour", check_hex_colour(look.colour))
    for name, size_m in (("Width", look.width), ("Height", look.height), ("Depth", look.depth)):
        yield from about(name, check_number(size_m, LOOK_SIZE_M))
