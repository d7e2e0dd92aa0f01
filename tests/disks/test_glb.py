"""The glTF reader, against the published samples, trimesh and arithmetic."""

import base64
import io
import math
import struct

import numpy as np
import pytest
import trimesh

from tests.support.disks import box_glb, boxes, glb, gltf_of, packed
from tests.support.shared_data import shared_file
from world.disks import limits
from world.disks.glb import BadModel, read_triangles

CUBE = boxes(((0, 0, 0), (1, 1, 1)))


def altered(**changes):
    """A unit cube. `nodes__0__mesh=3` sets `nodes[0].mesh`."""
    document, binary = gltf_of(*CUBE)
    for path, value in changes.items():
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("__"))
        holder = document
        for step in steps:
            holder = holder[step]
        holder[last] = value
    return packed(document, binary)


def refusal(data):
    with pytest.raises(BadModel) as caught:
        read_triangles(data)
    return str(caught.value)


def volume(model):
    return np.linalg.det(model.vertices[model.indices]).sum() / 6


def areas_facing_front(model):
    a, b, c = model.vertices[model.indices].transpose(1, 0, 2)
    return np.cross(b - a, c - a)[:, 2] / 2


@pytest.mark.parametrize(
    ("name", "triangles"),
    [
        ("gltf-samples/BoxInterleaved", 12),
        ("gltf-samples/OrientationTest", 524),
        ("gltf-samples/NegativeScaleTest", 7_724),
        ("gltf-samples/TriangleWithoutIndices", 1),
        ("models/stairs", 358),
        ("models/stairs_wood", 296),
        ("models/wall_doorway_sides", 1_160),
        ("models/wall_doorway", 1_068),
    ],
)
def test_a_real_model_has_its_listed_triangles_where_trimesh_finds_them(name, triangles):
    data = shared_file(f"data/{name}.glb").read_bytes()
    model, peer = read_triangles(data), trimesh.load_scene(io.BytesIO(data), "glb", process=False).to_mesh()
    assert len(model.indices) == triangles
    assert np.array([model.low, model.high]) == pytest.approx(peer.bounds, abs=1e-5)
    corners = model.vertices[model.indices].reshape(-1, 3)
    assert np.allclose(np.sort(corners, axis=0), np.sort(peer.triangles.reshape(-1, 3), axis=0), atol=1e-5)


def test_the_samples_have_their_listed_bounds_and_sparse_rows_strips_and_fans():
    def sample(name):
        return read_triangles(shared_file(f"data/gltf-samples/{name}.glb").read_bytes())

    for name, reach in (("BoxInterleaved", 0.5), ("OrientationTest", 5.33)):
        assert sample(name).low + sample(name).high == pytest.approx((-reach,) * 3 + (reach,) * 3, abs=0.005)
    sparse, modes = sample("SimpleSparseAccessor"), sample("MeshPrimitiveModes")
    assert (len(sparse.indices), sparse.high[1], len(modes.indices)) == (12, 4, 16)
    # Three hexagons of radius 1, every triangle of which faces the front.
    assert areas_facing_front(modes).min() > 0
    assert areas_facing_front(modes).sum() == pytest.approx(3 * 1.5 * math.sqrt(3), abs=0.01)


@pytest.mark.parametrize(
    ("name", "extension"),
    [("BoxDraco", "KHR_draco_mesh_compression"), ("BoxMeshopt", "EXT_meshopt_compression")],
)
def test_a_compressed_sample_is_refused_by_its_extensions_name(name, extension):
    (line,) = refusal(shared_file(f"data/gltf-samples/{name}.glb").read_bytes()).splitlines()
    assert extension in line


