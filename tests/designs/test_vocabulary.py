import copy
import math
import random

import pytest
from jsonschema import Draft202012Validator

from protocol.components import Computer, Interactable, Inventory, Physics, Script
from protocol.geometry import AXES, from_degrees, rotate
from protocol.limits import MAX_PARTS
from world.designs.component_bounds import BOUNDS
from world.designs.components import authored_components
from world.designs.from_friendly import read_design
from world.designs.placement import place
from world.designs.shipped import shipped_designs
from world.designs.to_friendly import degrees_of, describe_design
from world.designs.validation import check_design
from world.designs.vocabulary import FriendlyDesign
from world.designs.words import schema_of

TILE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><rect width="1" height="1"/></svg>'
GATE = {
    "name": "Gate",
    "type": "building",
    "revises": None,
    "parts": [
        {"id": "leaf", "shape": "cube", "parent": None, "y": 1, "height": 2, "depth": 0.1, "colour": "#f00"},
        {"id": "bar", "shape": "beveledCube", "surface": "brick", "repeat": {"count": 3, "step": {"x": 1}}},
    ],
    "materials": [{"name": "brick", "svg": TILE}],
    "includes": [],
    "scripts": [{"path": "/main.lua", "source": "print(1)"}],
    "capability": {"useVerb": "Open", "whenUsed": [{"part": "leaf", "turnTo": 82, "turnRate": 140}]},
}
SCHEMA = schema_of(FriendlyDesign)
VALIDATOR = Draft202012Validator(SCHEMA)


def gate(part=(), **capability):
    design = copy.deepcopy(GATE)
    design["parts"][0].update(part)
    design["capability"].update(capability)
    return design


def accepted(design):
    submission = read_design(design)
    assert submission.problems == ()
    VALIDATOR.validate(design)
    return submission.draft


def test_a_design_in_friendly_words_becomes_the_wires():
    draft = accepted(GATE)
    leaf, *bars = draft.visual.parts
    assert (leaf.scale.x, leaf.scale.y, leaf.scale.z, leaf.solid) == (1, 2, 0.1, False)
    assert (leaf.colour.red, leaf.colour.green, leaf.colour.alpha) == (1, 0, 1)
    assert [(bar.id, bar.position.x) for bar in bars] == [("bar_1", 0), ("bar_2", 1), ("bar_3", 2)]
    assert bars[0].surface == draft.visual.materials[0].id
    made = authored_components(draft.components)
    assert made[Interactable.key].when_used[0].turn_to == 82
    assert set(made) == {Interactable.key, Computer.key}


@pytest.mark.parametrize(
    ("angles", "axis", "ends_up"),
    [({"yaw": 90}, "z", (1, 0, 0)), ({"pitch": 90}, "z", (0, -1, 0)), ({"roll": 90}, "x", (0, 1, 0))],
)
def test_angles_are_degrees_and_turn_the_way_the_schema_says(angles, axis, ends_up):
    turned = rotate(accepted(gate(angles)).visual.parts[0].rotation, AXES[axis])
    assert (turned.x, turned.y, turned.z) == pytest.approx(ends_up)


