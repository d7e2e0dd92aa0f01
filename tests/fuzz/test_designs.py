"""Designs by every door. Whatever is accepted is reviewed, drawn, built, walked into and thrown at."""

import json
import math
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from protocol.actions import SaveBlueprint
from protocol.codec import decode, to_plain
from protocol.problems import WireError
from tests.fuzz.mutations import damaged, reshaped
from tests.fuzz.test_drafts import SOUND
from tests.fuzz.using import assert_all_is_readable, some_terrain, use_design
from tests.support.scenes_random import seeds
from tests.support.worlds import Player, make_world
from world.cli.design_files import DesignFile, UnusableDesign
from world.core.outcome import Refusal
from world.designs.from_friendly import read_design
from world.designs.shipped import shipped_designs
from world.designs.to_friendly import describe_design
from world.designs.vocabulary import Capability, FriendlyDesign
from world.designs.words import schema_of
from world.server import design_jobs
from world.workshop.submissions import settled_draft

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SMALL = [each.draft for each in shipped_designs() if len(each.draft.visual.parts) < 25]
SHAPES = schema_of(FriendlyDesign)["properties"]["parts"]["items"]["properties"]["shape"]["enum"]
TAGS = ("floor", "wall", "roof", "step", "door", "head", "left_leg", "right_arm", None)
# fmt: off
YAML_TOKENS = [
    b"&a ", b"*a ", b"*roof", b"<<: ", b"<<: [", b"!!binary ", b"!!str ", b"\n---\n", b"\n...\n", b"? ", b"- ", b": ",
    b"|\n", b">-\n", b"%YAML 9.9\n", b"%TAG ! x\n", b'"\\U00110000"', b'"\\ud800"', b'"\\0"',
    b"```", b"file: ", b"~", b".inf",
]
# fmt: on


@pytest.fixture
def builder(rng):
    player = Player(make_world(some_terrain(rng)))
    yield player
    assert_all_is_readable(player.world)


def awkward_part(name, others, rng):
    """Sound more often than not, but with slivers, shared faces and turns that are nearly square."""

    def size():
        return rng.choice([1e-4, 0.01, 0.2, 0.3048, 1, 1, 2, 2, 4, rng.uniform(0.1, 6), rng.choice([8, 40])])

    def offset():
        return rng.choice([0, 0, 0.5, 1, -1, 2, 1e-9, rng.uniform(-4, 4)])

    def angle():
        return rng.choice([45, 90, -90, 180, 1e-7, 90 - 1e-7, rng.uniform(-360, 360)])

    part = {"id": name, "shape": rng.choice(SHAPES), "solid": rng.random() < 0.8, "tag": rng.choice(TAGS)}
    part |= {key: offset() for key in "xyz"} | {key: size() for key in ("width", "height", "depth")}
    part |= {
        key: angle() for key, odds in (("yaw", 0.5), ("pitch", 0.1), ("roll", 0.1)) if rng.random() < odds
    }
    if part["shape"] in ("prism", "ribbon"):
        bearings = sorted(rng.uniform(0, math.tau) for _ in range(rng.choice([3, 4, 9])))
        corners = [(rng.choice([0.02, 1, 1, 3]), bearing) for bearing in bearings]
        part["path"] = [{"x": far * math.sin(way), "z": far * math.cos(way)} for far, way in corners]
        part |= {"depth": 1} | ({"width": 1} if part["shape"] == "prism" else {"draped": rng.random() < 0.5})
    if others and rng.random() < 0.3:
        part["parent"] = rng.choice(others)
    if rng.random() < 0.15:
        part["repeat"] = {
            "count": rng.choice([2, 5, 12]),
            "step": {"y": rng.choice([0.01, 0.2]), "z": offset()},
        }
    return part | ({"colour": rng.choice(["#00000000", "#8af8", "#88aaff80"])} if rng.random() < 0.1 else {})