def test_a_child_is_scaled_then_turned_then_moved_and_then_carried_by_its_parent():
    quarter_turn_about_y = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
    child = {"mesh": 0, "scale": [2, 3, 4], "rotation": quarter_turn_about_y, "translation": [10, 0, 0]}
    parent = {"children": [1], "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 100, 0, 1]}
    model = read_triangles(altered(nodes=[parent, child, {"mesh": 0}]))
    assert len(model.indices) == 12, "the third node is in no scene"
    assert model.low + model.high == pytest.approx((20, 100, -2, 28, 103, 0))


def test_a_mirrored_node_still_faces_outward():
    nodes = [{"mesh": 0}, {"mesh": 0, "scale": [-2, 1, 1]}]
    assert volume(read_triangles(altered(nodes=nodes, scenes=[], scene=None))) == pytest.approx(3)


@pytest.mark.parametrize(("normalized", "low", "high"), [(False, -32_768, 32_767), (True, -1, 1)])
def test_quantized_positions_are_read(normalized, low, high):
    document, _ = gltf_of(*CUBE)
    document["accessors"][0] |= {"componentType": 5122, "normalized": normalized}
    document["bufferViews"][0]["byteStride"] = 12
    document["nodes"][0]["scale"] = [0.25] * 3
    document["extensionsRequired"] = document["extensionsUsed"] = ["KHR_mesh_quantization"]
    padded = np.pad(np.where(CUBE[0], 32_767, -32_768), ((0, 0), (0, 3))).astype("<i2")
    model = read_triangles(packed(document, padded.tobytes() + CUBE[1].astype("<u4").tobytes()))
    assert (model.low, model.high) == ((low / 4,) * 3, (high / 4,) * 3)


def test_a_buffer_and_an_image_may_be_data_uris():
    document, binary = gltf_of(*CUBE)
    document["buffers"][0]["uri"] = (
        f"data:application/octet-stream;base64,{base64.b64encode(binary).decode()}"
    )
    document["images"] = [{"uri": "data:image/png;base64,AAAA"}]
    assert volume(read_triangles(packed(document, b""))) == pytest.approx(1)


def test_a_model_cut_short_anywhere_is_called_truncated():
    whole = box_glb()
    for length in range(len(whole)):
        assert "truncated" in refusal(whole[:length])
    mended = whole[:8] + struct.pack("<I", len(whole) - 8) + whole[12:-8]
    assert "truncated" in refusal(mended)


def test_every_external_uri_is_named():
    data = altered(
        buffers__0__uri="cube.bin", images=[{"uri": "https://example.org/a.png"}, {"uri": "../b.png"}]
    )
    fields = [line.split(" is the external URI ")[0] for line in refusal(data).splitlines()]
    assert fields == ["buffers[0].uri", "images[0].uri", "images[1].uri"]


def sparse(count):
    return {"count": count, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 0}}


BAD = {
    "the index 8, which is out of range": glb(CUBE[0], [[0, 1, 8]]),
    "not a finite number": glb([[0, 0, 0], [1, math.nan, 0], [1, 1, 1]], [[0, 1, 2]]),
    "accessors[0] has a position": glb([[0, 0, 0], [1, math.inf, 0], [1, 1, 1]], [[0, 1, 2]]),
    "JSON is damaged": altered(nodes__0__scale=[1, math.nan, 1]),
    "from its origin": altered(
        nodes=[{"scale": [1e300] * 3, "children": [1]}, {"mesh": 0, "scale": [1e300] * 3}]
    ),
    "accessors[0] is out of range": altered(accessors__0__count=2**40),
    "accessors[1].count must be a whole number": altered(accessors__1__count=-3),
    "accessors[0].count is 1,099,511,627,776": altered(
        accessors__0__bufferView=None, accessors__0__count=2**40
    ),
    "accessors[0].sparse.indices has": altered(accessors__0__sparse=sparse(8)),
    "sparse.count is 9": altered(accessors__0__sparse=sparse(9)),
    "bufferViews[1] is out of range": altered(bufferViews__1__byteOffset=100),
    "a byteStride of only 4": altered(bufferViews__0__byteStride=4),
    "buffers[0] is truncated": altered(buffers__0__byteLength=999),
    "buffers[0].uri is not valid base64": altered(buffers__0__uri="data:,abc"),
    "images[0].bufferView is out of range": altered(images=[{"bufferView": 2}]),
    "nodes[0].mesh is out of range": altered(nodes__0__mesh=1),
    "attributes.NORMAL is out of range": altered(meshes__0__primitives__0__attributes__NORMAL=7),
    "accessor of unsigned integers": altered(accessors__1__componentType=5126),
    "not a multiple of 3": altered(accessors__1__count=35),
    "nodes[0].rotation must be a unit": altered(nodes__0__rotation=[0, 0, 0, 0]),
    "nodes[0] is in a cycle": altered(nodes__0__children=[0]),
    "nodes[1] is in a cycle": altered(nodes=[{"mesh": 0}, {"children": [2]}, {"children": [1]}]),
    "already has a parent": altered(nodes=[*({"children": [n + 1, n + 1]} for n in range(60)), {"mesh": 0}]),
    "names a node twice": altered(scenes__0__nodes=[0, 0]),
    "no triangles": altered(meshes__0__primitives__0__mode=1),
    "'EXT_mesh_gpu_instancing'": altered(extensionsUsed=["EXT_mesh_gpu_instancing"]),
    "'KHR_texture_basisu'": altered(extensionsRequired=["KHR_texture_basisu"]),
    "glTF 1": b"glTF\1\0\0\0" + box_glb()[8:],
    "export it as a glTF binary": b'{"asset": {"version": "2.0"}}',
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_model_is_refused_with_its_cause(cause):
    assert cause in refusal(BAD[cause])


def test_nodes_nest_up_to_their_limit():
    def chain(depth):
        return altered(nodes=[*({"children": [n + 1]} for n in range(depth - 1)), {"mesh": 0}])

    assert len(read_triangles(chain(limits.MAX_NODE_DEPTH)).indices) == 12
    assert "more than 256 deep" in refusal(chain(limits.MAX_NODE_DEPTH + 1))


def test_a_model_reaches_up_to_its_limit():
    assert read_triangles(altered(nodes__0__translation=[0, 9_999, 0])).high[1] == limits.MODEL_REACH_M
    assert "more than 10,000 m" in refusal(altered(nodes__0__translation=[0, 9_999.01, 0]))
