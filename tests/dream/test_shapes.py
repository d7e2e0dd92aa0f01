"""Where things end up, against matrices worked in Dream's own axes."""

import random

import numpy as np
import pytest
from attrs import astuple
from trimesh.transformations import euler_matrix, rotation_matrix, translation_matrix

from protocol.geometry import add, rotate
from protocol.values import WorldPosition
from tests.support.dreams import MILLPOND, WALKER, YARD
from world.designs.from_friendly import read_design
from world.designs.placement import place
from world.dream.reading import read_dream

HEAD = "dream 2; material m(style=toon,colors=[#abc,#123]);"


def dream_of(body):
    return read_dream(f"{HEAD} object o(){{{body}}}", "Test")


def placed(words):
    submission = read_design(words)
    assert not submission.problems
    return {each.part.id: each for each in place(submission.draft.visual.parts).parts}


def point_of(part, x, y, z):
    """In halves of its size."""
    size = part.part.scale
    return astuple(
        add(part.pivot, rotate(part.rotation, WorldPosition(x * size.x / 2, y * size.y / 2, z * size.z / 2)))
    )


def ours(point):
    """Facing +X in right-handed axes, the right hand is X × Y = +Z. Ours face +Z, with +X on their right."""
    forward, up, right = point[:3]
    return pytest.approx((right / 10, up / 10, forward / 10), abs=1e-4)


def test_nested_turns_put_every_corner_where_dream_has_it_with_nothing_mirrored():
    rng = random.Random(1)
    for _ in range(30):
        ats = [[rng.randint(-30, 30) for _ in "xyz"] for _ in range(3)]
        turns = [[rng.choice([0, 90, -90, 180, rng.randint(-180, 180)]) for _ in "xyz"] for _ in range(3)]
        a, b, c = (f"at={at},rot_deg={turn}" for at, turn in zip(ats, turns, strict=True))
        inner = f"joint b({b}){{part c({c},shape=box,material=m,size=[2,4,6]);}}"
        text = f"joint a({a},motion=spin(axis=y,deg_s=1)){{{inner}}}"
        matrix = np.eye(4)
        for at, turn in zip(ats, turns, strict=True):
            matrix = matrix @ translation_matrix(at) @ euler_matrix(*np.radians(turn), "rxyz")
        box = placed(dream_of(text).designs[0].words)["c"]
        assert point_of(box, 1, 1, 1) == ours(matrix @ (1, 2, 3, 1))
        assert point_of(box, -1, 1, 1) == ours(matrix @ (1, 2, -3, 1))


@pytest.mark.parametrize("axis", "xyz")
def test_each_motion_turns_the_way_that_it_does_in_dream(axis):
    motions = f"swing(axis={axis},deg=30,hz=2,phase_deg=-90)", f"spin(axis={axis},deg_s=30)"
    joints = (
        f"joint j(motion={it}){{part p(shape=box,material=m,size=[1,1,1]);}}"
        for it in (*motions, f"open(axis={axis},deg=30,radius=50)")
    )
    able = dream_of("".join(joints)).designs[0].words["capability"]
    (swing, spin), (door,) = able["motions"], able["opensWhenNear"]["changes"]
    expected = ours(rotation_matrix(np.radians(30), np.eye(3)["xyz".index(axis)]) @ (10, 20, 30, 1))
    for words, degrees in ((swing, swing["degrees"]), (spin, spin["hertz"] * 360), (door, door["turnTo"])):
        turned = rotation_matrix(np.radians(degrees), np.eye(3)["xyz".index(words["axis"])]) @ (3, 2, 1, 1)
        assert tuple(turned[:3]) == expected
    assert (swing["hertz"], swing["phase"], swing["whileMoving"], able["opensWhenNear"]["range"]) == (
        2,
        270,
        False,
        5,
    )


