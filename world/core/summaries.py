"""How many trees and rocks stand in the chunks that have left memory."""

from collections.abc import Collection, Iterable
from struct import Struct

from protocol.limits import CHUNKS_PER_REGION
from protocol.values import ChunkId
from world.core.regions import Region, region_of

MOST_SUMMARIES = 16_384
_COUNTS = Struct(f"{CHUNKS_PER_REGION**2}H")
_NONE = bytes(_COUNTS.size)


class Summaries:
    """A region's are packed together. With an object for each chunk, they would take four times the memory."""

    def __init__(self) -> None:
        self._by_region: dict[Region, bytes] = {}
        """The latest to change is last."""
        self.chunks = 0
        self.naturals = 0

    @property
    def regions(self) -> Collection[Region]:
        return self._by_region.keys()

    def of(self, chunk: ChunkId) -> int:
        count: int = _COUNTS.unpack(self._by_region.get(region_of(chunk), _NONE))[_place_of(chunk)]
        return count

    def count_in(self, regions: Iterable[Region]) -> int:
        return sum(sum(_COUNTS.unpack(self._by_region.get(region, _NONE))) for region in regions)

    def put(self, chunk: ChunkId, naturals: int) -> None:
        """With none, it has no summary."""
        if naturals == self.of(chunk):
            return
        counts = self._take(region_of(chunk))
        counts[_place_of(chunk)] = naturals
        if any(counts):
            self._by_region[region_of(chunk)] = _COUNTS.pack(*counts)
            self._tally(counts, +1)
        while self.chunks > MOST_SUMMARIES:
            self._take(next(iter(self._by_region)))

    def _take(self, region: Region) -> list[int]:
        counts = list(_COUNTS.unpack(self._by_region.pop(region, _NONE)))
        self._tally(counts, -1)
        return counts

    def _tally(self, counts: list[int], sign: int) -> None:
        self.chunks += sign * (len(counts) - counts.count(0))
        self.naturals += sign * sum(counts)


def _place_of(chunk: ChunkId) -> int:
    return chunk.x % CHUNKS_PER_REGION * CHUNKS_PER_REGION + chunk.z % CHUNKS_PER_REGION