def test_capabilities_become_components():
    design = gate(falls=True, swims=True, gravity=1.62, bounce=0.5, stock=[{"name": "pear", "quantity": 3}])
    made = authored_components(accepted(gate(**design["capability"], runScript="/main.lua")).components)
    assert made[Physics.key] == Physics(1.62, 0.5, floats=True, swims=True)
    assert [(item.name, item.quantity) for item in made[Inventory.key].items] == [("pear", 3)]
    assert made[Script.key] == Script("/main.lua", auto_start=True)


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (gate(walkspeed=1), ["'walkspeed'", "did you mean walkSpeed?", "sensorRange"]),
        (gate({"color": "#fff"}), ["parts['leaf']", "did you mean colour?"]),
        (gate(stock=[{"name": "a", "count": 2}]), ["'count'", "quantity"]),
        (gate(shows=[{"key": "a", "text": "b", "ratePerSecond": 1}]), ["'ratePerSecond'", "maximum"]),
        (GATE | {"materials": [{"name": "brick", "svg": TILE, "id": 1}]}, ["materials[0]", "name, svg"]),
        (GATE | {"scripts": [{"path": "/a.lua", "source": "", "run": True}]}, ["'run'", "path, source"]),
        (GATE | {"scripts": GATE["scripts"] * 2}, ["2 scripts have the path '/main.lua'"]),
        (GATE | {"materials": GATE["materials"] * 2}, ["two of the design's materials share"]),
        (gate({"surface": "brik"}), ["did you mean brick?"]),
        (GATE | {"type": "Big House"}, ["the design's type 'Big House' must"]),
        (GATE | {"name": " "}, ["the design's name is empty"]),
        (gate(whenUsed=[{"part": "leaf", "slideRate": 1}]), ["whenUsed[0]", "slideRate needs slideTo"]),
        (gate({"shape": "box"}), ["cube, beveledCube"]),
        (gate({"yaw": 361}), ["parts['leaf'].yaw is 361", "-360 to 360"]),
        (gate({"x": "1"}), ["finite number"]),
        (gate({"x": math.nan}), ["finite number"]),
        (gate({"x": 10**400}), ["finite number"]),
        (gate({"solid": 1}), ["true or false"]),
        (gate({"colour": "red"}), ["#rrggbb"]),
        (gate(floats=True), ["floats needs falls"]),
        (gate(walkSpeed=1, swimSpeed=1), ["swimSpeed needs swims"]),
        (gate(useVerb=None), ["whenUsed needs useVerb"]),
        (gate(shows=[{"key": "a", "source": "energy"}]), ["no battery"]),
        (GATE | {"parts": [{}] * (MAX_PARTS + 1)}, ["513 entries"]),
        ({"name": "Nothing"}, ["parts is required"]),
        ("a house", ["must be an object"]),
    ],
)
def test_a_mistake_is_refused_once_in_words_that_say_how_to_mend_it(design, words):
    [problem] = read_design(design).problems
    assert all(each in problem for each in words), problem


def test_mistakes_of_spelling_and_of_geometry_are_reported_together():
    problems = read_design(gate({"parent": "post", "hieght": 2}, walkSpeed=99)).problems
    assert [any(word in problem for problem in problems) for word in ("'hieght'", "is 99", "'post'")] == [
        True
    ] * 3


def test_the_schema_publishes_every_bound_on_a_component_and_bounds_every_number():
    Draft202012Validator.check_schema(SCHEMA)
    published = {
        (each.get("minimum"), each.get("maximum"))
        for each in SCHEMA["properties"]["capability"]["properties"].values()
    }
    assert {(each.least, each.most) for kind in BOUNDS.values() for each in kind.values()} <= published
    unvisited = [SCHEMA]
    for schema in unvisited:
        unvisited += [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
        assert "maximum" in schema or not ("number" in schema["type"] or "integer" in schema["type"]), schema


@pytest.mark.parametrize("shipped", shipped_designs(), ids=lambda each: each.draft.name)
def test_a_stored_design_can_be_said_in_friendly_words_and_read_back(shipped):
    stored = check_design(shipped.draft).draft
    again = accepted(describe_design(stored))
    assert (again.components, again.scripts, again.visual.materials) == (
        stored.components,
        stored.scripts,
        stored.visual.materials,
    )
    for before, after in zip(place(stored.visual.parts).parts, place(again.visual.parts).parts, strict=True):
        assert (before.part.colour, before.part.solid) == (after.part.colour, after.part.solid)
        for a, b in ((before.low, after.low), (before.high, after.high)):
            assert math.dist((a.x, a.y, a.z), (b.x, b.y, b.z)) < 1e-5


def test_any_turn_has_angles_that_make_it_again():
    chance = random.Random(6)
    for _ in range(200):
        angles = [chance.choice([0, 90, -90, 180, chance.uniform(-360, 360)]) for _ in range(3)]
        a, b = from_degrees(*angles), from_degrees(**degrees_of(from_degrees(*angles)))
        assert abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w) == pytest.approx(1), angles
