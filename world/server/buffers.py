"""A cap on the unsent output and unread input of all connections together."""

from collections.abc import Callable, Collection
from typing import Generic, Protocol, TypeVar

_RECOUNTS_TO_FILL = 16


class Holder(Protocol):
    @property
    def held_bytes(self) -> int: ...


H = TypeVar("H", bound=Holder)


class Buffers(Generic[H]):
    """Only growth is reported. The holders are counted when that might have come to the cap."""

    def __init__(self, holders: Collection[H], most_bytes: int, shed: Callable[[H], None]) -> None:
        self._holders = holders
        self._most_bytes = most_bytes
        self._shed = shed
        self._until_recount = most_bytes

    def grew(self, by_bytes: int) -> None:
        self._until_recount -= by_bytes
        if self._until_recount >= 0:
            return
        holders = sorted(self._holders, key=lambda holder: holder.held_bytes)
        total = sum(holder.held_bytes for holder in holders)
        while holders and total > self._most_bytes:
            largest = holders.pop()
            total -= largest.held_bytes
            self._shed(largest)
            total += largest.held_bytes
        self._until_recount = max(self._most_bytes - total, self._most_bytes // _RECOUNTS_TO_FILL)
