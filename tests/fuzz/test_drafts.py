"""Sound designs with a few values swapped for awkward ones."""

import json
import math
import random
import uuid
from collections.abc import Mapping

import attrs
import pytest

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart, SvgMaterial
from protocol.codec import decode, encode
from protocol.values import WorldRotation
from tests.designs.drafts import draft, part
from tests.support.scenes_random import seeds
from world.designs.components import authored_components
from world.designs.placement import place
from world.designs.validation import check_design

NUMBERS = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.01,
    0.5,
    3.0,
    64.0,
    5e-324,
    1e-200,
    1e5,
    1e154,
    1e308,
    -1.7e308,
    math.inf,
    math.nan,
]
WORDS = [
    "",
    " ",
    "a",
    "b",
    "c",
    "d",
    "a_1",
    "b_2",
    "c_1_1",
    "_",
    "Prism",
    "Ribbon",
    "\n",
    "\ud800",
    "x" * 99,
    "{}",
]
IDS = [str(uuid.UUID(int=number)) for number in range(3)]
ID = IDS[1]
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><pattern id="p"/><rect fill="url(#p)"/></svg>'
SOUND = draft(
    part("a", repeat=(2, (1.0, 0.0, 0.0)), rotation=WorldRotation(0.1, 0.7, 0.2, 0.3), surface=ID),
    part(
        "b", "Prism", size=(1.0, 1.0, 1.0), parent="a", path=[(0.0, 0.0), (0.0, 4.0), (3.0, 5.0), (2.0, 1.0)]
    ),
    part(
        "c",
        "Ribbon",
        size=(1.0, 0.1, 1.0),
        parent="b",
        path=[(0.0, 0.0), (1.0, 2.0)],
        repeat=(3, (0.0, 1.0, 0.0)),
    ),
    part("d", "Sphere", (0.5, 0.5, 0.5), parent="a_2", semantic_tag="knob"),
    materials=[SvgMaterial(ID, "tile", SVG)],
    components={
        "Physics": {"swims": True, "friction": 0.5},
        "movement": {"swimSpeedMetersPerSecond": 1.0},
        "computer": {"storageBytes": 2048},
        "script": {"path": "/main.lua"},
        "energy": {"capacityWh": 5.0, "drawW": 1.0},
        "inventory": {"slots": 2, "items": [{"name": "apple", "quantity": 3}]},
        "interactable": {"verb": "Turn", "whenUsed": [{"part": "d", "axis": "Z", "turnRate": 9.0}]},
        "readouts": {
            "z": {"kind": "BAR", "value": 1.0, "label": "", "clear": True},
            "a": {"source": "energy"},
        },
    },
    scripts={"/main.lua": "print(1)"},
    includes=(BlueprintPart(ID, rotation=WorldRotation(0.0, 1.0, 0.0, 1.0), tag="door"),),
)


def mutated(value, rng):
    """`value` with one thing in it changed, to another of the same type."""
    if attrs.has(type(value)):
        name = rng.choice(attrs.fields(type(value))).name
        return attrs.evolve(value, **{name: mutated(getattr(value, name), rng)})
    if isinstance(value, Mapping) and value:
        key = rng.choice(list(value))
        return {**value, (rng.choice(WORDS) if rng.random() < 0.1 else key): mutated(value[key], rng)}
    if isinstance(value, tuple | list) and value:
        index = rng.randrange(len(value))
        swapped = rng.choices([[], [value[index]] * 2, [mutated(value[index], rng)]], (1, 1, 10))[0]
        return (*value[:index], *swapped, *value[index + 1 :])
    if value in IDS:
        return rng.choice(IDS)
    if isinstance(value, str) and value.startswith('{"') and rng.random() < 0.9:
        return json.dumps(mutated(json.loads(value), rng))
    if isinstance(value, str):
        index = rng.randint(0, len(value))
        return value[:index] + rng.choice("<>&(\"'\0") + value[index:] if "<" in value else rng.choice(WORDS)
    replacements = {bool: [False, True], int: [-1, 0, 2, 5, 64, 2**62], float: NUMBERS}
    return rng.choice(replacements.get(type(value), [value]))


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", seeds(2))
def test_checking_never_raises_and_what_passes_survives_the_wire_unchanged(seed):
    rng, passed = random.Random(seed), 0
    for _ in range(400):
        given = SOUND
        for _ in range(rng.randrange(3)):
            given = mutated(given, rng)
        for _ in range(rng.randrange(6)):
            given = attrs.evolve(
                given, visual=attrs.evolve(given.visual, parts=mutated(given.visual.parts, rng))
            )
        checked = check_design(given)
        if checked.problems:
            assert all(line.isprintable() for line in checked.problems), checked.problems
            continue
        passed += 1
        stored = checked.draft
        assert check_design(decode(encode(stored), SaveBlueprint)) == checked, given
        assert authored_components(stored.components).keys() == stored.components.keys()
        assert len(place(stored.visual.parts).parts) == len(stored.visual.parts)
    assert 40 < passed < 360
