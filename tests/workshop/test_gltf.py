import io
import json
import struct

import numpy as np
import pytest
import trimesh

from protocol.blueprints import PartColour
from protocol.geometry import from_degrees
from protocol.values import PrimitiveShape, WorldPosition
from tests.support.pictures import model, visual
from tests.support.worlds import box, make_world, part
from world.designs.shipped import shipped_designs
from world.workshop.gltf import export_glb
from world.workshop.models import ModelPiece
from world.workshop.submissions import model_of


def opened(it):
    return trimesh.load(io.BytesIO(export_glb(it)), file_type="glb")


def solids(scene):
    return {
        node: trimesh.Trimesh(trimesh.transform_points(mesh.vertices, matrix), mesh.faces)
        for node in scene.graph.nodes_geometry
        for matrix, name in [scene.graph[node]]
        for mesh in [scene.geometry[name]]
    }


def document(it):
    glb = export_glb(it)
    magic, version, length, text_length = struct.unpack_from("<4sIII", glb)
    assert (magic, version, length, text_length % 4) == (b"glTF", 2, len(glb), 0)
    return json.loads(glb[20 : 20 + text_length])


def test_east_up_and_south_make_a_right_handed_frame():
    arms = {"east": (5, 0, 0), "up": (0, 6, 0), "north": (0, 0, 7)}
    scene = opened(model(*(box(name, at, (1, 1, 1)) for name, at in arms.items())))
    east, up, north = (solids(scene)[name].center_mass for name in arms)
    assert scene.bounds == pytest.approx(np.array([(-0.5, -0.5, -7.5), (5.5, 6.5, 0.5)]))
    # As on Earth, east × north is up.
    assert np.cross(east, north) @ up == pytest.approx(5 * 6 * 7)


@pytest.mark.parametrize("shape", PrimitiveShape)
def test_each_shape_is_watertight_and_winds_outward(shape):
    path = (
        [(0, 0), (4, 0), (4, 4), (2, 1)][: 3 if shape == "Ribbon" else 4]
        if shape in ("Ribbon", "Prism")
        else None
    )
    scene = opened(model(part("it", shape, (1, 2, 3), (1, 2, 3), yaw=20, pitch=30, roll=40, path=path)))
    solid, (mesh,) = solids(scene)["it"], scene.geometry.values()
    assert solid.is_watertight and solid.is_winding_consistent and solid.volume > 1
    assert (mesh.vertex_normals[mesh.faces] * mesh.face_normals[:, None]).sum(axis=2).min() > 0.95


@pytest.mark.parametrize(
    ("turn", "offset", "expected"),
    [
        ({"yaw": 90}, (0, 0, 3), (3, 5, 0)),
        ({"pitch": 90}, (0, 0, 3), (0, 2, 0)),
        ({"roll": 90}, (3, 0, 0), (0, 8, 0)),
    ],
)
def test_a_child_follows_its_parents_turn_and_not_its_size(turn, offset, expected):
    scene = opened(
        model(box("hub", (0, 5, 0), (2, 3, 4), **turn), box("tip", offset, (1, 1, 1), parent="hub"))
    )
    tip = solids(scene)["tip"]
    assert (scene.graph.transforms.parents["tip"], scene.graph.transforms.parents["hub"]) == ("hub", "Thing")
    assert tip.center_mass == pytest.approx(expected, abs=1e-6)
    assert tip.extents == pytest.approx((1, 1, 1))


def test_a_wedge_rises_to_the_north_and_an_include_stands_where_it_is_put():
    ramp = visual(part("ramp", "Wedge", (0, 3, 0), (2, 6, 6)))
    includes = [ModelPiece("Ramp", ramp, {}, WorldPosition(10, 0, 20), from_degrees(90))]
    found = solids(opened(model(part("own", "Wedge", (0, 3, 0), (2, 6, 6)), includes=includes)))
    assert found["own"].center_mass == pytest.approx((0, 2, -1), abs=1e-6)
    assert found["ramp"].center_mass == pytest.approx((11, 2, -20), abs=1e-6)


def test_colours_are_linear_glass_blends_and_like_parts_share_a_mesh():
    grey, glass = PartColour(0.5, 0.5, 0.5), PartColour(1, 0, 0, 0.25)
    paints = [grey, grey, glass]
    gltf = document(
        model(*(box(f"a{n}", (n, 0, 0), (1, n + 1, 1), colour=it) for n, it in enumerate(paints)))
    )
    found = [(it["alphaMode"], it["pbrMetallicRoughness"]["baseColorFactor"]) for it in gltf["materials"]]
    assert found == [("OPAQUE", pytest.approx([0.214] * 3 + [1], abs=1e-3)), ("BLEND", [1, 0, 0, 0.25])]
    assert (len(gltf["meshes"]), len(gltf["accessors"])) == (2, 3)


def test_every_shipped_design_opens_with_all_its_parts():
    world = make_world()
    for shipped in shipped_designs():
        it = model_of(world, world.catalogue.require(shipped.id))
        assert len(opened(it).graph.nodes_geometry) == sum(len(piece.visual.parts) for piece in it.pieces)
