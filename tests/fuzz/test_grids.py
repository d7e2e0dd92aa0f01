"""ESRI grids with awkward headers, heights and bytes. What is read is stood on."""

from contextlib import suppress

import pytest

from protocol.actions import SpawnBlueprint
from protocol.limits import HIGHEST_Y_M, LOWEST_Y_M
from protocol.values import ChunkId
from tests.fuzz.mutations import damaged
from tests.fuzz.using import assert_all_is_readable, attempt, go_among, near
from tests.support.scenes_random import seeds
from tests.support.worlds import Player, make_world
from world.designs.shipped import shipped_id
from world.rules.bounds import require_in_world
from world.terrain.esri import GridError, read_grid
from world.terrain.kinds import GENERATOR_VERSION, make_terrain
from world.terrain.source import TerrainKind, TerrainSpec

HEIGHTS = (0, 0.001, -0.001, 10, -1_000, 20_000, -9999, "nan")
SPACINGS = (0.01, 0.5, 2, 2, 2, 3, 30, 1e5, 1e300, 1.7e308)
TOKENS = [
    b"dx 1\n",
    b"nodata inf\n",
    b"nodata nan\n",
    b"ncols ",
    b" inf ",
    b" nan ",
    b" 1_0 ",
    b" 1,5 ",
    "−".encode(),
]


def some_grid(rng):
    columns, rows = rng.choice([1, 2, 3, 9]), rng.choice([1, 2, 3, 9])
    base, relief, oddness = (
        rng.choice([-5, 3, 10, 10, 19_990]),
        rng.choice([0, 1, 9]),
        rng.choice([0, 0.2, 1]),
    )
    heights = [
        rng.choice(HEIGHTS) if rng.random() < oddness else round(base + rng.uniform(-relief, relief), 3)
        for _ in range(columns * rows)
    ]
    spacing = "".join(f"{word} {rng.choice(SPACINGS)}\n" for word in rng.choice([["cellsize"], ["dx", "dy"]]))
    header = f"ncols {columns}\nnrows {rows}\nxllcorner 0\nyllcorner 0\n{spacing}NODATA_value -9999\n"
    return damaged((header + " ".join(map(str, heights))).encode(), rng, rng.choice([0, 1, 1, 2, 4]), TOKENS)


def stand_on(spec, rng):
    player = Player(make_world(spec))
    spawn = player.world.terrain.spawn
    for name in ("House", "Crate"):
        attempt(player, SpawnBlueprint(shipped_id(name), near(spawn, rng.choice([1, 9]), rng)))
    for reach_m in (3, 12):
        go_among(player, spawn, reach_m, rng)
    assert_all_is_readable(player.world)


@pytest.mark.parametrize("seed", seeds(1))
def test_any_grid_is_stood_on_or_refused(rng, trying):
    read = 0
    for _ in range(30):
        data = some_grid(rng)
        with trying(data), suppress(GridError):
            spec = TerrainSpec(TerrainKind.GRID, 0, GENERATOR_VERSION, read_grid(data))
            terrain = make_terrain(spec)
            require_in_world("the spawn", terrain.spawn)
            heights_m = terrain.ground(ChunkId(rng.choice([0, -1, 781]), 0)).heights_mm / 1000
            assert LOWEST_Y_M <= heights_m.min() <= heights_m.max() <= HIGHEST_Y_M
            read += 1
            if read % 4 == 1:
                stand_on(spec, rng)
    assert 0 < read < 30
