"""The checks that are arithmetic on parts."""

import pytest

from tests.support.buildings import (
    block,
    changed,
    faults,
    figure,
    gabled,
    hut,
    lid,
    piece,
    pitched,
    prism,
    repeated,
    reviewed,
    said,
    shape,
    shell,
    shipped_piece,
    turned,
)
from tests.support.worlds import make_world
from world.designs.shipped import shipped_designs
from world.workshop.review import review
from world.workshop.submissions import model_of

WALKS = {"walkSpeed": 1}


def robot(head_y):
    return [
        shape("chassis", "BeveledCube", (0, 0.25, 0), (0.8, 0.5, 1)),
        shape("head", "Sphere", (0, head_y, 0), (0.3, 0.3, 0.3), parent="chassis"),
        shape("aerial", "Cylinder", (0, 0.25, 0), (0.02, 0.2, 0.02), parent="head"),
    ]


def test_no_shipped_design_has_a_fault():
    world = make_world()
    reviews = {
        d.draft.name: review(model_of(world, world.catalogue.require(d.id))) for d in shipped_designs()
    }
    assert {name: faults(each) for name, each in reviews.items() if faults(each)} == {}
    assert "'front_door/leaf' is opened" in reviews["House"].floors[0].words
    assert said(reviews["Lift Tower"]) == [("floor_needs_script", "note", 3.2)]


def test_a_head_floating_over_its_chassis_is_one_fault_with_what_it_carries():
    (found,) = reviewed(robot(0.25 + 0.15 + 0.025), capability=WALKS).findings
    assert (found.check, found.severity, found.parts) == ("floating", "fault", ("head", "chassis"))
    assert found.measurement_m == 0.025
    assert "0.025 m above 'chassis'" in found.words
    assert said(reviewed(robot(0.4), capability=WALKS)) == []


def test_a_part_hung_from_a_ceiling_does_not_float_and_one_beside_a_wall_is_a_note():
    assert said(reviewed([*hut(), shape("lamp", "Sphere", (0, 2.65, 0), (0.3,) * 3)])) == []
    beside = shape("lamp", "Sphere", (4.25, 2, 0), (0.3,) * 3)
    assert said(reviewed([*hut(), beside])) == [("floating", "note", 0.1)]


def test_a_part_in_the_notch_of_a_prism_does_not_rest_on_it():
    ell = prism("ell", [(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)], (0, 1.5))
    assert faults(reviewed([ell, block("box", (1.8, 2.2), (0.1, 0.5), (1.8, 2.2))])) == [("floating", 0.1)]


def test_an_include_is_a_neighbour_but_its_insides_are_not_criticised():
    table = [block("table", (-1, 1), (0, 1), (-1, 1))]
    assert said(reviewed(table, piece(robot(0.5), at=(0, 1, 0)))) == []
    (found,) = reviewed(table, piece(robot(0.4), at=(0, 1.05, 0), tag="toy")).findings
    assert (found.parts, found.measurement_m) == (("toy/chassis", "table"), 0.05)


@pytest.mark.parametrize("yaw", [0, 31])
def test_a_pane_flush_with_its_wall_flickers_unless_it_stands_proud_or_looks_the_same(yaw):
    def with_pane(outer_z, **look):
        return said(reviewed(turned([*hut(), block("pane", (1, 3), (1, 1.8), (3.9, outer_z), **look)], yaw)))

    assert with_pane(4, material="Blue") == [("flicker", "fault", 0.8)]
    assert with_pane(4.01, material="Blue") == []
    assert with_pane(4) == []


def test_coinciding_faces_that_are_covered_do_not_flicker():
    parts = [
        block("a", (-0.6, 0.6), (0, 1), (-0.6, 0.6)),
        block("b", (0, 0.5), (0, 1), (0, 0.5), material="Red"),
    ]
    assert faults(reviewed(parts)) == [("flicker", 0.5)]
    assert faults(reviewed([*parts, block("cover", (-1, 1), (1, 1.1), (-1, 1))])) == []


def test_a_top_level_with_the_ground_flickers():
    assert faults(reviewed([*hut(floor=0), block("slab", (-3, 3), (-0.2, 0), (-3, 3))])) == [("flicker", 6)]


@pytest.mark.parametrize("yaw", [0, 58])
@pytest.mark.parametrize(
    ("roof", "expected"),
    [
        ([lid(2.8)], []),
        ([lid(2.7)], []),
        ([lid(2.57)], [("wall_through_roof", 0.03)]),
        ([lid(2.83)], [("wall_short_of_roof", 0.03)]),
        (gabled(), []),
        (gabled(2.77), [("wall_through_roof", 0.03)]),
        (gabled(2.85), [("wall_short_of_roof", 0.05)]),
        (pitched(), []),
        # A slab 0.2 m thick at 3 in 4 is 0.25 m from underside to surface.
        (pitched(-0.28), [("wall_through_roof", 0.03)]),
        (pitched(0.1), [("wall_short_of_roof", 0.1)]),
    ],
)
def test_walls_of_2_80_against_their_roof(roof, expected, yaw):
    found = faults(reviewed(turned([*shell(), *roof], yaw)))
    assert [each for each in found if each[0] != "flicker"] == expected


