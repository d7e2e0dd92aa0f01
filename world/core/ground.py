"""The heights of the chunks in memory: the terrain's own, with pads laid over them."""

from collections.abc import Callable, Collection

import numpy as np
import orjson
from attrs import frozen
from numpy.typing import NDArray

from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M
from protocol.values import BiomeType, ChunkId
from world._heightmap import choices_json, metres_json
from world._spatial import Space
from world.core.area import Area
from world.core.changes import Changes
from world.core.records import Pad
from world.core.store import Store
from world.terrain.source import BIOMES, NaturalGround, Terrain

_BIOME_NAMES = tuple(orjson.dumps(biome) for biome in BIOMES)


@frozen(eq=False)
class ChunkGround:
    natural: NaturalGround
    pads: tuple[Pad, ...]
    heights_mm: NDArray[np.int32]

    @classmethod
    def of(cls, natural: NaturalGround, pads: tuple[Pad, ...]) -> "ChunkGround":
        return cls(natural, (), natural.heights_mm).with_pads(pads)

    def with_pads(self, pads: tuple[Pad, ...]) -> "ChunkGround":
        """Pads added on top are simply laid on. Any other change starts again from the natural ground."""
        if not pads:
            return ChunkGround(self.natural, (), self.natural.heights_mm)
        kept = len(self.pads) if pads[: len(self.pads)] == self.pads else 0
        heights = (self.heights_mm if kept else self.natural.heights_mm).copy()
        for pad in pads[kept:]:
            heights.flat[pad.points] = pad.heights_mm
        return ChunkGround(self.natural, pads, heights)

    @property
    def dominant_biome(self) -> BiomeType:
        return BIOMES[int(np.bincount(self.natural.biomes.ravel()).argmax())]

    @property
    def json(self) -> orjson.Fragment:
        """Its `HeightmapSnapshot`. At 70 KB, it is written again for each snapshot and not kept."""
        heights = metres_json(self.heights_mm.ravel())
        biomes = choices_json(self.natural.biomes.ravel(), _BIOME_NAMES)
        return orjson.Fragment(
            b'{"Resolution":%d,"Heights":%b,"Biomes":%b}' % (HEIGHTMAP_RESOLUTION, heights, biomes)
        )


class Ground:
    def __init__(
        self, terrain: Terrain, store: Store, space: Space, changes: Changes, used: Callable[[ChunkId], None]
    ) -> None:
        self._terrain = terrain
        self._store = store
        self._space = space
        self._changes = changes
        self._used = used
        self._chunks: dict[ChunkId, ChunkGround] = {}

    def __len__(self) -> int:
        return len(self._chunks)

    @property
    def loaded(self) -> Collection[ChunkId]:
        """In the order of their loading."""
        return self._chunks

    def of(self, chunk: ChunkId) -> ChunkGround:
        self._used(chunk)
        ground = self._chunks.get(chunk)
        if ground is None:
            ground = self._chunks[chunk] = ChunkGround.of(
                self._terrain.ground(chunk), self._store.pads(chunk)
            )
        return ground

    @property
    def is_regraded(self) -> bool:
        """Anywhere, in this step."""
        return bool(self._changes.pads)

    def set_pads(self, chunk: ChunkId, pads: tuple[Pad, ...]) -> None:
        old = self.of(chunk)
        self._changes.pads.note(chunk, old.pads, pads)
        rows, columns = np.nonzero(self._install(chunk, pads).heights_mm != old.heights_mm)
        if not len(rows):
            return
        xs = chunk.x * CHUNK_SIZE_M + columns * HEIGHTMAP_SPACING_M
        zs = chunk.z * CHUNK_SIZE_M + rows * HEIGHTMAP_SPACING_M
        moved = Area(float(xs.min()), float(zs.min()), float(xs.max()), float(zs.max())).grown(
            HEIGHTMAP_SPACING_M
        )
        self._changes.disturbance.areas.append(moved)

    def undo(self) -> None:
        for chunk, (old, _) in self._changes.pads.items():
            self._install(chunk, old)

    def forget(self, chunk: ChunkId) -> None:
        self._chunks.pop(chunk, None)

    def _install(self, chunk: ChunkId, pads: tuple[Pad, ...]) -> ChunkGround:
        ground = self._chunks[chunk] = self._chunks[chunk].with_pads(pads)
        self._space.set_ground(chunk.x, chunk.z, ground.heights_mm)
        return ground
