from pathlib import Path

import numpy as np
import pytest

from protocol.values import BiomeType, ChunkId, WorldPosition
from world.terrain.esri import read_grid
from world.terrain.kinds import make_terrain
from world.terrain.source import BIOMES, TerrainKind, TerrainSpec

ALONG_M = np.arange(65) * 2


def from_file(data):
    return make_terrain(TerrainSpec(TerrainKind.GRID, 0, 1, read_grid(data)))


def from_rows(north_to_south, spacing):
    header = f"ncols {len(north_to_south[0])}\nnrows {len(north_to_south)}\n{spacing}\n"
    corner = "xllcorner 325000\nyllcorner 673000\n"
    return from_file(
        (header + corner + "\n".join(" ".join(map(str, row)) for row in north_to_south)).encode()
    )


def test_heights_are_bilinear_from_the_south_west_sample():
    terrain = from_rows([[30, 80], [10, 20]], "dx 128\ndy 256")
    east, north = ALONG_M / 128, ALONG_M[:, None] / 256
    expected_m = 10 + 10 * east + 20 * north + 40 * east * north
    ground = terrain.ground(ChunkId(0, 0))
    assert abs(ground.heights_mm - expected_m * 1000).max() <= 0.5 + 1e-6
    assert terrain.spawn == WorldPosition(0, 10, 0)
    assert not terrain.naturals(ChunkId(0, 0), ground)


def test_edge_values_extend_outward():
    terrain = from_rows([[30, 80], [10, 20]], "cellsize 128")
    for x, z, expected_mm in [(-9, -9, 10_000), (9, -9, 20_000), (-9, 9, 30_000), (700, 700, 80_000)]:
        assert (terrain.ground(ChunkId(x, z)).heights_mm == expected_mm).all()
    assert (terrain.ground(ChunkId(0, -3)).heights_mm[:, 32] == 15_000).all()


def test_neighbours_agree_on_the_edge_they_share():
    rows = np.random.default_rng(1).uniform(-0.5, 9, (40, 40)).round(2)
    terrain = from_rows(rows, "cellsize 7.3")
    here, east, north = (terrain.ground(ChunkId(x, z)) for x, z in [(0, 0), (1, 0), (0, 1)])
    for name in ("heights_mm", "biomes"):
        assert np.array_equal(getattr(here, name)[:, -1], getattr(east, name)[:, 0])
        assert np.array_equal(getattr(here, name)[-1], getattr(north, name)[0])


@pytest.mark.parametrize(
    ("west_m", "east_m", "biome"),
    [
        (-9, -1, BiomeType.OCEAN),
        (-2, 3, BiomeType.BEACH),
        (1, 1, BiomeType.GRASSLAND),
        (10, 200, BiomeType.ROCK),
        (3500, 3510, BiomeType.SNOW),
    ],
)
def test_biomes_follow_height_slope_and_the_shore(west_m, east_m, biome):
    ground = from_rows([[west_m, east_m]], "cellsize 128").ground(ChunkId(0, 0))
    assert BIOMES[ground.biomes[32, 32]] is biome


def test_a_wet_origin_moves_the_spawn_to_the_nearest_dry_ground():
    # The shore is at X = 50, and 54 is the first point whose neighbours are dry too.
    assert from_rows([[-5, 5]], "cellsize 100").spawn == WorldPosition(54, 0.4, 0)


def test_the_spawn_passes_a_cliff_for_the_level_ground_above():
    assert from_rows([[-20, 40, 40]], "cellsize 40").spawn == WorldPosition(42, 40, 0)


def test_land_is_found_across_a_wide_sea():
    spawn = from_rows([[-10] * 20 + [10, 10]], "cellsize 1000").spawn
    assert 19_500 < spawn.x < 19_700
    assert (spawn.x % 2, spawn.z) == (0, 0)
    assert spawn.y == pytest.approx((spawn.x - 19_500) * 0.02)


@pytest.mark.parametrize("top_m", [30, -1])
def test_without_gentle_dry_ground_the_spawn_is_the_highest_point(top_m):
    rows = [[-30, -30, -30], [-30, top_m, -30], [-30, -30, -30]]
    assert from_rows(rows, "cellsize 2").spawn == WorldPosition(2, top_m, 2)


def test_the_example_is_an_island_with_the_spawn_ashore():
    terrain = from_file((Path(__file__).parents[2] / "examples" / "island.asc").read_bytes())
    assert terrain.ground(ChunkId(-1, -1)).heights_mm.max() < 0 < terrain.spawn.y
