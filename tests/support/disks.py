"""Small models and disks. Points are in glTF's axes: +Y is up, and +Z is a model's front."""

import json
import struct
import zipfile

import numpy as np
import yaml

_BOX_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def boxes(*corners):
    """The vertices and indices of boxes, each given as `(low, high)`."""
    vertices = [p for low, high in corners for p in _corners(low, high)]
    faces = [face for a, b, c, d in _BOX_QUADS for face in ((a, b, c), (a, c, d))]
    indices = [np.add(face, 8 * box) for box in range(len(corners)) for face in faces]
    return np.array(vertices, float), np.array(indices, np.int32)


def _corners(low, high):
    return [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]


def gltf_of(vertices, indices):
    """The JSON and the binary chunk of one mesh on one node, for a test to alter before `packed`."""
    points, order = np.asarray(vertices, "<f4"), np.asarray(indices, "<u4")
    finite = np.nan_to_num(points)
    extent = {"min": finite.min(axis=0).tolist(), "max": finite.max(axis=0).tolist()}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3", **extent},
            {"bufferView": 1, "componentType": 5125, "count": order.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.nbytes},
            {"buffer": 0, "byteOffset": points.nbytes, "byteLength": order.nbytes},
        ],
        "buffers": [{"byteLength": points.nbytes + order.nbytes}],
    }
    return document, points.tobytes() + order.tobytes()


def packed(document, binary):
    text = json.dumps(document).encode()
    chunks = [(text + b" " * (-len(text) % 4), b"JSON"), (binary + bytes(-len(binary) % 4), b"BIN\0")]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for data, kind in chunks if data)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def glb(vertices, indices):
    return packed(*gltf_of(vertices, indices))


def box_glb(width=4.0, height=3.0, depth=4.0):
    """Its origin is the middle of its floor."""
    return glb(*boxes(((-width / 2, 0, -depth / 2), (width / 2, height, depth / 2))))


def place(id, x=0.0, z=0.0, scenery=None, **structure):
    """`place("gate", 10, 20, model="models/gate.glb", yaw_deg=90)`, or with `scenery`, or bare."""
    described = {"id": id, "anchor": {"x": x, "z": z}, "scenery": scenery, "structure": structure or None}
    return {key: value for key, value in described.items() if value is not None}


def disk_files(places=(), models=None, buildings=None, **manifest):
    """`models` is like `{"gate.glb": data}`, and `buildings` like `{"houses": {"place": ..., "items": [...]}}`."""
    return {
        "disk.yaml": _as_yaml({"id": "sample", "name": "A sample", "places": list(places), **manifest}),
        **{f"media/models/{name}": data for name, data in (models or {}).items()},
        **{f"buildings/{name}.yaml": _as_yaml(each) for name, each in (buildings or {}).items()},
    }


def _as_yaml(value):
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    return yaml.dump(value, Dumper=dumper, sort_keys=False, default_flow_style=None, width=200).encode()


def write_folder(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def write_zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path
