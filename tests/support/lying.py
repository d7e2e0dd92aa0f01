"""A small building with items in it."""

from functools import cache

from protocol.lying import Lying
from world.designs.from_friendly import read_design

KEY = {
    "name": "key",
    "description": "Small and brass.",
    "look": {"shape": "cylinder", "colour": "#ffcc00", "height": 0.02},
    "properties": {"opens": "study", "teeth": 5, "worn": True},
}


def _room(name, west, east, *placements, floor=0):
    outline = [{"x": x, "z": z} for x, z in ((west, -3), (east, -3), (east, 3), (west, 3))]
    spots = [dict(zip(("name", "x", "y", "z"), spot, strict=True)) for spot in placements]
    return {"name": name, "outline": outline, "floor": floor, "ceiling": floor + 3, "placements": spots}


def _solid(name, *figures):
    words = dict(zip(("x", "y", "z", "width", "height", "depth"), figures, strict=True))
    return {"id": name, "shape": "cube", "solid": True, **words}


def lodge(script=None, **capability):
    """A long hall with a screen and a gallery in it, a study through the wall to its east, and a loft above."""
    rooms = [
        _room(
            "hall",
            -14,
            0,
            ("table", -1, 0.8, 0),
            ("nook", -3, 0, 2.5),
            ("gallery", -6, 2.5, -2),
            ("end", -13, 0, 0),
        ),
        _room("study", 0, 4, ("desk", 1, 0.8, 0)),
        _room("loft", -14, 4, ("boards", -1, 3, 0), floor=3),
    ]
    lying = [
        {**KEY, "room": "hall", "placement": "table", "recallable": True},
        {"name": "ring", "room": "hall", "placement": "table", "guarded": True},
        {"name": "will", "room": "study", "placement": "desk"},
        {"name": "doll", "room": "loft", "placement": "boards"},
        {"name": "gem", "quantity": 3, "properties": {"cut": "rose"}},
    ]
    running = {"runScript": "/main.lua"} if script else {}
    return {
        "name": "Lodge",
        "parts": [
            _solid("table", -1, 0.4, 0, 0.8, 0.8, 0.8),
            _solid("screen", -3, 1.4, 2, 2, 2.8, 0.05),
            _solid("gallery", -6, 2.45, -2, 2, 0.1, 2),
            _solid("wall", 0, 1.4, 0, 0.2, 2.8, 6),
            _solid("ceiling", -5, 2.95, 0, 18, 0.1, 6),
        ],
        "scripts": [{"path": "/main.lua", "source": script}] if script else [],
        "capability": {"rooms": rooms, "lying": lying, **running, **capability},
    }


@cache
def _drafted(script):
    read = read_design(lodge(script))
    assert read.problems == ()
    return read.draft


def a_lodge(owner, script=None, at=(80, 10, 80), yaw=0):
    return owner.spawn(owner.do(_drafted(script)).design.id, at, yaw)


def lying_by_name(world, building):
    return {each.item.name: each for each in (world.entities.existing(building).get(Lying) or Lying()).items}
