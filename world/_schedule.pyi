from collections.abc import Callable, Iterable

from protocol.values import EntityId
from world._entity import Ledger
from world.core.records import Event

class Schedule:
    """An entity has at most one event of each kind pending. Every change is noted in `changed`."""

    def __init__(
        self,
        stored: Iterable[Event],
        changed: Ledger[tuple[str, EntityId], Event | None],
        next_serial: Callable[[], int],
        make_event: type[Event],
    ) -> None: ...
    def __len__(self) -> int: ...
    def first(self) -> Event | None: ...
    def pending(self, kind: str, entity: EntityId) -> Event | None: ...
    def ticks_of(self, kind: str, entity: EntityId) -> int | None: ...
    def set_if_sooner(self, kind: str, entity: EntityId, ticks: int) -> None: ...
    def set(self, kind: str, entity: EntityId, ticks: int, other: EntityId | None = None) -> None:
        """Replaces the entity's pending event of this kind."""

    def cancel(self, kind: str, entity: EntityId) -> None: ...
    def cancel_each(self, kinds: Iterable[str], entity: EntityId) -> None: ...
    def undo(self) -> None:
        """Puts back what `changed` says was there before."""