def test_a_beam_runs_between_its_ends_and_what_we_lack_is_approximated_with_a_note():
    dream = dream_of(
        """beam down(shape=cone,material=m,from=[1,9,3],to=[1,2,3],width=2);
        beam slant(shape=cylinder,material=m,from=[1,2,3],to=[-4,8,9],width=2,taper=0);
        beam wing(shape=box,material=m,from=[0,0,0],to=[0,0,50],width=10,depth=2,taper=.25);
        part pill(shape=capsule,material=m,at=[0,10,0],size=[4,20,4]);"""
    )
    parts = placed(dream.designs[0].words)
    assert point_of(parts["down"], 0, 1, 0) == ours((1, 2, 3))
    assert [point_of(parts["slant"], 0, way, 0) for way in (-1, 1)] == [ours((1, 2, 3)), ours((-4, 8, 9))]
    assert parts["slant"].part.primitive == "Cone"
    # The last fifth has the girth at nine tenths of the way: 1 - 0.9 × 0.75.
    assert (astuple(parts["wing_5"].low), astuple(parts["wing_5"].high)) == (
        ours((-1.625, -0.325, 40)),
        ours((1.625, 0.325, 50)),
    )
    assert (parts["pill_2"].low.y, parts["pill"].low.y, parts["pill_3"].high.y) == pytest.approx((0, 0.2, 2))
    assert [(line, words.split()[1]) for line, words in dream.notes] == [(3, "taper"), (4, "capsule")]


def test_arithmetic_scopes_and_a_measure():
    words = (
        dream_of(
            """measure(kind=shelf,axis=x,meters=3); let x(value=2+3*(4-2)/-2); let slab(value=[2,7%4,1e0]);
        repeat row(index=i,count=x+4){ let x(value=x+i*14); part Board(shape=box,material=m,at=[x,0,0],size=slab); }"""
        )
        .designs[0]
        .words
    )
    assert [(it["id"], it["z"], it["height"]) for it in words["parts"]] == [
        ("board", -0.1, 0.3),
        ("board_2", 1.3, 0.3),
        ("board_3", 2.7, 0.3),
    ]
    assert (words["type"], words["parts"][0]["colour"]) == ("shelf", "#abc")


def test_a_solid_body_makes_solid_what_is_still_and_can_be_called_upright():
    words = (
        dream_of(
            """body(interaction=solid,radius=4,height=9);
        beam rail(shape=box,material=m,from=[0,5,0],to=[0,5,20],width=1,depth=2);
        beam brace(shape=box,material=m,from=[0,0,0],to=[0,5,20],width=1);
        part vane(shape=box,material=m,size=[1,1,1],motion=spin(axis=y,deg_s=9));"""
        )
        .designs[0]
        .words
    )
    parts = placed(words)
    assert [name for name, each in parts.items() if each.part.solid] == ["rail"]
    assert (astuple(parts["rail"].low), astuple(parts["rail"].high)) == (
        ours((-0.5, 4, 0)),
        ours((0.5, 6, 20)),
    )


def test_bones_become_tags_that_turn_at_the_joints_on_the_side_where_the_limb_is():
    tagged = {it.part.semantic_tag: it for it in placed(read_dream(WALKER, "Test").designs[0].words).values()}
    assert {"root", "torso", "head"} < tagged.keys()
    for side, way in (("left", -1), ("right", 1)):
        for limb, up, out in (
            ("upper_leg", 8.5, 1),
            ("lower_leg", 4.5, 1),
            ("foot", 0.8, 1),
            ("upper_arm", 14.8, 2.4),
            ("lower_arm", 11.8, 2.4),
        ):
            assert point_of(tagged[f"{limb}_{side}"], 0, 1, 0) == ours((0, up, way * out))


def test_places_keep_their_lay_of_the_land_and_their_roles():
    mine, bus, stool, yard = read_dream(YARD, "Yard").designs
    # The map's middle is 5 m east and 10 m south of its origin. All three head south, or are built unturned.
    assert [(it["tag"], it["x"], it["z"], it["yaw"] % 360) for it in yard.words["includes"]] == [
        ("mine", -5, 5, 180),
        ("bus", -5, 10, 0),
        ("spare", 5, 10, 180),
    ]
    assert mine.words["capability"] == {"rideable": {"x": 0.2, "y": 0.6, "z": -0.4, "profile": "car"}}
    assert bus.words["capability"]["rideable"] == {"x": 0.4, "y": 1.2, "z": -0.8}
    assert bus.words["capability"]["route"]["points"] == [
        {"x": 0, "z": 0, "wait": 2},
        {"x": 0, "z": -20, "wait": 0},
    ]
    able = stool.words["capability"]
    assert [each["parts"] for each in able["breakable"]["fragments"]] == [["seat"], ["leg"], ["leg_2"]]
    assert "knockable" in able


def test_no_two_designs_of_a_file_are_namesakes():
    names = [each.words["name"] for each in read_dream(MILLPOND.read_text(), "tower mill").designs]
    assert names == [
        "Tower mill",
        "Field gate",
        "Swift (bird)",
        "Swift (bird 2)",
        "Swift (bird 3)",
        "tower mill (2)",
    ]
