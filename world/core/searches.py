"""The searches for a way that are under way. They are not stored: one that is lost starts again."""

from collections.abc import Callable, Generator
from typing import Any

from attrs import define

from protocol.values import EntityId, OwnerId
from world.core.entity import Seeking


@define
class PendingSearch:
    owner: OwnerId
    seeking: Seeking
    slices: Generator[None, None, Any]
    has_succeeded: bool = False
    failure: str | None = None


class Searches(dict[EntityId, PendingSearch]):
    """Oldest first."""

    def __init__(self) -> None:
        super().__init__()
        self.rest_s: Callable[[OwnerId], float] = lambda _: 0.0
        """How long, in real time, until an owner's searches may go on. A server holds owners to a share."""

    def enter(self, entity: EntityId, search: PendingSearch) -> None:
        self.pop(entity, None)
        self[entity] = search

    def of(self, owner: OwnerId) -> list[EntityId]:
        return [entity for entity, search in self.items() if search.owner == owner]

    def count_owners(self) -> int:
        return len({search.owner for search in self.values()})
