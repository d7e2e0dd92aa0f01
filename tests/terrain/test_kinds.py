import struct

import pytest

from protocol.values import BiomeType, ChunkId, WorldPosition
from world.terrain.kinds import GENERATOR_VERSION, make_terrain
from world.terrain.source import BIOMES, TerrainKind, TerrainSpec


@pytest.mark.parametrize("chunk", [ChunkId(0, 0), ChunkId(-700, 31)])
def test_flat_ground_is_bare_grass_at_ten_metres(chunk):
    terrain = make_terrain(TerrainSpec(TerrainKind.FLAT, 5, GENERATOR_VERSION))
    ground = terrain.ground(chunk)
    assert ground.heights_mm.tolist() == [[10_000] * 65] * 65
    assert ground.biomes.tolist() == [[BIOMES.index(BiomeType.GRASSLAND)] * 65] * 65
    assert not terrain.naturals(chunk, ground)
    assert terrain.spawn == WorldPosition(0, 10, 0)


def test_a_world_from_a_later_generator_is_refused():
    with pytest.raises(ValueError, match=f"needs generator version {GENERATOR_VERSION + 1}"):
        make_terrain(TerrainSpec(TerrainKind.GENERATED, 5, GENERATOR_VERSION + 1))


@pytest.mark.parametrize("grid", [None, b"ncols 2", b"SWG1" + struct.pack("<IIdd3i", 2, 2, 1, 1, 0, 0, 0)])
def test_a_missing_or_damaged_grid_is_refused(grid):
    with pytest.raises(ValueError, match=r"grid is (missing|damaged)"):
        make_terrain(TerrainSpec(TerrainKind.GRID, 5, GENERATOR_VERSION, grid))
