import pytest

from tests.support.studies import study
from world.designs.from_friendly import read_design
from world.designs.to_friendly import describe_design

SLIDE = [{"part": "leaf", "slideTo": 1}]


def test_the_words_come_back_as_they_went_in():
    draft = read_design(study()).draft
    told, given = describe_design(draft)["capability"], study()["capability"]
    given["features"][3]["description"] = "A stern aunt."
    assert (told["features"], told["hotspots"]) == (given["features"], given["hotspots"])


@pytest.mark.parametrize(
    ("word", "entry", "complaint"),
    [
        ("features", {"name": "door"}, "2 features have the name 'door'"),
        ("features", {"name": "Big"}, "lower-case"),
        ("features", {"name": "x", "parts": ["nope"]}, "'nope', which is not a part"),
        ("features", {"name": "x", "parts": ["leaf"]}, "'leaf' belongs to two features"),
        ("features", {"name": "x", "verb": "Go", "whenUsed": SLIDE}, "'leaf' is changed by two uses"),
        ("features", {"name": "x", "whenUsed": SLIDE}, "whenUsed needs a verb"),
        ("features", {"name": "x", "room": "studio"}, "no room 'studio'"),
        ("features", {"name": "x", "title": "a\x1b[2J"}, "control character"),
        ("features", {"name": "x", "properties": {"a": [1]}}, "must be a string, a number"),
        ("features", {"name": "x", "properties": {"a": "x" * 257}}, "the limit is 256"),
        ("features", {"name": "x", "properties": dict.fromkeys("abcdefghijklmnopq", 1)}, "the limit is 16"),
        ("hotspots", {"parts": []}, "no parts"),
        ("hotspots", {"parts": ["mat"]}, "'mat' is in two hotspots"),
        ("hotspots", {"parts": ["east"], "target": {"feature": "dor"}}, "no feature 'dor'"),
        ("hotspots", {"parts": ["east"], "target": {"exit": "back"}}, "no exit 'back'"),
        ("hotspots", {"parts": ["east"], "target": {"thing": "cat"}}, "no include with the tag 'cat'"),
        ("hotspots", {"parts": ["east"], "target": {"thing": "gate", "exit": "way_in"}}, "and no more"),
    ],
)
def test_a_mistake_is_named(word, entry, complaint):
    design = study()
    design["capability"][word].append(entry)
    assert complaint in "\n".join(read_design(design).problems)
