"""Heightmaps as they are sent."""

import numpy as np
import orjson
import pytest

from protocol.values import ChunkId
from tests.support.worlds import make_world
from world._heightmap import choices_json, metres_json
from world.core.records import Pad


def test_heights_are_written_as_orjson_writes_them():
    extremes = [-(2**31), 2**31 - 1]
    scattered = np.random.default_rng(1).integers(*extremes, 20_000) >> np.arange(20_000) % 24
    for heights_mm in ([], [0], extremes, range(-11_000, 11_000), scattered):
        heights_mm = np.array(heights_mm, np.int32)
        assert metres_json(heights_mm) == orjson.dumps((heights_mm / 1000).tolist())


def test_each_choice_is_written_as_its_text():
    texts = (b'"Sea"', b"null")
    assert choices_json(np.array([1, 0, 0], np.uint8), texts) == b'[null,"Sea","Sea"]'
    assert choices_json(np.array([], np.uint8), texts) == b"[]"
    with pytest.raises(ValueError, match="choice 2"):
        choices_json(np.array([0, 2], np.uint8), texts)


def test_a_heightmap_follows_a_pad_that_is_laid_and_lifted():
    world, chunk = make_world(), ChunkId(0, 0)
    pad = Pad(1, "holder", np.array([0], np.uint16), np.array([12_000], np.int32))
    for pads, height_m in (((), 10), ((pad,), 12), ((), 10)):
        with world.step():
            world.ground.set_pads(chunk, pads)
        assert orjson.loads(orjson.dumps(world.ground.of(chunk).json))["Heights"][0] == height_m
