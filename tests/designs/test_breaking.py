"""What a design may say of breaking, and the fragments that are worked out for it."""

import pytest

from protocol.breaking import Breakable
from world.designs.components import authored_components
from world.designs.from_friendly import read_design
from world.designs.to_friendly import describe_design
from world.designs.validation import check_design
from world.workshop.models import Model, ModelPiece
from world.workshop.review import review

TOP = {"id": "top", "shape": "cube", "y": 1, "width": 12, "height": 0.1, "solid": True}
VASE = {"id": "vase", "shape": "cone", "parent": "top", "y": 0.3, "width": 0.2, "height": 0.5, "depth": 0.2}
LEGS = {"id": "leg", "shape": "cube", "x": -5.5, "y": 0.5, "width": 0.1, "depth": 0.1}
LEGS["repeat"] = {"count": 12, "step": {"x": 1}}
EVERY_LEG = [f"leg_{number}" for number in range(1, 13)]


def read(parts=(TOP, VASE, LEGS), **capability):
    return read_design({"name": "Table", "parts": list(parts), "capability": capability})


def saved(**breakable):
    submission = read(breakable=breakable)
    assert submission.problems == ()
    assert check_design(submission.draft).draft == submission.draft
    assert read_design(describe_design(submission.draft)).draft == submission.draft
    return authored_components(submission.draft.components)[Breakable.key]


def group(name, *parts, **others):
    return {"name": name, "parts": list(parts), **others}


def test_fragments_are_worked_out_with_every_part_in_one_and_each_connected():
    fragments = saved().fragments
    assert len(fragments) == 8
    assert sorted(part for it in fragments for part in it.parts) == sorted(["top", "vase", *EVERY_LEG])
    assert all("top" in it.parts or len(it.parts) == 1 for it in fragments), "only the top joins two parts"
    assert len(saved(pattern="topple").fragments) == 1


def test_a_name_takes_its_copies_and_what_hangs_from_it_and_the_rest_join_what_they_touch():
    board, leg = saved(fragments=[group("board", "top"), group("leg", "leg_1")]).fragments
    assert (set(board.parts), leg.parts) == ({"top", "vase", *EVERY_LEG[1:]}, ("leg_1",))
    [zone] = saved(pattern="crumble", minSpeed=7, zones=[group("upper", "top")]).zones
    assert (zone.parts, zone.pattern, zone.min_speed_meters_per_second) == (("top", "vase"), "crumble", 7)
    assert sorted(it.parts for it in zone.fragments) == [("top",), ("vase",)]


@pytest.mark.parametrize(
    ("breakable", "others", "words"),
    [
        ({"fragments": [group("a", "leg_1", "leg_2"), group("b", "top")]}, {}, "'a' is not connected"),
        ({"fragments": [group("a", "top"), group("b", "top")]}, {}, "'top' is in both 'a' and 'b'"),
        ({"fragments": [group("a", "lid")]}, {}, "'lid', which is not a part of the design"),
        ({"fragments": [group("a", "top"), group("a", "vase")]}, {}, "2 fragments have the name 'a'"),
        ({"fragments": [group(leg, leg) for leg in EVERY_LEG[:9]]}, {}, "the limit is 8"),
        ({"zones": [group("legs", "leg")]}, {}, "falls into 12 fragments"),
        ({"zones": [group("all", "top", "leg")]}, {}, "take every part"),
        ({"zones": [group("a")]}, {}, "'a' has no parts"),
        ({"zones": [group("a", "lid")]}, {}, "'lid', which is not a part of the design"),
        ({"zones": [group("a", "top"), group("b", "vase")]}, {}, "hangs from a part of another zone"),
        ({"zones": [group("a", "top", fragments=[group("f", "leg_1")])]}, {}, "not a part of the zone"),
        ({"zones": [group("a", "top")]}, {"knockable": {}}, "cannot be knockable too"),
        ({"minSpeed": 0}, {}, "must be 0.5 to 100"),
        ({"pattern": "melt"}, {}, "scatter, splinter, crumble, topple"),
        ({}, {"falls": True}, "cannot go with physics"),
        ({}, {"seats": [{"name": "a", "y": 1}]}, "cannot go with seats"),
    ],
)
def test_a_mistake_is_refused_by_name(breakable, others, words):
    assert words in "\n".join(read(breakable=breakable, **others).problems)


def test_the_review_says_when_nothing_can_be_hit():
    def noted(parts, **capability):
        draft = read(parts, **capability).draft
        model = Model((ModelPiece(draft.name, draft.visual, draft.components),))
        return [it.words.split(" has ")[0] for it in review(model).findings if it.check == "nothing_to_hit"]

    assert noted([TOP], breakable={}) == []
    assert noted([TOP | {"solid": False}], knockable={}) == ["It"]
    assert noted([TOP, VASE], breakable={"zones": [group("china", "vase")]}) == ["The zone 'china'"]
