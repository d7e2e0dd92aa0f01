"""Bare, level grass."""

from collections.abc import Sequence

import numpy as np

from protocol.limits import HEIGHTMAP_RESOLUTION
from protocol.values import BiomeType, ChunkId, WorldPosition
from world.terrain.source import BIOMES, Natural, NaturalGround

FLAT_Y_M = 10.0


class FlatTerrain:
    spawn = WorldPosition(0.0, FLAT_Y_M, 0.0)

    def ground(self, chunk: ChunkId) -> NaturalGround:
        shape = (HEIGHTMAP_RESOLUTION, HEIGHTMAP_RESOLUTION)
        return NaturalGround(
            heights_mm=np.full(shape, round(FLAT_Y_M * 1000), np.int32),
            biomes=np.full(shape, BIOMES.index(BiomeType.GRASSLAND), np.uint8),
        )

    def naturals(self, chunk: ChunkId, ground: NaturalGround) -> Sequence[Natural]:
        return ()
