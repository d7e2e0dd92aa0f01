"""The heightmaps that are kept ready to send."""

import numpy as np
import orjson

from protocol.values import ChunkId
from tests.support.worlds import make_world
from world.core import ground
from world.core.records import Pad


def test_only_the_latest_heightmaps_are_kept(monkeypatch):
    monkeypatch.setattr(ground, "_HEIGHTMAPS_KEPT", 2)
    encoded = make_world().ground.heightmap_json
    first, second = encoded(ChunkId(0, 0)), encoded(ChunkId(1, 0))
    assert encoded(ChunkId(0, 0)) is first
    encoded(ChunkId(2, 0))
    assert encoded(ChunkId(0, 0)) is first
    assert encoded(ChunkId(1, 0)) is not second


def test_a_heightmap_follows_a_pad_that_is_laid_and_lifted():
    world, chunk = make_world(), ChunkId(0, 0)
    pad = Pad(1, "holder", np.array([0], np.uint16), np.array([12_000], np.int32))
    for pads, height_m in (((), 10), ((pad,), 12), ((), 10)):
        with world.step():
            world.ground.set_pads(chunk, pads)
        assert orjson.loads(orjson.dumps(world.ground.heightmap_json(chunk)))["Heights"][0] == height_m
