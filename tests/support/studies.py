"""A walled study whose door, drawer and script are the manual's own examples."""

import json
import re
from pathlib import Path

from attrs import evolve

from tests.support.buildings import block
from world.designs.from_friendly import read_design
from world.designs.shipped import shipped_id

_PAGE = (Path(__file__).parents[2] / "docs/features.md").read_text("utf-8")
_WORDS, LOCK = (re.search(f"```{language}\n(.*?)```", _PAGE, re.S)[1] for language in ("json", "lua"))
_HIGH = 0, 2.5


def study(script=LOCK):
    """6 m square, north of its origin, with the door at the origin. The desk is outside, 10 m to the west."""
    words = json.loads(_WORDS)
    words["features"] += [
        {"name": "globe", "room": "study", "parts": ["globe"], "verb": "Spin", "range": 3},
        {"name": "old_portrait", "parts": ["portrait"], "description": "A stern\n  aunt."},
        {"name": "safe", "parts": ["safe"], "verb": "Open", "visible": False},
    ]
    words["hotspots"] += [
        {"parts": ["mat"], "target": {"exit": "way_in"}},
        {"parts": ["sign"], "target": {"thing": "gate"}},
        {"parts": ["desk"]},
    ]
    parts = [
        block("south_west", (-3, -0.6), _HIGH, (-0.1, 0.1)),
        block("south_east", (0.6, 3), _HIGH, (-0.1, 0.1)),
        block("north", (-3, 3), _HIGH, (5.9, 6.1)),
        block("west", (-3.1, -2.9), _HIGH, (0, 6)),
        block("east", (2.9, 3.1), _HIGH, (0, 6)),
        block("leaf", (-0.6, 0.6), _HIGH, (-0.05, 0.05)),
        block("desk", (-11, -9), (0, 0.8), (0, 1)),
        block("drawer", (-10.3, -9.7), (0.5, 0.7), (0, 0.6), solid=False),
        block("knob", (-0.02, 0.02), (-0.02, 0.02), (-0.34, -0.3), solid=False, parent="drawer"),
        *(
            block(name, (x, x + 0.2), (1, 1.2), (z, z + 0.2), solid=False)
            for name, x, z in (
                *(("globe", -2, 0.5), ("portrait", 0, 5.6), ("safe", 1, 5.6)),
                *(("bell_pull", 1, -0.3), ("mat", 0, -1), ("sign", 2, -0.3)),
            )
        ),
    ]
    outline = [{"x": x, "z": z} for x, z in ((-3, 0), (3, 0), (3, 6), (-3, 6))]
    return {
        "name": "Study",
        "parts": parts,
        "includes": [{"design": "Door", "x": 5, "z": -2, "tag": "gate"}],
        "scripts": [{"path": "/main.lua", "source": script}],
        "capability": words
        | {
            "runScript": "/main.lua",
            "stock": [{"name": "key"}],
            "rooms": [
                {"name": "study", "outline": outline, "placements": [{"name": "shelf", "y": 1, "z": 4}]}
            ],
            "lying": [{"name": "letter"}],
            "exits": [{"name": "way_in", "from": "study", "door": "leaf"}],
        },
    }


def build_study(player, script=LOCK, at=(20, 10, 20), yaw=0):
    read = read_design(study(script))
    assert read.problems == ()
    includes = tuple(evolve(it, blueprint=shipped_id("Door")) for it in read.draft.includes)
    return player.spawn(player.do(evolve(read.draft, includes=includes)).design.id, at, yaw)