def test_a_parapet_a_chimney_and_a_bookcase_are_not_walls_that_miss_their_roof():
    assert said(reviewed([*shell(top=3.9), block("flat", (-3.8, 3.8), (2.8, 3), (-3.8, 3.8))])) == []
    extras = [block("stack", (2, 2.8), (0.2, 4), (0, 0.8)), block("case", (-3, -1), (0.2, 2.7), (-3.8, -3.4))]
    assert said(reviewed([*shell(), *gabled(), *extras])) == []


def test_an_open_gable_is_a_note():
    assert [each[:2] for each in said(reviewed([*shell(), *pitched()]))] == [("open_gable", "note")]


def test_a_solid_box_with_signs_of_being_a_room_is_a_fault():
    box = block("box", (-4, 4), (0, 2.8), (-4, 4))
    panel = block("panel", (-0.5, 0.5), (0, 2), (4, 4.05), solid=False)
    for parts in ([box, panel], [box, *gabled()], [{**box, "colour": "#99ccff66"}]):
        assert faults(reviewed(parts)) == [("solid_room", 2.8)]
    assert said(reviewed([box])) == [("solid_room", "note", 2.8)]
    assert said(reviewed([{**box, "tag": "mass"}])) == []


def test_a_low_design_holds_nobody_unless_it_is_draped_or_moves():
    jetty = [block("jetty", (-1, 1), (0, 0.3), (-5, 5))]
    assert faults(reviewed(jetty)) == [("low_design", 0.3)]
    assert said(reviewed(jetty, capability=WALKS)) == []
    assert said(reviewed([*jetty, block("post", (0, 0.2), (0.3, 1), (0, 0.2))])) == []
    assert said(reviewed([shape("path", "Ribbon", (0, 0.1, 0), (2, 0.3, 10), draped=True, solid=True)])) == []


def test_a_design_that_hovers_or_is_centred_on_the_ground():
    def post(y):
        return said(reviewed([shape("post", "Cube", (0, y, 0), (0.4, 3, 0.4), solid=True)]))

    assert post(1.5) == post(1.2) == []
    assert post(1.9) == [("hovering", "fault", 0.4)]
    assert post(0) == [("sunk", "fault", 1.5)]


def test_floors_and_walls_that_are_not_solid():
    assert faults(reviewed(changed(hut(), "slab", solid=False))) == [("not_solid", 0.2)]
    (walls,) = reviewed([{**part, "solid": False} for part in hut(floor=0)]).findings
    assert (walls.check, walls.severity) == ("not_solid", "fault")
    assert set(walls.parts) == {"back", "west", "east", "front_a", "front_b"}
    cladding = block("boards", (-4, 4), (0.2, 2.8), (-4.1, -4), solid=False)
    assert said(reviewed([*hut(), cladding])) == []


def test_a_solid_roof_that_is_tipped_is_only_a_note():
    assert ("tipped_solid", "note", None) in said(reviewed([*shell(), *pitched(solid=True)]))


@pytest.mark.parametrize(
    ("mistake", "expected"),
    [
        ({}, []),
        # Centred on a shoulder at 1.45, its top is at 1.75, over a torso that ends at 1.5.
        ({"arm_y": 1.45}, [("limb_pivot", 0.25)]),
        ({"shin_y": -0.2}, [("limb_pivot", 0.2)]),
        ({"shin_parent": None}, [("limb_parent", None)]),
    ],
)
def test_a_limb_hangs_by_its_top_from_the_one_above(mistake, expected):
    assert faults(reviewed(figure(**mistake), capability=WALKS)) == expected


def test_a_figure_that_lacks_a_tag_is_told_which():
    (found,) = reviewed(changed(figure(), "torso", tag="chest"), capability=WALKS).findings
    assert found.check == "figure_tags"
    assert "'torso'" in found.words


def test_the_copies_of_a_repeat_make_one_finding():
    pots = repeated(shape("pot", "Cube", (-3, 0.45, 0), (0.3,) * 3), 12, x=0.5)
    (found,) = reviewed([*hut(), pots]).findings
    assert (found.measurement_m, len(found.parts)) == (0.1, 13)


def test_the_list_is_bounded_with_faults_first_and_counts_the_rest():
    names = [f"{a}{b}" for a in "abcdef" for b in "abcdefghij"]
    hung = [
        shape(name, "Cube", (2 * number - 60, 0.11 + 0.007 * number, 5), (0.2,) * 3)
        for number, name in enumerate(names)
    ]
    findings = reviewed([block("post", (0, 0.2), (0, 2), (0, 0.2)), *hung]).findings
    # Gaps of 0.01 + 0.007 n are faults up to 0.3 m, which 42 are.
    assert [each.severity for each in findings] == ["fault"] * 39 + ["note"]
    assert findings[-1].words.startswith("There are 21 more findings, 3 of them faults")


def test_the_shipped_door_fits_a_doorway_of_its_size():
    assert said(reviewed(hut(door_width=1.4, door_height=2.2), shipped_piece("Door", (0, 0.2, 3.9)))) == []
