import math

import pytest
from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import PartColour, ProceduralAssetDefinition
from protocol.codec import decode
from protocol.values import WorldRotation
from tests.designs.drafts import accepted, draft, part, problems, refusal
from world.designs.validation import check_design


def chain(length):
    return [part(f"p{depth}", parent=f"p{depth - 1}" if depth else "") for depth in range(length)]


def test_every_problem_is_reported_and_each_names_its_part():
    sent = """{"Name": "", "EntityType": "Big Robot", "Visual": {"Name": "x", "Parts": [
        {"Id": "Body", "Primitive": "cube"}, {"Id": "dome", "Primitive": "Spere", "Material": "Gold"},
        {"Id": "arm", "Primitive": "Cube", "Parent": "torso"},
        {"Id": "dome_2", "Primitive": "Cube", "Position": {"X": 70, "Y": 0, "Z": 0}}]},
        "Components": {"health": "{}"}}"""
    expected = [
        "Name is empty",
        "EntityType 'Big Robot'",
        "part 'Body' has an Id",
        "part 'dome' has the unknown material 'Gold'; expected one of Grass,",
        "part 'dome' has the unknown shape 'Spere'; did you mean Sphere?",
        "part 'arm' hangs from 'torso'",
        "part 'dome_2' reaches 70.5 m",
        "component health",
    ]
    for phrase, line in zip(expected, check_design(decode(sent, SaveBlueprint)).problems, strict=True):
        assert phrase in line


def test_a_name_is_at_most_64_characters_in_any_script():
    assert accepted(name="家" * 64).name == "家" * 64
    assert "65 characters" in refusal(name="a" * 65)
    assert "empty" in refusal(name="  ")


@pytest.mark.parametrize(
    "character", ["\n", "\0", "\x1b", "\x7f", "\x85", "\u2028", "\u202e", "\ud800"], ids=ascii
)
def test_a_name_holds_no_control_character_and_nor_does_its_refusal(character):
    found = refusal(name=f"a{character}b")
    assert "control character" in found and found.isprintable()


def test_the_model_needs_a_name_and_a_part():
    found = check_design(evolve(draft(), visual=ProceduralAssetDefinition("", ()))).problems
    assert found == ("the design's Visual.Name is empty", "the design has no parts, and needs at least one")


@pytest.mark.parametrize("name", ["", "A", "9a", "_a", "a-b", "a b", "é", "a\n", "a" * 33])
def test_ids_and_types_are_short_lower_case_identifiers(name):
    accepted(part("a" * 30 + "_9"), entity_type="a" * 30 + "_9")
    assert "Id" in refusal(part(name))
    assert "EntityType" in refusal(entity_type=name)


def test_a_design_has_at_most_512_parts():
    accepted(*(part(f"p{number}") for number in range(512)))
    assert "513 parts" in refusal(*(part(f"p{number}") for number in range(513)))


def test_part_ids_are_unique():
    assert "'a' has the same Id" in refusal(part("a"), part("a"))


def test_a_parent_chain_is_at_most_8_deep():
    accepted(*chain(8))
    assert "'p8' is 9 deep" in refusal(*chain(9))
    assert "'p8' is 9 deep" in refusal(*chain(512))


def test_each_part_in_a_cycle_is_named_and_what_merely_hangs_from_it_is_not():
    assert "cycle" in refusal(part("a", parent="a"))
    found = problems(part("a", parent="b"), part("b", parent="a"), part("c", parent="a"))
    assert [line[:8] for line in found if "cycle" in line] == ["part 'a'", "part 'b'"] and len(found) == 2


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e308])
def test_positions_scales_and_paths_are_finite(value):
    assert "Position" in refusal(part(at=(0, value, 0)))
    assert "Scale.X" in refusal(part(size=(value, 1, 1)))
    assert "Path point" in refusal(part("a", "Prism", path=[(0, 0), (1, value), (1, 0)]))


def test_a_shape_is_from_a_tenth_of_a_millimetre_to_128_metres_along_each_axis():
    accepted(part("a", size=(128, 128, 128)), part("b", size=(0.0001,) * 3))
    for size in (128.001, 0.00009, 0, -1):
        assert "Scale.Y" in refusal(part(at=(0, 100, 0), size=(1, size, 1)))


@pytest.mark.parametrize(
    ("axis", "limit", "words"),
    [
        (0, 64, "sideways"),
        (0, -64, "sideways"),
        (2, 64, "sideways"),
        (2, -64, "sideways"),
        (1, 1024, "up"),
        (1, -64, "down"),
    ],
)
def test_the_room_that_a_design_takes_is_bounded_in_each_direction(axis, limit, words):
    def ending(beyond):
        return part(
            at=[limit + math.copysign(1, limit) * (beyond - 0.5) if i == axis else 0 for i in range(3)]
        )

    accepted(ending(0))
    found = refusal(ending(0.001))
    assert words in found and f"limit is {abs(limit):,} m" in found


def test_extent_is_measured_where_a_part_ends_up():
    accepted(part("a", at=(-60, 0, 0)), part("b", at=(120, 0, 0), parent="a"))
    accepted(part("a", turn=(0, -90, 0)), part("b", at=(0, 0, 500), parent="a"))
    assert "'b' reaches 80.5 m" in refusal(part("a", at=(40, 0, 0)), part("b", at=(40, 0, 0), parent="a"))
    assert "sideways" in refusal(part(size=(128, 1, 128), turn=(45, 0, 0)))


def test_rounding_in_a_turn_does_not_push_a_full_width_design_over():
    for yaw in (90, 180, 270, 360):
        accepted(part(size=(128, 1, 128), turn=(yaw, 0, 0)))


def test_a_rotation_is_brought_to_unit_length_unless_it_has_none():
    stored = accepted(part(rotation=WorldRotation(0, 3, 0, 4)))
    assert stored.visual.parts[0].rotation == WorldRotation(0, 0.6, 0, 0.8)
    for value in (0, math.nan, 1.7e308):
        assert "Rotation" in refusal(part(rotation=WorldRotation(*[value] * 4)))


def test_colour_channels_run_from_0_to_1():
    accepted(part(colour=PartColour(0, 1, 0.5, 0)))
    for channel in ("red", "green", "blue", "alpha"):
        for value in (-0.001, 1.001, math.nan):
            assert "Colour" in refusal(part(colour=PartColour(**{channel: value})))


def test_a_tag_is_at_most_64_characters():
    accepted(part(semantic_tag="t" * 64))
    assert "SemanticTag" in refusal(part(semantic_tag="t" * 65))


def test_a_refusal_stays_short_however_much_is_wrong():
    found = problems(*(part(f"{number}" + "x" * 5000, "Prism", path=[(0, 0)] * 64) for number in range(100)))
    assert len(found) == 2001 and found[-1].endswith("more problems")
    assert max(map(len, found)) < 250
