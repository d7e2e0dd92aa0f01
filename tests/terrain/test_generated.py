import hashlib
import itertools
import random

import numpy as np
import pytest

from protocol.values import BiomeType, ChunkId
from tests.support.trials import usually
from world.terrain.kinds import make_terrain
from world.terrain.source import BIOMES, NaturalKind, TerrainKind, TerrainSpec

EXTREME_SEEDS = [0, 1, -1, 2**32, 2**63 - 1, -(2**63)]
MANY_SEEDS = EXTREME_SEEDS + [
    random.Random(n).randrange(-(2**63), 2**63) for n in range(usually(60, thorough=200))
]


def generated(seed):
    return make_terrain(TerrainSpec(TerrainKind.GENERATED, seed, 1))


def chunks_around(x, z, rings, stride=1):
    steps = range(-rings, rings + 1, stride)
    return [ChunkId(x + east, z + north) for north, east in itertools.product(steps, steps)]


def distances_from_spawn(terrain, chunk):
    along = np.arange(65) * 2
    return np.hypot(chunk.x * 128 + along - terrain.spawn.x, chunk.z * 128 + along[:, None] - terrain.spawn.z)


def triangle_slopes(heights_mm):
    """The steeper of each cell's two triangles."""
    east, north = np.diff(heights_mm, axis=1) / 2000, np.diff(heights_mm, axis=0) / 2000
    return np.maximum(np.hypot(east[:-1], north[:, 1:]), np.hypot(east[1:], north[:, :-1]))


def digest(terrain, chunks):
    sha = hashlib.sha256(repr((terrain.spawn.x, terrain.spawn.y, terrain.spawn.z)).encode())
    for chunk in chunks:
        ground = terrain.ground(chunk)
        sha.update(ground.heights_mm.astype("<i4").tobytes())
        sha.update(" ".join(BIOMES[index] for index in ground.biomes.ravel().tolist()).encode())
        for thing in terrain.naturals(chunk, ground):
            sha.update(repr((thing.kind.value, thing.x, thing.z, thing.yaw_deg, thing.scale)).encode())
    return sha.hexdigest()


def test_stored_worlds_keep_their_ground_and_their_trees():
    """A failure means that every stored world has changed. Add a generator version; never edit the digest."""
    chunks = [*chunks_around(0, 0, 1), *chunks_around(0, 0, 18, 4), *chunks_around(0, 0, 780, 390)]
    terrain = generated(-20_240_229)
    assert {int(biome) for chunk in chunks for biome in np.unique(terrain.ground(chunk).biomes)} == {
        *range(6)
    }
    assert digest(terrain, chunks) == "da6075932cd4b01caa896a2304661afc8f53a9ba6cb610bd9ba0388f73d8f167"


def test_a_chunk_does_not_depend_on_what_was_asked_before():
    chunks = chunks_around(0, 0, 1)
    travelled = generated(7)
    for chunk in reversed(chunks):
        travelled.ground(chunk).heights_mm[:] = 0
    assert digest(travelled, chunks) == digest(generated(7), chunks)


def test_every_bit_of_the_seed_matters():
    seeds = [0, -1, -(2**63), *(1 << bit for bit in range(63))]
    assert len({generated(seed).ground(ChunkId(3, 3)).heights_mm.tobytes() for seed in seeds}) == len(seeds)


@pytest.mark.parametrize("middle", [(0, 0), (10, -8), (-778, 778)])
@pytest.mark.parametrize("seed", usually([-5], thorough=[0, -5]))
def test_neighbours_agree_on_the_edge_they_share(seed, middle):
    terrain = generated(seed)
    for chunk in chunks_around(*middle, 2):
        here = terrain.ground(chunk)
        east, north = (terrain.ground(ChunkId(chunk.x + dx, chunk.z + dz)) for dx, dz in [(1, 0), (0, 1)])
        assert (here.heights_mm.shape, here.heights_mm.dtype) == ((65, 65), np.int32)
        assert (here.biomes.shape, here.biomes.dtype) == ((65, 65), np.uint8)
        for name in ("heights_mm", "biomes"):
            assert np.array_equal(getattr(here, name)[:, -1], getattr(east, name)[:, 0])
            assert np.array_equal(getattr(here, name)[-1], getattr(north, name)[0])


