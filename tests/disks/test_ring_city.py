"""The example disk: that it is what its script makes, and that its buildings can be walked."""

import json
import os
import struct
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from protocol.actions import TeleportEntity
from protocol.values import WorldPosition
from tests.support.installing import add_disk
from tests.support.ways import travel
from tests.support.worlds import FLAT, Player, generated, make_world
from world.disks.glb import read_triangles
from world.disks.reading import read_disk

EXAMPLE = Path(__file__).parents[2] / "examples/ring-city"
SEEDS = range(1, int(os.environ.get("STILLWORLD_TRIALS", 1)))
TERRAINS = {"flat": FLAT} | {f"seed {seed}": generated(seed) for seed in SEEDS}


@pytest.fixture(scope="module")
def disk():
    return read_disk(EXAMPLE)


@pytest.fixture(scope="module", params=TERRAINS.values(), ids=TERRAINS)
def city(request, disk):
    player = Player(make_world(request.param, village=True))
    report = add_disk(player.world, disk.files)
    return player, player.body((64, 100, 60)), report


def looks_of(model):
    """Its materials and pictures. The bytes differ with the libraries that pack and compress them."""
    (length,) = struct.unpack_from("<I", model, 12)
    document, binary = json.loads(model[20 : 20 + length]), model[28 + length :]
    views = [document["bufferViews"][image["bufferView"]] for image in document.get("images", ())]
    pictures = [Image.open(BytesIO(binary[view["byteOffset"] :][: view["byteLength"]])) for view in views]
    return document["materials"], [picture.tobytes() for picture in pictures]


def test_the_files_are_what_the_script_makes(disk, tmp_path):
    subprocess.run([sys.executable, "-B", EXAMPLE / "source/build.py", tmp_path], check=True)
    made = {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert {*made, "disk.yaml"} == disk.files.keys()
    assert made.pop("buildings/houses.yaml") == disk.files["buildings/houses.yaml"]
    for path, model in made.items():
        fresh, kept = read_triangles(model), read_triangles(disk.files[path])
        np.testing.assert_allclose(fresh.vertices[fresh.indices], kept.vertices[kept.indices], atol=1e-3)
        assert looks_of(model) == looks_of(disk.files[path]), path


def test_it_is_added_whole_and_stands_on_nothing(disk, city):
    report = city[2]
    assert (disk.left_out, len(disk.buildings) > 250, disk.astronomy.year) == ((), True, -2699)
    assert (report["scenery_left_out"], report["stands_on"], report["stands_on_the_worlds"]) == ({}, [], 0)


def put(city, x, z):
    player, body, _ = city
    player.do(TeleportEntity(body, WorldPosition(float(x), player.world.space.ground(x, z), float(z))))
    return player, body


def test_one_walk_climbs_the_temple_into_its_shrine(city):
    player, body = put(city, 64, 104)
    foot_y = player.world.space.ground(64, 132 - 23.4)
    assert player.walk(body, 64, 137) == pytest.approx((64, foot_y + 13.5, 137), abs=0.03)


def test_the_gate_is_walked_through_and_its_wall_is_not(city):
    player, body = put(city, 64, -53)
    assert player.walk(body, 64, -59)[::2] == pytest.approx((64, -59))
    put(city, 52, -59)
    assert player.walk(body, 52, -50)[2] == pytest.approx(-58.3, abs=0.25)


def test_the_wall_walk_is_reached_from_the_east_wing_and_crosses_the_gate(city):
    player, body = put(city, 66.5, -52.8)
    walk_y = player.world.space.ground(69, -52.8) + 7.5
    for x, z in ((81, -52.8), (81, -55.5), (45, -55.5)):
        assert player.walk(body, x, z) == pytest.approx((x, walk_y, z), abs=0.03)


def test_a_way_leads_from_the_spawn_through_the_streets_to_the_graveyards_chapel(city):
    spawn = city[0].world.terrain.spawn
    player, body = put(city, spawn.x, spawn.z)
    assert travel(player, body, 126, player.world.space.ground(126, 66), 66)[::2] == pytest.approx((126, 66))
