"""The events that are waiting to happen, in order of time and then of sequence."""

import heapq
from collections.abc import Callable, Iterable

from protocol.values import EntityId
from world._entity import maker
from world.core.changes import Changes
from world.core.records import Event

_event = maker(Event)


class Schedule:
    def __init__(self, stored: Iterable[Event], changes: Changes, next_serial: Callable[[], int]) -> None:
        self._changes = changes
        self._next_serial = next_serial
        self._pending = {(event.kind, event.entity): event for event in stored}
        # Replaced and cancelled events stay in the heap until they surface.
        self._heap = self._in_order()

    def __len__(self) -> int:
        return len(self._pending)

    def first(self) -> Event | None:
        while self._heap:
            event = self._heap[0][2]
            if self._pending.get((event.kind, event.entity)) is event:
                return event
            heapq.heappop(self._heap)
        return None

    def pending(self, kind: str, entity: EntityId) -> Event | None:
        return self._pending.get((kind, entity))

    def ticks_of(self, kind: str, entity: EntityId) -> int | None:
        pending = self._pending.get((kind, entity))
        return pending.ticks if pending else None

    def set_if_sooner(self, kind: str, entity: EntityId, ticks: int) -> None:
        pending = self._pending.get((kind, entity))
        if pending is None or ticks < pending.ticks:
            self.set(kind, entity, ticks)

    def set(self, kind: str, entity: EntityId, ticks: int, other: EntityId | None = None) -> None:
        """Replaces the entity's pending event of this kind."""
        self._change((kind, entity), _event(ticks, self._next_serial(), kind, entity, other))

    def cancel(self, kind: str, entity: EntityId) -> None:
        if (kind, entity) in self._pending:
            self._change((kind, entity), None)

    def cancel_each(self, kinds: Iterable[str], entity: EntityId) -> None:
        for kind in kinds:
            if (kind, entity) in self._pending:
                self._change((kind, entity), None)

    def undo(self) -> None:
        for key, (old, _) in self._changes.events.items():
            self._install(key, old)

    def _change(self, key: tuple[str, EntityId], event: Event | None) -> None:
        self._changes.events.note(key, self._pending.get(key), event)
        self._install(key, event)

    def _install(self, key: tuple[str, EntityId], event: Event | None) -> None:
        if event is None:
            self._pending.pop(key, None)
            return
        self._pending[key] = event
        heapq.heappush(self._heap, (event.ticks, event.sequence, event))
        if len(self._heap) > 2 * len(self._pending) + 64:
            self._heap = self._in_order()

    def _in_order(self) -> list[tuple[int, int, Event]]:
        """Tuples compare many times faster than events do."""
        return sorted([(event.ticks, event.sequence, event) for event in self._pending.values()])
