"""`motions` and `opensWhenNear` in a design, and a cycle's evaluator."""

import pytest

from protocol.blueprints import AssetPart
from protocol.codec import from_plain, to_plain
from protocol.components import Visual
from protocol.motion import posed_part
from protocol.motions import Motions, cycled_part
from tests.protocol.test_motion_vectors import cases, close_to, component_of, either_sign
from world.designs.from_friendly import read_design
from world.designs.placement import place
from world.designs.to_friendly import describe_design

SLIDE = [{"part": "leaf", "axis": "x", "slideTo": 1, "slideRate": 2}]


def friendly(**capability):
    parts = [{"id": name, "shape": "cube"} for name in ("vane", "post")]
    parts.append({"id": "leaf", "shape": "cube", "parent": "post", "solid": True})
    return {"name": "Gate", "parts": parts, "capability": capability}


def test_the_words_come_back_as_they_were_given():
    motions = [
        {"part": "vane", "kind": "spin", "hertz": -0.5},
        {"part": "vane", "axis": "x", "degrees": 5, "phase": 90, "whileMoving": True},
    ]
    given = friendly(motions=motions, opensWhenNear={"changes": SLIDE, "range": 5, "closeAfter": 2})
    read = read_design(given)
    assert read.problems == () and describe_design(read.draft) == given


@pytest.mark.parametrize(
    ("capability", "complaint"),
    [
        ({"motions": [{"part": "leaf"}]}, "'leaf' is solid"),
        ({"motions": [{"part": "post"}]}, "'post' carries the solid part 'leaf'"),
        ({"motions": [{"part": "sail"}]}, "'sail', which is not a part"),
        ({"motions": [{"part": "vane", "hertz": 31}]}, "must be -30 to 30"),
        ({"motions": [{"part": "vane"}] * 65}, "the limit is 64"),
        ({"opensWhenNear": {"changes": []}}, "must have 1 to 64"),
        ({"opensWhenNear": {"changes": [{"part": "leaf"}]}}, "nothing is changed"),
        ({"opensWhenNear": {"changes": SLIDE, "range": 33}}, "must be 0.5 to 32"),
        ({"opensWhenNear": {"changes": SLIDE}, "falls": True}, "this one can move"),
        (
            {"opensWhenNear": {"changes": SLIDE}, "useVerb": "Open", "whenUsed": SLIDE},
            "cannot go with whenUsed",
        ),
    ],
)
def test_a_mistake_is_named(capability, complaint):
    [problem] = read_design(friendly(**capability)).problems
    assert complaint in problem


@cases("Cycles")
def test_a_cycling_part_and_its_child_are_where_the_vectors_say(case):
    states, motions = component_of(case, Visual).parts, component_of(case, Motions)
    parts = [from_plain(each, AssetPart) for each in case["Design"]]
    assert case["Samples"]
    for sample in case["Samples"]:
        ticks = sample["Ticks"]
        posed = [posed_part(it, states[it.id], ticks) if it.id in states else it for it in parts]
        for placed in place([cycled_part(it, motions, ticks, sample["Moving"]) for it in posed]).parts:
            expected = sample["Parts"][placed.part.id]
            assert to_plain(placed.pivot) == close_to(expected["Pivot"])
            assert to_plain(placed.rotation) in either_sign(expected["Rotation"])
