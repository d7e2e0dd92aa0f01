"""The client's shapes and colours, run under Node.js and held to the server's."""

import json
import math
import random
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapely

from protocol.blueprints import AssetPart, PathPoint
from protocol.codec import to_plain
from protocol.values import PrimitiveShape, WorldPosition
from world._triangulate import triangulate
from world.designs.palette import MATERIAL_COLOURS
from world.designs.ribbons import ribbon_edges
from world.workshop.meshes import Mesher

WEB = Path(__file__).parents[2] / "world/web"
SIDES = 16
"""What the client gives a round shape from 0.25 to 6 m across."""


def star(chance):
    count = chance.randint(3, 64)
    turns = [(n + chance.random() * 0.4) * 2 * math.pi / count for n in range(count)]
    return [(r * math.cos(turn), r * math.sin(turn)) for turn in turns for r in [chance.uniform(1, 30)]]


def rooms(chance):
    """Many of its corners lie on one another's diagonals, where only the exact rule gives the same answer."""
    corners = [(chance.randint(0, 6), chance.randint(0, 6)) for _ in range(12)]
    plan = shapely.union_all([shapely.box(x, z, x + 2, z + 2) for x, z in corners])
    largest = max(shapely.get_parts(plan), key=lambda each: each.area).simplify(0)
    return list(shapely.affinity.rotate(largest, chance.choice([0, 17, 45])).exterior.coords)[:-1]


def part(shape, size, path=None):
    points = path and tuple(PathPoint(x, z) for x, z in path)
    return AssetPart("it", shape, scale=WorldPosition(*size), path=points)


_CHANCE = random.Random(1)
OUTLINES = [make(_CHANCE)[::way] for make in (star, rooms) for way in (1, -1) for _ in range(60)]
BOXED = [shape for shape in PrimitiveShape if shape != PrimitiveShape.PRISM]
PARTS = [
    *(part(shape, size) for shape in BOXED for size in [(0.4, 0.7, 5), (3, 2, 1)]),
    part(PrimitiveShape.PRISM, (2, 3, 0.5), [(0, 0), (4, 0), (4, 1), (1, 1), (1, 3), (0, 3)]),
    part(PrimitiveShape.RIBBON, (2, 0.2, 1), [(0, 0), (0, 9), (8, 12), (20, 3)]),
]
HAIRPINS = [
    part(PrimitiveShape.RIBBON, (3, 0.1, 1), path)
    for path in ([(0, 0), (0, 9), (0, 2)], [(0, 0), (0, 9), (0.5, 0)], *OUTLINES[:20])
]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    esbuild, script = WEB / "node_modules/.bin/esbuild", tmp_path_factory.mktemp("probe") / "probe.cjs"
    if shutil.which("node") is None or not esbuild.exists():
        pytest.skip("there is no Node.js, or the client's packages are not installed")
    bundling = [esbuild, WEB / "tests/shape-probe.ts", "--bundle", "--platform=node", f"--outfile={script}"]
    subprocess.run(bundling, check=True, timeout=60)
    asked = {
        "outlines": [[{"X": x, "Z": z} for x, z in outline] for outline in OUTLINES],
        "parts": [to_plain(each) for each in PARTS + HAIRPINS],
    }
    return json.loads(subprocess.check_output(["node", script], input=json.dumps(asked).encode(), timeout=60))


def test_prisms_are_cut_into_the_servers_triangles(client):
    assert client["triangles"] == [triangulate(np.array(each)).ravel().tolist() for each in OUTLINES]


def test_ribbons_have_the_servers_edges(client):
    for each, mesh in zip(PARTS + HAIRPINS, client["meshes"], strict=True):
        if each.primitive == PrimitiveShape.RIBBON:
            found = [[(at["X"], at["Z"]) for at in mesh["edges"][side]] for side in ("left", "right")]
            np.testing.assert_allclose(found, ribbon_edges(each), atol=1e-9)


def test_materials_have_the_servers_colours(client):
    assert client["paints"] == {
        material.value: [round(255 * share) for share in (each.red, each.green, each.blue, each.alpha)]
        for material, each in MATERIAL_COLOURS.items()
    }


def volume_and_area(vertices, triangles):
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    return (a * np.cross(b, c)).sum() / 6, np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


@pytest.mark.parametrize("index", range(len(PARTS)), ids=[str(each.primitive) for each in PARTS])
def test_a_shape_has_the_servers_surface_and_faces_outward(client, index):
    found, (mesh, stretch) = client["meshes"][index], Mesher().mesh_of(PARTS[index], SIDES)
    vertices, triangles = np.reshape(found["positions"], (-1, 3)), np.reshape(found["triangles"], (-1, 3))
    expected = mesh.vertices * stretch
    assert volume_and_area(vertices, triangles) == pytest.approx(
        volume_and_area(expected, mesh.triangles), 1e-5
    )
    # North is three.js's −z.
    gaps = np.linalg.norm(vertices[:, None] * (1, 1, -1) - expected, axis=-1)
    assert gaps.min(axis=1).max() < 1e-5
    normals = mesh.normals / stretch
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    agreement = np.reshape(found["normals"], (-1, 4))[:, :3] * (1, 1, -1) / 127 @ normals.T
    assert np.where(gaps < 1e-5, agreement, 0).max(axis=1).min() > 0.99
