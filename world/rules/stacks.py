"""Taking goods out of an inventory and putting them in. Nothing here makes or loses any."""

from collections.abc import Callable, Container

from attrs import evolve, frozen

from protocol.components import Compartment, Inventory, Item
from protocol.problems import choices, quoted
from protocol.values import ItemId, OwnerId
from world.core.outcome import Refusal


@frozen
class Wanted:
    """`item` is a name or one stack's identity."""

    item: str
    quantity: int
    issuer: OwnerId | None = None

    def stacks_in(self, compartment: Compartment) -> list[Item]:
        stacks = [stack for stack in compartment.items if self.issuer in (None, stack.issuer)]
        exactly = [stack for stack in stacks if stack.id == self.item.lower()]
        return exactly or [stack for stack in stacks if stack.name == self.item]


def is_same_kind(a: Item, b: Item) -> bool:
    """Anybody's design can arrive stocked with anything, so goods of different issuers never mix."""
    return _kind(a) == _kind(b)


def _kind(item: Item) -> tuple[object, ...]:
    # To Python, True is 1.
    properties = {name: (value, type(value) is bool) for name, value in (item.properties or {}).items()}
    return item.name, item.issuer, item.stack_limit, item.description, item.look, properties, item.home


def compartments(inventory: Inventory) -> dict[str | None, Compartment]:
    """The main one has no name."""
    return dict([(None, Compartment(inventory.slots, inventory.items)), *inventory.named.items()])


def compartment_of(inventory: Inventory, name: str | None, holder: str) -> Compartment:
    found = compartments(inventory).get(name or None)
    if found is None:
        raise Refusal(
            f"{holder} has no inventory named {quoted(name or '')}; {choices(name or '', inventory.named)}"
        )
    return found


def with_compartment(inventory: Inventory, name: str | None, compartment: Compartment) -> Inventory:
    if not name:
        return evolve(inventory, items=compartment.items)
    return evolve(inventory, named={**inventory.named, name: compartment})


def without_stacks(inventory: Inventory, identities: Container[str | None]) -> Inventory:
    for name, compartment in compartments(inventory).items():
        items = tuple(item for item in compartment.items if item.id not in identities)
        inventory = with_compartment(inventory, name, evolve(compartment, items=items))
    return inventory


def take(
    compartment: Compartment, wanted: Wanted, holder: str, new_id: Callable[[], str]
) -> tuple[Compartment, list[Item]]:
    """What is left, and what was taken. A whole stack keeps its identity, and part of one gets a new one."""
    stacks = wanted.stacks_in(compartment)
    held = sum(stack.quantity for stack in stacks)
    if held < wanted.quantity:
        issued = f" issued by {wanted.issuer}" if wanted.issuer else ""
        raise Refusal(f"{holder} holds {held:,} of {quoted(wanted.item)}{issued}, not {wanted.quantity:,}")
    left, taken, owed = {stack.id: stack for stack in compartment.items}, [], wanted.quantity
    for stack in stacks:
        if owed >= stack.quantity:
            taken.append(left.pop(stack.id))
        elif owed > 0:
            left[stack.id] = evolve(stack, quantity=stack.quantity - owed)
            taken.append(evolve(stack, quantity=owed, id=ItemId(new_id())))
        owed -= stack.quantity
    return evolve(compartment, items=tuple(left.values())), taken


def put(compartment: Compartment, arriving: list[Item], holder: str, *, tops_up: bool) -> Compartment:
    stacks = list(compartment.items)
    for item in arriving:
        spare = item.quantity
        for index, stack in enumerate(stacks if tops_up else ()):
            if is_same_kind(stack, item):
                added = min(spare, stack.stack_limit - stack.quantity)
                stacks[index], spare = evolve(stack, quantity=stack.quantity + added), spare - added
        if spare:
            stacks.append(evolve(item, quantity=spare))
    if len(stacks) > compartment.slots:
        raise Refusal(
            f"{holder} is full: it has {compartment.slots} slots, and that would need {len(stacks)}"
        )
    return evolve(compartment, items=tuple(stacks))