def test_every_seed_has_a_dry_gentle_clearing_for_the_village():
    for seed in MANY_SEEDS:
        terrain = generated(seed)
        spawn = terrain.spawn
        chunk = ChunkId.containing(spawn.x - 53, spawn.z - 53)
        assert chunk == ChunkId.containing(spawn.x + 53, spawn.z + 53)
        ground = terrain.ground(chunk)
        distances = distances_from_spawn(terrain, chunk)
        assert (ground.heights_mm[distances == 0] / 1000).tolist() == [spawn.y], seed
        village = distances <= 53
        assert ground.heights_mm[village].min() > 2000, seed
        assert triangle_slopes(ground.heights_mm)[village[:-1, :-1]].max() < 0.08, seed
        for thing in terrain.naturals(chunk, ground):
            assert np.hypot(thing.x - spawn.x, thing.z - spawn.z) > 53, seed


@pytest.mark.parametrize("seed", EXTREME_SEEDS)
def test_sea_hills_and_woods_are_a_short_walk_from_the_spawn(seed):
    terrain = generated(seed)
    heights_mm, trees = [], 0
    for chunk in chunks_around(0, 0, 3):
        ground = terrain.ground(chunk)
        heights_mm.extend(ground.heights_mm[distances_from_spawn(terrain, chunk) < 400].tolist())
        trees += sum(thing.kind is NaturalKind.TREE for thing in terrain.naturals(chunk, ground))
    assert min(heights_mm) < -2_000
    assert max(heights_mm) > terrain.spawn.y * 1000 + 25_000
    assert trees > 500


@pytest.mark.parametrize("seed", EXTREME_SEEDS[: usually(1, thorough=3)])
def test_all_six_biomes_are_near_and_the_lowlands_can_be_walked(seed):
    terrain = generated(seed)
    grounds = [terrain.ground(chunk) for chunk in chunks_around(0, 0, 16, 2)]
    assert {BIOMES[index] for ground in grounds for index in np.unique(ground.biomes)} == set(BiomeType)
    for ground in grounds:
        assert np.array_equal(ground.biomes == BIOMES.index(BiomeType.OCEAN), ground.heights_mm <= 0)
    heights_mm = np.array([ground.heights_mm[:-1, :-1] for ground in grounds])
    slopes = np.array([triangle_slopes(ground.heights_mm) for ground in grounds])
    assert (slopes[(heights_mm > 0) & (heights_mm < 80_000)] < 1).mean() > 0.98


@pytest.mark.parametrize("middle", [(0, 0), (770, -770)])
def test_trees_and_rocks_stand_apart_on_dry_ground_inside_their_chunk(middle):
    terrain = generated(3)
    kinds = set()
    for chunk in chunks_around(*middle, 4):
        ground = terrain.ground(chunk)
        things = terrain.naturals(chunk, ground)
        assert len(things) <= 200
        for thing in things:
            kinds.add(thing.kind)
            east, north = thing.x - chunk.x * 128, thing.z - chunk.z * 128
            assert 2.5 <= east <= 125.5 and 2.5 <= north <= 125.5
            assert (round(thing.x, 2), round(thing.z, 2)) == (thing.x, thing.z)
            assert 0.7 <= thing.scale <= 1.5 and 0 <= thing.yaw_deg < 360
            row, column = int(north // 2), int(east // 2)
            assert ground.heights_mm[row : row + 2, column : column + 2].min() > 0
        places = np.array([complex(thing.x, thing.z) for thing in things])
        assert (abs(places - places[:, None])[np.triu_indices(len(places), 1)] >= 4).all()
    assert kinds == set(NaturalKind)
