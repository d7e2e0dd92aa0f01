"""How much land each address keeps in memory by watching it. A chunk that its connections share counts once."""

from collections import Counter
from collections.abc import Iterable

from protocol.values import ChunkId
from world._chunks import shared
from world.core.outcome import Refusal


class AddressWatches:
    """With no address, or no limit, nothing is counted."""

    def __init__(self, most_chunks: int | None) -> None:
        self._most_chunks = most_chunks
        self._watched: dict[str, Counter[ChunkId]] = {}

    def require_room(self, address: str | None, chunks: Iterable[ChunkId]) -> None:
        if address is None or self._most_chunks is None:
            return
        watched = self._watched.get(address, ())
        total = len(watched) + sum(chunk not in watched for chunk in chunks)
        if total > self._most_chunks:
            raise Refusal(
                f"Chunks would bring those watched from your address to {total:,}, and the limit is "
                f"{self._most_chunks:,} (limits.chunks_per_address); unsubscribe from some first"
            )

    def add(self, address: str | None, chunk: ChunkId) -> None:
        if address is not None and self._most_chunks is not None:
            self._watched.setdefault(address, Counter())[shared(chunk)] += 1

    def remove(self, address: str | None, chunk: ChunkId) -> None:
        if address is None or self._most_chunks is None:
            return
        watched = self._watched[address]
        watched[chunk] -= 1
        if not watched[chunk]:
            del watched[chunk]
        if not watched:
            del self._watched[address]
