"""The friendly words for goods, in stock or lying about, and their translation both ways."""

from collections.abc import Mapping
from typing import Any

from attrs import asdict, frozen

from protocol import lying as wire
from protocol.components import Item, ItemLook
from protocol.limits import MAX_NAME_CHARS
from protocol.values import PrimitiveShape
from world.designs import limits
from world.designs.items import LOOK_SIZE_M, MAX_DESCRIPTION_CHARS
from world.designs.room_words import unwrapped
from world.designs.words import word

_USUAL = ItemLook()


@frozen
class Look:
    shape: PrimitiveShape = word("One with no path.", _USUAL.shape)
    colour: str = word("#rrggbb.", _USUAL.colour)
    width: float = word("Metres.", _USUAL.width, LOOK_SIZE_M)
    height: float = word("Metres.", _USUAL.height, LOOK_SIZE_M)
    depth: float = word("Metres.", _USUAL.depth, LOOK_SIZE_M)


@frozen
class Stock:
    name: str = word("The goods.", most=MAX_NAME_CHARS)
    quantity: int = word(
        f"At most {limits.STOCK_QUANTITY.most:,} in the whole design.", 1, limits.STOCK_QUANTITY
    )
    stack_limit: int = word("The most in one stack.", 1_000, limits.STACK_LIMIT)
    description: str | None = word("For readers.", None, most=MAX_DESCRIPTION_CHARS)
    look: Look | None = word("When it lies in a room.", None)
    properties: Mapping[str, Any] | None = word("Text, numbers or booleans, by name.", None)

    def to_item(self) -> Item:
        return Item(
            self.name,
            self.quantity,
            stack_limit=self.stack_limit,
            description=unwrapped(self.description),
            look=ItemLook(**asdict(self.look)) if self.look else None,
            properties=self.properties or None,
        )


@frozen
class Lying(Stock):
    room: str | None = word("With none, it is unplaced.", None)
    placement: str | None = word("One of that room's.", None)
    guarded: bool = word("Taking it needs Handle.", False)
    recallable: bool = word("world.recall brings it back from anywhere.", False)


def stock_from_wire(items: tuple[Item, ...]) -> tuple[Stock, ...]:
    return tuple(Stock(**_words_for(item)) for item in items)


def lying_to_wire(lying: tuple[Lying, ...]) -> wire.Lying:
    return wire.Lying(
        tuple(wire.LyingItem(it.to_item(), it.room, it.placement, it.guarded, it.recallable) for it in lying)
    )


def lying_from_wire(lying: wire.Lying) -> tuple[Lying, ...]:
    return tuple(
        Lying(
            **_words_for(it.item),
            room=it.room,
            placement=it.placement,
            guarded=it.guarded,
            recallable=it.recallable,
        )
        for it in lying.items
    )


def _words_for(item: Item) -> dict[str, Any]:
    return {
        "name": item.name,
        "quantity": item.quantity,
        "stack_limit": item.stack_limit,
        "description": item.description,
        "look": item.look and Look(**asdict(item.look)),
        "properties": item.properties,
    }
