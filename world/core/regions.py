"""Which regions are in memory, and when each may leave."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Iterator
from itertools import islice, product

from protocol.limits import CHUNKS_PER_REGION, TICKS_PER_SECOND
from protocol.values import ChunkId

Region = tuple[int, int]

LINGER_TICKS = 60 * TICKS_PER_SECOND
MOST_UNWATCHED_REGIONS = 64
MOST_UNWATCHED_CHUNKS = 1_536
"""Those in watched regions included, or watching one chunk could keep sixteen in memory."""


def region_of(chunk: ChunkId) -> Region:
    return chunk.x // CHUNKS_PER_REGION, chunk.z // CHUNKS_PER_REGION


def chunks_of(region: Region) -> list[ChunkId]:
    west, south = region[0] * CHUNKS_PER_REGION, region[1] * CHUNKS_PER_REGION
    return [ChunkId(west + x, south + z) for x, z in product(range(CHUNKS_PER_REGION), repeat=2)]


class Regions:
    """A watched region stays. Any other lingers after its last use, so that a busy one is not read twice."""

    def __init__(self, now: Callable[[], int]) -> None:
        self._now = now
        self.watched: Counter[Region] = Counter()
        self._watched_chunks: Counter[ChunkId] = Counter()
        self.unwatched: OrderedDict[Region, int] = OrderedDict()
        """When each was last used, oldest first."""

    def watch(self, chunk: ChunkId) -> None:
        region = region_of(chunk)
        self.watched[region] += 1
        self._watched_chunks[chunk] += 1
        self.unwatched.pop(region, None)

    def unwatch(self, chunk: ChunkId) -> None:
        region = region_of(chunk)
        self._watched_chunks[chunk] -= 1
        if not self._watched_chunks[chunk]:
            del self._watched_chunks[chunk]
        self.watched[region] -= 1
        if not self.watched[region]:
            del self.watched[region]
            self.used(chunk)

    def used(self, chunk: ChunkId) -> None:
        region = region_of(chunk)
        if region not in self.watched:
            self.unwatched[region] = self._now()
            self.unwatched.move_to_end(region)

    def take_expired(self) -> Iterator[Region]:
        while self.unwatched:
            region, last_used = next(iter(self.unwatched.items()))
            if len(self.unwatched) <= MOST_UNWATCHED_REGIONS and self._now() - last_used < LINGER_TICKS:
                return
            del self.unwatched[region]
            yield region

    def surplus(self, loaded: Collection[ChunkId]) -> list[ChunkId]:
        """The first of those that nobody watches, if they are too many."""
        over = len(loaded) - len(self._watched_chunks) - MOST_UNWATCHED_CHUNKS
        if over <= 0:
            return []
        # A few more, since finding them means passing over the watched ones.
        unwatched = (chunk for chunk in loaded if chunk not in self._watched_chunks)
        return list(islice(unwatched, over + CHUNKS_PER_REGION**2))
