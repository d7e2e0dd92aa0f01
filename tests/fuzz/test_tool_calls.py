"""Calls to the tools, made from each one's own schema."""

from contextlib import suppress

import orjson
import pytest

from protocol.actions import SpawnBlueprint, TakeBody
from tests.fuzz.mutations import WORDS, reshaped
from tests.fuzz.using import assert_all_is_readable, attempt, near, some_terrain
from tests.support.scenes_random import seeds
from tests.support.tools import Caller
from tests.support.worlds import make_world
from world.core.outcome import Refusal
from world.designs.shipped import shipped_id
from world.tools.toolbox import TOOLS

# The others need a server, and only pass on one of the messages that are fuzzed as such.
FUZZED = [tool for name, tool in TOOLS.items() if name not in ("world_list", "world_say")]
DESIGNS = ["Ball", "Door", "Lift", "House", "Market Stall"]


def written(schema, name, known, rng):
    """`known` has likely values by name, and under "" for any other string."""
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if kind == "object":
        words = schema.get("properties", {})
        given = [word for word in words if word in schema["required"] or rng.random() < 0.5]
        return {word: written(words[word], word, known, rng) for word in given}
    if kind == "array":
        return [written(schema["items"], name, known, rng) for _ in range(rng.randint(0, 2))]
    if kind in ("number", "integer"):
        least, most = schema.get("minimum", -1e6), schema.get("maximum", 1e6)
        likely = min(max(known.get(name, 0) + rng.uniform(-12, 12), least), most)
        value = rng.choice([least, most, *[likely] * 8])
        return round(value) if kind == "integer" else value
    if kind == "string":
        return rng.choice(WORDS if rng.random() < 0.15 else known.get(name, known[""]))
    return rng.random() < 0.5


@pytest.mark.parametrize("seed", seeds(1))
def test_any_call_is_answered_or_refused(rng, trying):
    caller = Caller(make_world(some_terrain(rng)))
    spawn = caller.world.terrain.spawn
    makings = [TakeBody(), *(SpawnBlueprint(shipped_id(name), near(spawn, 9, rng)) for name in DESIGNS)]
    things = [made.id for making in makings if (made := attempt(caller, making).entity)]
    known = {"x": spawn.x, "y": spawn.y, "z": spawn.z, "design": DESIGNS, "": things or DESIGNS}
    answered = 0
    for _ in range(40):
        tool = rng.choice(FUZZED)
        arguments = reshaped(written(tool.schema, "", known, rng), rng, rng.choice([0, 0, 1, 2]))
        with trying((tool.name, arguments)), suppress(Refusal):
            assert orjson.dumps(caller.call(tool.name, **arguments))
            answered += 1
    assert_all_is_readable(caller.world)
    assert answered
