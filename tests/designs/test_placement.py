import math
import random

import numpy as np
import pytest
from pytest import approx

from tests.designs.drafts import part, placed, xyz
from world.designs.placement import place

CENTRED = ["Cube", "BeveledCube", "Sphere", "Cylinder", "Cone", "Wedge", "Ribbon"]


@pytest.mark.parametrize("shape", CENTRED)
def test_scale_is_the_size_in_metres_about_the_centre(shape):
    box = placed(part("a", shape, (1, 2, 3), (2, 4, 6)))["a"]
    assert (xyz(box.low), xyz(box.high)) == ((0, 0, 0), (2, 4, 6))


def test_a_prisms_pivot_is_its_base_and_its_scale_multiplies_its_path():
    box = placed(part("a", "Prism", (0, 0.3, 0), (2, 2.7, 3), path=[(0, 0), (4, 0), (0, 1)]))["a"]
    assert (xyz(box.low), xyz(box.high)) == ((0, 0.3, 0), approx((8, 3, 3)))


def test_a_mast_a_metre_above_its_bases_pivot_stands_on_the_base():
    post = placed(
        part("base", "BeveledCube", (0, 0.1, 0), (0.6, 0.2, 0.6)),
        part("mast", "Cylinder", (0, 1, 0), (0.12, 1.8, 0.12), parent="base"),
    )
    assert (post["base"].high.y, post["mast"].low.y, post["mast"].high.y) == approx((0.2, 0.2, 2))


@pytest.mark.parametrize("size", [0.1, 1, 30])
def test_a_parents_scale_does_not_cascade(size):
    head = placed(part("chassis", size=(size,) * 3), part("head", at=(0, 0.35, 0), parent="chassis"))["head"]
    assert (xyz(head.pivot), head.high.y - head.low.y) == ((0, 0.35, 0), approx(1))


def test_a_parents_turn_swings_its_children_round_and_turns_them():
    room = placed(part("wing", turn=(90, 0, 0)), part("room", at=(10, 0, 0), size=(4, 1, 2), parent="wing"))[
        "room"
    ]
    assert xyz(room.low) == approx((-1, -0.5, -12))
    assert xyz(room.high) == approx((1, 0.5, -8))


def test_a_child_may_be_listed_before_its_parent_and_keeps_its_tag_and_solidity():
    parts = placed(
        part("b", at=(1, 0, 0), parent="a", semantic_tag="head", solid=True), part("a", at=(2, 0, 0))
    )
    assert list(parts) == ["a", "b"]
    assert (parts["b"].pivot.x, parts["b"].part.semantic_tag) == (3, "head")
    assert (parts["a"].part.solid, parts["b"].part.solid) == (False, True)


@pytest.mark.parametrize(
    ("turn", "offset", "expected"),
    [
        ((90, 0, 0), (0, 0, 1), (1, 0, 0)),
        ((0, 90, 0), (0, 0, 1), (0, -1, 0)),
        ((0, 0, 90), (1, 0, 0), (0, 1, 0)),
        # Roll takes east to up, pitch takes up to north, and yaw takes north to east.
        ((90, 90, 90), (1, 0, 0), (1, 0, 0)),
        ((90, 90, 0), (0, 1, 0), (1, 0, 0)),
        ((-360, 360, 0), (1, 2, 3), (1, 2, 3)),
    ],
)
def test_turns_apply_roll_then_pitch_then_yaw(turn, offset, expected):
    tip = placed(part("a", turn=turn), part("tip", at=offset, parent="a"))["tip"]
    assert xyz(tip.pivot) == approx(expected)


def matrix(yaw, pitch, roll):
    (cy, sy), (cp, sp), (cr, sr) = ((math.cos(a), math.sin(a)) for a in map(math.radians, (yaw, pitch, roll)))
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_x = np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
    return about_y @ about_x @ np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])


@pytest.mark.parametrize("seed", range(10))
def test_a_chain_of_turned_boxes_agrees_with_matrices(seed):
    rng = random.Random(seed)
    pivot, frame, parts, boxes = np.zeros(3), np.eye(3), [], []
    for depth in range(8):
        at, size, turn = ([rng.uniform(*span) for _ in range(3)] for span in ((-3, 3), (0.1, 5), (-360, 360)))
        parts.append(part(f"p{depth}", at=at, size=size, turn=turn, parent=f"p{depth - 1}" if depth else ""))
        pivot, frame = pivot + frame @ at, frame @ matrix(*turn)
        half = np.abs(frame) @ size / 2
        boxes.append((*(pivot - half), *(pivot + half)))
    for each, box in zip(placed(*parts).values(), boxes, strict=True):
        assert (*xyz(each.low), *xyz(each.high)) == approx(box)


def test_a_leaning_brace_is_measured_by_its_turned_corners():
    brace = placed(part("a", size=(4, 0.2, 0.2), turn=(0, 0, 30)))["a"]
    assert brace.high.y == approx(2 * 0.5 + 0.1 * math.sqrt(3) / 2)


@pytest.mark.parametrize(("shape", "reach"), [("Cube", 2**0.5), ("Sphere", 1), ("Cylinder", 1), ("Cone", 1)])
def test_a_round_shape_reaches_its_radius_and_a_box_its_corner(shape, reach):
    assert place([part("a", shape, size=(2, 5, 2), turn=(30, 0, 0))]).reach_m == approx(reach)


def test_a_designs_box_holds_every_part():
    whole = place([part("a", at=(-3, 0, 0)), part("b", at=(0, 5, 7))])
    assert (xyz(whole.low), xyz(whole.high)) == ((-3.5, -0.5, -0.5), (0.5, 5.5, 7.5))


def test_a_part_whose_parent_is_missing_is_skipped_rather_than_put_on_the_root():
    assert [each.part.id for each in place([part("a"), part("b", parent="gone")]).parts] == ["a"]


def test_a_lamp_on_a_draped_path_rides_the_ground_at_its_own_spot_with_all_it_carries():
    parts = placed(
        part("path", "Ribbon", (5, 0.02, 0), (2, 0.1, 20), draped=True, turn=(90, 0, 0)),
        part("post", at=(0, 1.5, 8), parent="path"),
        part("arm", at=(0, 1, 0.5), parent="post"),
        part("sign"),
    )
    assert parts["post"].rides_at == parts["arm"].rides_at == approx((13, 0))
    assert parts["arm"].pivot.y == approx(2.52)
    assert parts["path"].rides_at is parts["sign"].rides_at is None


def test_a_draped_ribbons_height_is_above_the_ground_whatever_it_hangs_from():
    path = placed(
        part("tower", at=(3, 9, 0)), part("path", "Ribbon", (0, 0.05, 0), draped=True, parent="tower")
    )
    assert xyz(path["path"].pivot) == (3, 0.05, 0)
