import math

import numpy as np
import pytest
import trimesh

from tests.support.pictures import visual
from tests.support.worlds import part
from world.workshop.meshes import Mesher

L_SHAPE = [(0, 0), (0, 8), (6, 8), (6, 5), (10, 5), (10, 0)]
BEVEL = 0.1
# Each edge loses a triangular strip. At a corner those overlap, and five sixths of the little cube there goes.
BEVELLED = 24 - 4 * (2 + 3 + 4 - 6 * BEVEL) * BEVEL**2 / 2 - 8 * BEVEL**3 * 5 / 6
BOX = [(-1, -1.5, -2), (1, 1.5, 2)]
SHAPES = [
    ("Cube", (2, 3, 4), None, 24, 1e-6, BOX),
    ("BeveledCube", (2, 3, 4), None, BEVELLED, 1e-6, BOX),
    ("Wedge", (2, 3, 4), None, 12, 1e-6, BOX),
    ("Sphere", (2, 3, 4), None, 24 * math.pi / 6, 0.005, BOX),
    ("Cylinder", (2, 3, 4), None, 24 * math.pi / 4, 0.005, BOX),
    ("Cone", (2, 3, 4), None, 24 * math.pi / 12, 0.005, BOX),
    ("Ribbon", (2, 3, 4), None, 24, 1e-6, BOX),
    ("Ribbon", (2, 0.5, 1), [(0, 0), (0, 10), (6, 10)], 16, 1e-6, [(-1, -0.25, 0), (6, 0.25, 11)]),
    ("Prism", (1, 2, 1), L_SHAPE, 2 * 68, 1e-6, [(0, 0, 0), (10, 2, 8)]),
    ("Prism", (0.5, 2, 1), L_SHAPE[::-1], 68, 1e-6, [(0, 0, 0), (5, 2, 8)]),
]


def meshed(shape, size, path=None):
    (settled,) = visual(part("it", shape, (0, 0, 0), size, path=path)).parts
    mesh, stretch = Mesher().mesh_of(settled, 64)
    return mesh, trimesh.Trimesh(mesh.vertices * stretch, mesh.triangles)


@pytest.mark.parametrize(("shape", "size", "path", "volume", "tolerance", "bounds"), SHAPES)
def test_a_shape_is_closed_and_fills_what_it_should(shape, size, path, volume, tolerance, bounds):
    _, solid = meshed(shape, size, path)
    assert solid.is_watertight and solid.is_winding_consistent
    assert solid.volume == pytest.approx(volume, rel=tolerance)
    assert solid.bounds == pytest.approx(np.array(bounds), abs=1e-6)


@pytest.mark.parametrize(("shape", "size", "path"), [each[:3] for each in SHAPES])
def test_normals_are_of_unit_length_and_follow_their_faces(shape, size, path):
    mesh, _ = meshed(shape, size, path)
    faces = trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).face_normals
    assert np.linalg.norm(mesh.normals, axis=1) == pytest.approx(1, abs=1e-6)
    assert (mesh.normals[mesh.triangles] * faces[:, None]).sum(axis=2).min() > 0.99


def test_a_wedge_rises_to_the_north_and_a_cone_points_up():
    assert meshed("Wedge", (2, 3, 6))[1].center_mass == pytest.approx((0, -3 / 6, 6 / 6), abs=1e-6)
    assert meshed("Cone", (2, 4, 2))[1].center_mass == pytest.approx((0, -4 / 4, 0), abs=1e-6)
