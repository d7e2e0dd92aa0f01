"""Items that a building keeps outside any inventory: at its rooms' placements, or unplaced."""

from attrs import frozen

from protocol.components import Component, Item
from protocol.values import OwnerId, WorldPosition


@frozen
class LyingItem:
    """One stack, and where it lies."""

    item: Item
    room: str | None = None
    """Null while it is unplaced, when it is not to be drawn."""
    placement: str | None = None
    """One of that room's."""
    guarded: bool = False
    """Picking it up needs Handle on the building, and not just Use."""
    recallable: bool = False
    """The building can bring it back from wherever it has gone."""
    position: WorldPosition | None = None
    """Of its base, in the building's frame. Set by the server."""
    left_by: OwnerId | None = None
    """The account that put it down, which gets it back if the building goes. Set by the server."""


@frozen
class Lying(Component):
    """What lies in a building. In a design, what it starts with. An entity has it only while anything does."""

    key = "lying"
    items: tuple[LyingItem, ...] = ()