def awkward_design(rng):
    def at_a_bound(schema, *words):
        bounds = [schema["properties"][each] for each in words]
        return {
            word: rng.choice(
                [each["minimum"], each["maximum"], rng.uniform(each["minimum"], each["maximum"])]
            )
            for word, each in zip(words, bounds, strict=True)
        }

    names = [f"p{number}" for number in range(rng.choice([1, 1, 2, 3, 6]))]
    able, words = {}, schema_of(Capability)
    if rng.random() < 0.4:
        able |= {"falls": True, "floats": rng.random() < 0.5} | at_a_bound(
            words, "gravity", "bounce", "friction"
        )
        able |= at_a_bound(words, "rolls") if rng.random() < 0.5 else {}
    if rng.random() < 0.3:
        able |= at_a_bound(words, "walkSpeed", "sensorRange", "batteryWh", "powerDrawW")
    if rng.random() < 0.3:
        moves = rng.choice([("turn",), ("turnRate",), ("turnTo", "turnRate"), ("slideTo", "slideRate")])
        change = at_a_bound(words["properties"]["whenUsed"]["items"], *moves)
        change |= {"part": rng.choice(names), "axis": rng.choice("xyz")}
        able |= {"useVerb": "Try", "whenUsed": [change]} | at_a_bound(words, "andBackAfter")
    include = {"design": rng.choice(SMALL).name, "x": rng.choice([0, 3, 256]), "pitch": rng.choice([0, 90])}
    return {
        "name": "Odd",
        "parts": [awkward_part(name, names[:number], rng) for number, name in enumerate(names)],
        "includes": [include] * rng.choice([0, 0, 0, 0, 1, 2]),
        "capability": able,
    }


def use_submission(player, submission, rng):
    try:
        draft = settled_draft(player.world, player.actor, submission)
    except Refusal as refusal:
        assert str(refusal).encode()
        return False
    return use_design(player, draft, rng)


@pytest.mark.parametrize("seed", seeds(1))
def test_awkward_geometry_can_be_used(builder, rng, trying):
    used = 0
    for _ in range(20):
        design = awkward_design(rng)
        with trying(design):
            used += use_submission(builder, read_design(design), rng)
    assert used


@pytest.mark.parametrize("seed", seeds(1))
def test_a_spoilt_wire_design_is_used_or_refused(builder, rng, trying):
    for number in range(30):
        plain = to_plain(rng.choice([*SMALL, *[SOUND] * len(SMALL)]))
        plain["Components"] = {name: json.loads(text) for name, text in plain["Components"].items()}
        plain["Visual"].pop("Roots")
        text = json.dumps(reshaped(plain | ({"Includes": []} if number % 4 else {}), rng, rng.randint(1, 4)))
        with trying(text), suppress(WireError):
            use_design(builder, decode(text, SaveBlueprint), rng)


@pytest.mark.parametrize("seed", seeds(1))
def test_a_spoilt_friendly_design_is_used_or_refused(builder, rng, trying):
    for _ in range(30):
        plain = describe_design(rng.choice(SMALL)) if rng.random() < 0.5 else awkward_design(rng)
        body = json.dumps(reshaped(plain, rng, rng.randint(1, 3))).encode()
        body = damaged(body, rng, rng.choice([0, 0, 1]))
        with trying(body), suppress(design_jobs.Unreadable):
            use_submission(builder, design_jobs.submission(body), rng)


@pytest.mark.parametrize("seed", seeds(1))
def test_a_damaged_design_file_is_used_or_refused(builder, rng, trying, tmp_path):
    (tmp_path / "shingles.svg").write_bytes((EXAMPLES / "shingles.svg").read_bytes())
    files = [(EXAMPLES / name).read_bytes() for name in ("shelter.yaml", "turnstile.json")]
    files += [
        yaml.safe_dump(each).encode() for each in (awkward_design(rng), describe_design(rng.choice(SMALL)))
    ]
    for number in range(100):
        path = tmp_path / f"design{rng.choice(['.yaml', '.json', ''])}"
        path.write_bytes(data := damaged(rng.choice(files), rng, rng.randint(1, 3), YAML_TOKENS))
        with trying((path.name, data)), suppress(UnusableDesign):
            submission = read_design(DesignFile(path).described)
            # Most damage that is forgiven changes nothing that a kernel sees.
            if number % 5 == 0:
                use_submission(builder, submission, rng)
