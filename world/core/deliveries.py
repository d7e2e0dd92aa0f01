"""Things that were built in a copy of a world, to be moved into the world itself."""

from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

from attrs import frozen

from protocol.values import BlueprintId, ChunkId, EntityId
from world.core.area import Area
from world.core.entity import Entity
from world.core.records import StoredDesign


@frozen
class Lot:
    """Fixed things, each with a design of its own, that are delivered together or not at all."""

    number: int
    things: tuple[EntityId, ...]
    areas: tuple[Area, ...]
    """What each covers."""
    reaches: tuple[ChunkId, ...]
    """The chunks on which they need leave to build."""
    clears: tuple[EntityId, ...]
    """The trees and rocks in their way, whether or not those stood in the copy."""
    is_solid: bool


class Delivery(Protocol):
    """A copy that cannot be read raises `Refusal`."""

    @property
    def is_withdrawn(self) -> bool:
        """Whoever prepared it has thrown it away."""
        ...

    def lots(self) -> Iterator[Lot]: ...
    def thing(self, entity: EntityId) -> tuple[Entity, frozenset[ChunkId]]:
        """With the chunks that it touches. It has no `Arrival` yet."""
        ...

    def design(self, blueprint: BlueprintId) -> StoredDesign: ...

    def already_here(self, things: Collection[EntityId]) -> set[EntityId]: ...
    def built_since(self, chunks: Collection[ChunkId]) -> set[EntityId]:
        """The fixed things that have come to these chunks of the world since it was copied."""
        ...

    def regraded_since(self, chunks: Collection[ChunkId]) -> list[Area]: ...
    def with_movers(self, chunks: Collection[ChunkId]) -> set[ChunkId]:
        """Those that something which can move, or its motion, touches in the world."""
        ...

    def unload(self, things: Sequence[Entity], felled: Collection[EntityId], arrival: int) -> None:
        """Writes the things, their designs and the loss of `felled` straight to the world's store."""
        ...

    def close(self) -> None: ...
