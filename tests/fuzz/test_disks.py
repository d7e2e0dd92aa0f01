"""Models, YAML and zips, sound and spoilt. What is read holds to what a `Disk` promises."""

import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest

from tests.fuzz.mutations import damaged, reshaped
from tests.support.disks import box_glb, boxes, disk_files, gltf_of, packed, place, write_zip
from tests.support.scenes_random import seeds
from world.disks import limits
from world.disks.glb import BadModel, read_triangles
from world.disks.reading import BadDisk, disk_from_files, read_disk

STRUCTURE = {
    "model": "models/a.glb",
    "collision": "models/b.glb",
    "scale_m": 2,
    "yaw_deg": 30,
    "at_sea": False,
}
MANIFEST = {
    "id": "sample",
    "name": "A sample",
    "astronomy": {"year": -699, "obliquity_deg": 20, "sidereal_day_seconds": 900},
    "places": [
        place("a", 10, 20, offset_m=[1, 2], ground_m={"x": 1, "z": 2}, visible_m=300, **STRUCTURE),
        place("b", 300, 0, "graveyard"),
    ],
}
ITEM = {"model": "models/a.glb", "x": 5, "z": 6, "yaw_deg": 45}
BUILDINGS = {"place": "b", "items": [ITEM | {"scale": [1, 2, 3], "footprint": [4, 5]}, ITEM | {"scale": 2}]}
FILES = disk_files(models={"a.glb": box_glb(), "b.glb": box_glb(2)}, buildings={"row": BUILDINGS}, **MANIFEST)
YAML_TOKENS = [b"&a ", b"*a", b"<<: ", b"!!str ", b"\n---\n", b"? ", b"\n  - ", b"../", b".inf"]


def some_model(rng):
    document, binary = gltf_of(*boxes(((0, 0, 0), (1, 2, 3))))
    turned = {"mesh": 0, "rotation": [0, 0.6, 0, 0.8], "scale": [1, -1, 2], "translation": [1, 2, 3]}
    document["nodes"] = [{"children": [1, 2], "matrix": np.identity(4).ravel().tolist()}, turned, {"mesh": 0}]
    document["meshes"][0]["primitives"].append({"attributes": {"POSITION": 0}, "mode": rng.choice([5, 6])})
    document["bufferViews"][0]["byteStride"] = 12
    indices = {"bufferView": 1, "byteOffset": 4, "componentType": 5125}
    sparse = {"count": 2, "indices": indices, "values": {"bufferView": 0}}
    document["accessors"][0] |= {"normalized": False, "sparse": sparse}
    document |= {
        "images": [{"bufferView": 1}, {"uri": "data:,"}],
        "extensionsUsed": ["KHR_texture_transform"],
    }
    data = packed(reshaped(document, rng, rng.choice([0, 1, 1, 2, 4])), binary)
    if rng.random() < 0.3:
        at = rng.randrange(len(data))
        data = data[:at] + rng.choice([b"\xff\xff", b"\x80\x7f", rng.randbytes(2)]) + data[at + 2 :]
    return damaged(data, rng) if rng.random() < 0.1 else data


def assert_is_whole(model):
    assert (model.vertices.dtype, model.indices.dtype) == (np.float64, np.int32)
    assert np.array_equal(np.unique(model.indices), np.arange(len(model.vertices)))
    assert np.abs(model.vertices).max() <= limits.MODEL_REACH_M


def assert_is_sound(disk):
    assert disk_from_files(disk.files) == disk
    assert disk.id.isprintable() and min(disk.name) >= " "
    for structure in filter(None, (each.structure for each in disk.places)):
        assert {structure.model, structure.collision or structure.model} <= disk.models.keys()
    for building in disk.buildings:
        assert building.model in disk.models and building.place in {each.id for each in disk.places}
        assert building.footprint.x in limits.FOOTPRINT_M and building.scale.y in limits.SCALE


@pytest.mark.parametrize("seed", seeds(1))
def test_any_model_is_read_or_refused(rng, trying):
    read = 0
    for _ in range(100):
        data = some_model(rng)
        with trying(data), suppress(BadModel):
            assert_is_whole(read_triangles(data))
            read += 1
    assert 0 < read < 100


@pytest.mark.parametrize("seed", seeds(1))
def test_any_yaml_is_read_or_refused(rng, trying):
    read = 0
    for _ in range(40):
        name, plain = rng.choice([("disk.yaml", MANIFEST), ("buildings/row.yaml", BUILDINGS)])
        times = rng.choice([1, 1, 2, 4])
        data = rng.choice(
            [json.dumps(reshaped(plain, rng, times)).encode(), damaged(FILES[name], rng, times, YAML_TOKENS)]
        )
        with trying(data), suppress(BadDisk):
            assert_is_sound(disk_from_files(FILES | {name: data}))
            read += 1
    assert 0 < read < 40


@pytest.mark.parametrize("seed", seeds(1))
def test_any_zip_is_read_or_refused(rng, trying, tmp_path):
    path, read = tmp_path / "disk.zip", 0
    sound = write_zip(path, FILES, rng.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])).read_bytes()
    for _ in range(30):
        # Most often in its directory, which is at the end.
        at = rng.randrange(rng.choice([0, len(sound) - 300]), len(sound))
        changed = sound[:at] + rng.choice([b"\0", b"\xff", rng.randbytes(1)]) + sound[at + 1 :]
        path.write_bytes(data := damaged(changed, rng, rng.choice([0, 0, 0, 1])))
        with trying(data), suppress(BadDisk):
            assert_is_sound(read_disk(path))
            read += 1
    assert 0 < read < 30
