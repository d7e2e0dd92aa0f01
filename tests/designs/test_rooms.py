import random

import pytest

from protocol.rooms import Room, RoomCorner
from protocol.values import WorldPosition
from tests.support.lodges import lodge, square
from world.designs.from_friendly import read_design
from world.designs.layout import Volume, between
from world.designs.to_friendly import describe_design

ELL = [(-5, -4), (5, -4), (5, 4), (3, 4), (3, -2), (-5, -2)]


def changed(room=(), way=()):
    design = lodge()
    design["capability"]["rooms"][1].update(room)
    design["capability"]["exits"][1].update(way)
    return design


def test_every_word_comes_back_as_it_was_written():
    words = {
        "condition": {
            "holding": {"name": "Key", "issuer": "world"},
            "permission": "handle",
            "refusal": "No.",
        },
        "onEnter": {"say": "<b>Welcome</b>"},
        "onReject": {"say": "Go away."},
        "map": {"label": "K", "visible": False},
    }
    first = read_design(changed(words, {"description": "A low arch."}))
    described = describe_design(first.draft)
    assert words.items() <= described["capability"]["rooms"][1].items()
    assert first.problems == ()
    assert read_design(described).draft.components == first.draft.components


@pytest.mark.parametrize(
    ("room", "way", "complaint"),
    [
        ({"outline": square(-5, -4, 1, 2)[::-1]}, {}, "'hall' and 'kitchen' overlap by 6 m²"),
        ({"outline": square(0, -4, 5, 4), "placements": []}, {}, "overlap by 40 m²"),
        ({"outline": [{"x": -5, "z": -4}, {"x": 2}, {"x": -5, "z": 4}]}, {}, "overlap by 2.29 m²"),
        ({"ceiling": 3.1}, {}, "'kitchen' and 'loft' overlap"),
        ({"outline": [square(-5, -4, 0, 4)[n] for n in (0, 2, 1, 3)]}, {}, "crosses the edge"),
        ({"outline": square(-9, -4, 0, 4)}, {}, "reaches 3.9 m beyond the box"),
        ({"ceiling": 0.3}, {}, "at least 0.5 m above"),
        ({"name": "hall"}, {}, "2 rooms have the name 'hall'"),
        ({"name": "outside"}, {}, "that name is kept"),
        ({"title": "Red\x1b[31m"}, {}, "control character"),
        ({"description": "x" * 1001}, {}, "the limit is 1,000"),
        ({"placements": [{"name": "shelf", "x": 1, "y": 1}]}, {}, "(1, 1, 0) is not in the room"),
        ({"condition": {"refusal": "No."}}, {}, "needs holding, permission or script"),
        ({"condition": {"script": True}}, {}, "needs a computer"),
        ({"condition": {"holding": {"name": "Key", "issuer": "ann"}}}, {}, "must be anybody, world"),
        ({"onReject": {"say": "No."}}, {}, "nobody is ever turned away"),
        ({}, {"to": "kitchn"}, "did you mean kitchen"),
        ({}, {"to": "hall"}, "to itself"),
        ({}, {"x": 4}, "more than 2 m from the outline of 'kitchen'"),
        ({}, {"door": "hatch"}, "no include's tag or part's id"),
    ],
)
def test_a_mistake_is_named(room, way, complaint):
    assert complaint in "\n".join(read_design(changed(room, way)).problems)


def test_the_spans_of_a_stretch_are_where_the_room_holds_its_points():
    rng, volume = random.Random(1), Volume(Room("ell", tuple(RoomCorner(*it) for it in ELL), 1.25, 3.25))
    crossed = 0
    for _ in range(200):
        a, b = (WorldPosition(rng.uniform(-6, 6), rng.uniform(0, 4), rng.uniform(-6, 6)) for _ in range(2))
        spans = volume.spans(a, b)
        crossed += bool(spans)
        for share in (rng.random() for _ in range(20)):
            at = between(a, b, share)
            is_in = 1 <= at.y < 3 and ((-5 < at.x < 5 and -4 < at.z < -2) or (3 < at.x < 5 and -4 < at.z < 4))
            assert volume.holds(at) == is_in == any(start < share < end for start, end in spans)
    assert crossed > 50
