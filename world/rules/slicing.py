"""Cuts a search into slices of counted work. Reading a chunk into memory is work too."""

from collections.abc import Generator, Iterable
from typing import TypeVar

from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId
from world._route_probe import Probe
from world.core.area import Area, line_areas
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World

T = TypeVar("T")
Slices = Generator[None, None, T]

WORK_IN_A_SLICE = 32_000
"""In a probe's units: about 4 ms."""
_WORK_FOR_A_THING, _WORK_FOR_A_PART, _WORK_FOR_A_CORNER = 2_000, 350, 75
_WORK_FOR_GROUND, _WORK_FOR_WOODS, _WORK_FOR_A_TREE = 12_000, 20_000, 500
_MOST_CHUNKS_LOADED = 256


def next_slice(slices: Slices[T]) -> T | None:
    """The result, if this slice was the last."""
    try:
        next(slices)
    except StopIteration as finished:
        result: T = finished.value
        return result
    return None


def all_at_once(slices: Slices[T]) -> T:
    while (result := next_slice(slices)) is None:
        pass
    return result


def _work_for(design: Design) -> int:
    return _WORK_FOR_A_PART * len(design.definition.visual.parts) + _WORK_FOR_A_CORNER * design.point_count


class Slicer:
    def __init__(self, world: World, most_chunks: float = _MOST_CHUNKS_LOADED) -> None:
        self._world = world
        self._most_chunks = most_chunks
        self._work_left = WORK_IN_A_SLICE
        self._chunks_loaded = 0

    def pause(self) -> Slices[None]:
        yield
        self._work_left = WORK_IN_A_SLICE

    def make_room(self, work: int) -> Slices[None]:
        """Counts work that is about to be done in one piece, in a new slice unless it fits in this one."""
        if self._work_left < min(work, WORK_IN_A_SLICE):
            yield from self.pause()
        self._work_left -= work

    def count_design(self, design: Design) -> Slices[None]:
        """For one pass over its parts, just made."""
        self._work_left -= _work_for(design)
        yield from self.make_room(0)

    def run(self, probe: Probe, task: Slices[T]) -> Slices[T]:
        """`task` yields whenever its probe must pause."""
        while True:
            probe.pause_at = probe.work + self._work_left
            result = next_slice(task)
            self._work_left = probe.pause_at - probe.work
            if result is not None:
                return result
            cold, probe.cold = probe.cold, None
            if cold:
                yield from self.load([ChunkId(*cold)])
                # A chunk can be in memory before the kernels have been told so.
                self._world.space.surface(cold[0] * CHUNK_SIZE_M, 0, cold[1] * CHUNK_SIZE_M)
            else:
                yield from self.pause()

    def load(self, chunks: Iterable[ChunkId]) -> Slices[None]:
        for chunk in chunks:
            if self._world.entities.is_populated(chunk):
                continue
            self._chunks_loaded += 1
            if self._chunks_loaded > self._most_chunks:
                raise Refusal(
                    f"no way there was found within the search's bound of {self._most_chunks} chunks read"
                )
            yield from self._load(chunk)

    def load_ground(self, chunk: ChunkId) -> Slices[None]:
        yield from self.make_room(_WORK_FOR_GROUND)
        self._world.ground.of(chunk)

    def load_along(self, corners: list[tuple[float, float]], margin_m: float) -> Slices[None]:
        # One rectangle is far quicker to ask about than each piece of the line.
        if not all(map(self._world.entities.is_populated, Area.around(corners).grown(margin_m).chunks())):
            yield from self.load(
                chunk for area in line_areas(corners) for chunk in area.grown(margin_m).chunks()
            )

    def _load(self, chunk: ChunkId) -> Slices[None]:
        entities = self._world.entities
        yield from self.load_ground(chunk)
        for thing in entities.fetch_each(chunk):
            self._work_left -= _work_for(entities.design(thing))
            yield from self.make_room(_WORK_FOR_A_THING)
        yield from self.make_room(_WORK_FOR_WOODS)
        entities.populate(chunk)
        self._work_left += _WORK_FOR_WOODS - _WORK_FOR_A_TREE * entities.count_naturals(chunk)
